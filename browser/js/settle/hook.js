// Runs in the page's own world, before its scripts, to report what an isolated world cannot see:
// timers, requests, listeners, style rules and closed shadow roots. It holds no power. A page that tampers
// with it can at worst make us wait for the wrong things, and every wait has a deadline.

/**
 * Why some code runs: a chain of timers and requests that leads back to an action.
 * @typedef {object} Cause
 * @property {number} action Which action began the chain. Loading the document is the first.
 * @property {number} since When the chain's current run of timers began, or 0.
 * @property {number} delay The delay of the latest timer.
 * @property {number} requests How many requests the chain holds.
 * @property {string} url The latest of them.
 */

/** @param {string} channel Prefix of the events shared with the observer. */
export function installHook(channel) {
  const SHORT_TIMER = 500;
  const TIMER_CHAIN = 1000;
  const FRAME_INTERVAL = 25;
  const REQUEST_CHAIN = 6;
  const MICROTASK_HOPS = 16;
  /** An answer over a socket comes in pieces. It is taken to be whole after so long with no other. */
  const SOCKET_PAUSE = 200;
  const SOCKET_CHAIN = 3000;

  // The page may replace any of these later.
  const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
  const { CustomEvent, FocusEvent, Proxy, Element, WebSocket, EventSource, Request, String, setTimeout, clearTimeout, queueMicrotask } = window;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const { then } = Promise.prototype;
  const { get, set } = WeakMap.prototype;
  const currentEvent = /** @type {() => Event | undefined} */ (getOwnPropertyDescriptor(window, 'event')?.get);
  const bus = performance; // Unlike window, it keeps its listeners through document.open().
  const { now } = Date;

  /** @type {Cause} */
  const BACKGROUND = { action: 0, since: 0, delay: 0, requests: 0, url: '' };
  let root = { ...BACKGROUND, action: 1 };
  let armed = true;
  /** @type {Cause | null} */
  let running = null;
  let turn = 0;
  /** @type {WeakMap<object, Cause>} */
  const senders = new WeakMap();

  /** @type {(name: string) => void} */
  const tell = name => void apply(dispatchEvent, bus, [new CustomEvent(channel + name)]);
  /** @type {(name: string, node: EventTarget) => void} */
  const show = (name, node) => void apply(dispatchEvent, bus, [new FocusEvent(channel + name, { relatedTarget: node })]);
  /** @type {(target: EventTarget, type: string, listener: (event: Event) => void, once?: boolean) => void} */
  const listen = (target, type, listener, once = false) => apply(addEventListener, target, [type, listener, { once }]);

  /** @type {(owner: any, name: string, around: (original: Function, self: any, args: any[]) => unknown) => void} */
  const wrap = (owner, name, around) => {
    if (owner[name]) owner[name] = new Proxy(owner[name], { apply: around });
  };

  /** @returns {Cause} */
  function cause() {
    if (running) return running;
    const source = apply(currentEvent, window, [])?.target;
    const sender = source && apply(get, senders, [source]);
    if (sender && (!(source instanceof WebSocket) || (armed && sender.action === root.action))) return sender;
    return armed && !(source instanceof WebSocket || source instanceof EventSource) ? root : BACKGROUND;
  }

  /**
   * Makes `next` the cause of the code about to run and of the promise callbacks it sets off.
   * @param {Cause} next
   */
  function enter(next) {
    running = next;
    const mine = ++turn;
    let hops = MICROTASK_HOPS;
    const hop = () => {
      if (turn !== mine) return;
      if (--hops) queueMicrotask(hop);
      else running = null;
    };
    queueMicrotask(hop);
  }

  /**
   * Keeps the observer waiting, if the current action is behind `work`.
   * @param {Cause} work
   * @returns {() => void} Ends the wait.
   */
  function hold(work) {
    let held = armed && work.action === root.action;
    if (held) tell('busy');
    return () => {
      if (held && work.action === root.action) tell('idle');
      held = false;
    };
  }

  /** @type {(delay: number) => Cause} A chain that keeps re-arming itself is a clock, not an effect. */
  function timerCause(delay) {
    const parent = cause();
    const limit = parent.delay === delay ? SHORT_TIMER : TIMER_CHAIN;
    if (parent === BACKGROUND || (parent.since && now() + delay - parent.since > limit)) return BACKGROUND;
    return { ...parent, since: parent.since || now(), delay };
  }

  /** @type {(url: string) => Cause} The same request again after a pause is polling. */
  function requestCause(url) {
    const parent = cause();
    if (parent === BACKGROUND || parent.requests >= REQUEST_CHAIN || (parent.since && parent.url === url)) return BACKGROUND;
    return { ...parent, since: 0, requests: parent.requests + 1, url };
  }

  /** @type {(start: string, cancels: string[], releases: Record<number, () => void>, fixedDelay?: number) => void} */
  function watchTimers(start, cancels, releases, fixedDelay) {
    wrap(window, start, (original, self, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return apply(original, self, args);
      const delay = fixedDelay ?? (+args[1] || 0);
      let work = timerCause(delay);
      // Only an interval's first tick belongs to the action, unless it is fast enough to draw an animation, as jQuery's is.
      const lasts = start === 'setInterval' && delay <= FRAME_INTERVAL ? now() + SHORT_TIMER : 0;
      /** @type {(this: unknown, ...given: unknown[]) => unknown} */
      args[0] = function (...given) {
        enter(work);
        if (now() < lasts) return apply(callback, this, given);
        work = BACKGROUND;
        try {
          return apply(callback, this, given);
        } finally {
          releases[id]?.();
          delete releases[id];
        }
      };
      const id = apply(original, self, args);
      if (delay <= SHORT_TIMER && work !== BACKGROUND) releases[id] = hold(work);
      return id;
    });
    for (const cancel of cancels) {
      wrap(window, cancel, (original, self, args) => {
        releases[args[0]]?.();
        delete releases[args[0]];
        return apply(original, self, args);
      });
    }
  }

  /** @type {(promise: Promise<unknown>, work: Cause) => Promise<unknown>} */
  function follow(promise, work) {
    const release = hold(work);
    const resume = () => {
      enter(work);
      release();
    };
    // The page gets the derived promise, so a rejection it ignores is still reported as unhandled.
    return apply(then, promise, [
      (/** @type {unknown} */ value) => (resume(), value),
      (/** @type {unknown} */ error) => {
        resume();
        throw error;
      },
    ]);
  }

  // Chrome reports a request with the names of the functions that sent it. This one says that no action is behind it.
  const marks = { webagentUnprompted: (/** @type {() => any} */ send) => send() };

  /** @type {(original: Function, self: any, args: any[], prompted: boolean) => any} */
  function sendRequest(original, self, args, prompted) {
    const send = () => apply(original, self, args);
    // The first beat of a slow heart descends from the page's loading, but is no part of it.
    const { action, delay } = cause();
    return prompted && action === root.action && delay <= SHORT_TIMER ? send() : marks.webagentUnprompted(send);
  }

  function watchRequests() {
    // A request that is made to outlive its page is a report on the visitor.
    wrap(window, 'fetch', (original, self, args) =>
      follow(sendRequest(original, self, args, !args[1]?.keepalive), requestCause(args[0] instanceof Request ? args[0].url : String(args[0]))));
    /** @type {Parameters<typeof wrap>[2]} */
    const readBody = (original, self, args) => follow(apply(original, self, args), cause());
    for (const name of ['json', 'text', 'blob', 'bytes', 'arrayBuffer', 'formData']) wrap(Response.prototype, name, readBody);
    wrap(ReadableStreamDefaultReader.prototype, 'read', readBody);
    wrap(XMLHttpRequest.prototype, 'open', (original, self, args) => {
      const result = apply(original, self, args);
      apply(set, senders, [self, requestCause(String(args[1]))]);
      return result;
    });
    wrap(XMLHttpRequest.prototype, 'send', (original, self, args) => {
      const result = sendRequest(original, self, args, true);
      if (self.readyState !== 4) listen(self, 'loadend', hold(apply(get, senders, [self]) ?? BACKGROUND), true);
      return result;
    });
    // A message to a worker may get an answer, or may not.
    /** @type {Parameters<typeof wrap>[2]} */
    const expectAnswer = (original, self, args) => {
      const result = apply(original, self, args);
      const work = timerCause(SHORT_TIMER);
      if (work === BACKGROUND) return result;
      const release = hold(work);
      listen(self, 'message', release, true);
      setTimeout(release, SHORT_TIMER);
      return result;
    };
    wrap(Worker.prototype, 'postMessage', expectAnswer);
  }

  function watchSockets() {
    /** @type {WeakMap<object, {heardAt: number, expect?: (limit: number) => void}>} */
    const sockets = new WeakMap();
    window.WebSocket = new Proxy(WebSocket, {
      construct(original, args, made) {
        const socket = construct(original, args, made);
        /** @type {NonNullable<ReturnType<typeof sockets.get>>} */
        const state = { heardAt: 0 };
        apply(set, sockets, [socket, state]);
        // What a new page asks for once it is connected is part of loading it.
        const work = cause();
        const release = hold(work);
        setTimeout(release, TIMER_CHAIN);
        listen(socket, 'error', release, true);
        listen(socket, 'open', () => (enter(work), setTimeout(release, SOCKET_PAUSE)), true);
        listen(socket, 'message', () => {
          if (apply(get, senders, [socket])?.action === root.action) tell('answer');
          if (state.expect) state.expect(SOCKET_PAUSE);
          else state.heardAt = now();
        });
        return socket;
      },
    });
    defineProperty(WebSocket.prototype, 'constructor', { value: window.WebSocket });
    wrap(WebSocket.prototype, 'send', (original, self, args) => {
      const result = apply(original, self, args);
      const [work, state] = [timerCause(0), apply(get, sockets, [self])];
      if (work === BACKGROUND || !state || !armed || work.action !== root.action) return result;
      if (state.expect) return state.expect(SHORT_TIMER), result;
      // On a socket that never falls silent, only the first message can be taken for the answer.
      const chatters = now() - state.heardAt < SHORT_TIMER;
      const end = now() + (chatters ? 0 : SOCKET_CHAIN);
      const release = hold(work);
      let timer = 0;
      const finish = () => {
        state.expect = undefined;
        // On a quiet one, whatever comes while the page still looks busy belongs to the answer.
        if (chatters) apply(set, senders, [self, undefined]);
        release();
      };
      state.expect = (/** @type {number} */ limit) => {
        clearTimeout(timer);
        timer = setTimeout(finish, timer && now() > end ? 0 : limit);
      };
      apply(set, senders, [self, { ...work, since: 0 }]);
      state.expect(SHORT_TIMER);
      tell('socket');
      return result;
    });
  }

  function watchElements() {
    /** @type {Record<string, string>} */
    const gestures = Object.assign(Object.create(null), {
      click: 'press', dblclick: 'press', contextmenu: 'press', mousedown: 'press', mouseup: 'press',
      pointerdown: 'press', pointerup: 'press', touchstart: 'press', touchend: 'press',
      mouseenter: 'hover', mouseover: 'hover', pointerenter: 'hover', drop: 'drop', dragover: 'drop', wheel: 'wheel',
      gotpointercapture: 'capture',
    });
    wrap(EventTarget.prototype, 'addEventListener', (original, self, args) => {
      if (typeof args[0] === 'string' && gestures[args[0]] && self instanceof Element) show(gestures[args[0]], self);
      return apply(original, self, args);
    });
    for (const prototype of [HTMLElement.prototype, SVGElement.prototype]) {
      for (const type in gestures) {
        const property = getOwnPropertyDescriptor(prototype, 'on' + type);
        if (!property?.set) continue;
        wrap(property, 'set', (original, self, args) => {
          apply(original, self, args);
          if (args[0]) show(gestures[type], self);
        });
        defineProperty(prototype, 'on' + type, property);
      }
    }
    wrap(Element.prototype, 'attachShadow', (original, self, args) => {
      const shadow = apply(original, self, args);
      show('shadow', shadow);
      return shadow;
    });
  }

  function watchStyles() {
    /** @type {(name: string) => Parameters<typeof wrap>[2]} */
    const telling = name => (original, self, args) => (tell(name), apply(original, self, args));
    for (const { prototype } of [CSSStyleSheet, CSSGroupingRule, CSSStyleRule]) {
      for (const name of ['insertRule', 'deleteRule', 'addRule', 'replace', 'replaceSync']) wrap(prototype, name, telling('rules'));
    }
    for (const { prototype } of [CSSStyleRule, Reflect.get(window, 'CSSNestedDeclarations') ?? Object]) {
      for (const [name, accessor] of [['style', 'get'], ['styleMap', 'get'], ['selectorText', 'set']]) {
        const property = getOwnPropertyDescriptor(prototype, name);
        if (!property) continue;
        wrap(property, accessor, telling('rule'));
        defineProperty(prototype, name, property);
      }
    }
  }

  const timers = Object.create(null); // Timeouts and intervals share their ids.
  watchTimers('setTimeout', ['clearTimeout'], timers);
  watchTimers('setInterval', ['clearInterval'], timers);
  watchTimers('requestAnimationFrame', ['cancelAnimationFrame'], Object.create(null), 16);
  watchRequests();
  watchSockets();
  watchElements();
  watchStyles();

  // The browser's print dialog would block the page, and nobody could answer it.
  wrap(window, 'print', () => tell('print'));

  listen(bus, channel + 'arm', () => {
    root = { ...BACKGROUND, action: root.action + 1 };
    armed = true;
  });
  listen(bus, channel + 'disarm', () => void (armed = false));
  listen(bus, channel + 'who', () => tell(cause() === BACKGROUND ? 'page' : 'action'));
}
