// Waits for what an action started, and for nothing that was going on before it.

const ANIMATION_LIMIT = 1000;
/** Animating these changes neither what is where nor what can be read. */
const COSMETIC = /^(offset|easing|composite|computedOffset|filter|fill|stroke)$|color|shadow|outline|^background|^border/i;

/** Loading the document counts as the first action. */
let armed = true;
/** How many of the action's timers and requests the hook is waiting for. */
let unfinished = 0;
let onFinished = () => {};
let armedAt = 0;
let downloadRequested = false;
/** Prefix of the events shared with the hook. */
let hookChannel = '';
/** What carries them. It is held on to, because a window that is reused gets another. */
const hookBus = performance;

/** @param {string} name */
function signal(name) {
  hookBus.dispatchEvent(new Event(hookChannel + name));
}

/** @param {boolean} counts False for a wait, during which the page is left to itself. */
function beginAction(counts) {
  // What changed since the last look must not be put down to this action.
  if (movers.size || latest.drawn || latest.cost < 3) survey();
  pressGuard = null;
  effects = 0;
  actionWrote = '';
  downloadRequested = false;
  if (counts) {
    acts++;
    armed = actedSinceSurvey = true;
    armedAt = performance.now();
    unfinished = 0;
    signal('arm');
  }
  return exportUnrest();
}

function endAction() {
  armed = actedSinceSurvey = false;
  pressGuard = null;
  signal('disarm');
}

/** @type {(milliseconds: number, start: (finish: () => void) => void) => Promise<void>} */
const atMost = (milliseconds, start) => new Promise(done => {
  const timer = setTimeout(done, milliseconds);
  start(() => {
    clearTimeout(timer);
    done();
  });
});

/** A frame that is out of sight is never painted. */
const nextPaint = () => atMost(100, finish => requestAnimationFrame(finish));

/** Lets tasks that are already queued, such as a framework's render, go first. */
const nextTask = () => atMost(20, finish => void scheduler.postTask(finish, { priority: 'background' }));

/** @returns {Animation[]} */
function freshAnimations() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const held of shadowRoots) {
    const root = held.deref();
    if (!root) shadowRoots.delete(held);
    else if (roots.length < 200 && root.host.isConnected) roots.push(root);
  }
  return roots.flatMap(root => root.getAnimations()).filter(animation => {
    const { effect } = animation;
    if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target) return false;
    if (Number(animation.startTime ?? Infinity) < armedAt - 20 || Number(effect.getComputedTiming().endTime) > ANIMATION_LIMIT) return false;
    if (closest(effect.target, el => movers.get(el) === 'page' || restlessElements.has(el) || /ripple|wave/i.test(el.getAttribute('class') ?? ''))) return false;
    return effect.getKeyframes().some(keyframe => Object.keys(keyframe).some(property => !COSMETIC.test(property)));
  });
}

/**
 * @param {number} limit In milliseconds.
 * @param {boolean} paint Whether to let the frame be painted, which is when scroll and visibility callbacks run.
 * @returns {Promise<{waited: boolean, unfinished?: boolean, download?: boolean}>}
 */
async function settle(limit, paint) {
  const began = performance.now();
  const left = () => limit - (performance.now() - began);
  let waited = false;
  if (!paint && !unfinished && !movers.size) return { waited };
  for (let idleRounds = 0, animationRounds = 0; left() > 0; ) {
    if (unfinished > 0) {
      waited = true;
      await atMost(left(), finish => (onFinished = finish));
    }
    if (paint && !idleRounds) await nextPaint();
    const seen = actionMutations;
    await nextTask();
    if (unfinished > 0) continue;
    const animations = animationRounds++ < 3 ? freshAnimations() : [];
    if (animations.length) {
      waited = true;
      await atMost(Math.min(left(), ANIMATION_LIMIT), finish => void Promise.allSettled(animations.map(each => each.finished)).then(finish));
    } else if (seen === actionMutations || ++idleRounds > 5) break;
  }
  return { waited, unfinished: unfinished > 0, download: downloadRequested };
}

/** @type {(limit: number) => Promise<void>} Resolves when anything in the frame changes. */
const nextChange = limit => atMost(limit, finish => {
  const watcher = new MutationObserver(finish);
  watcher.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  setTimeout(() => watcher.disconnect(), limit);
});

/** @type {(text: string) => boolean} Whether the text is shown, or was since the last snapshot. */
function shows(text) {
  const wanted = fold(text).toLowerCase();
  /** @type {(shown: string) => boolean} */
  const holds = shown => shown.toLowerCase().replaceAll(' | ', ' ').includes(wanted);
  return messages.some(message => holds(message.text)) || holds(new LineWriter(EVERYWHERE).write().map(plainText).join(' '));
}
