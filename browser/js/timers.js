// Keeps track of a page's timers, so that they can be made to fall due early.

/** A timer that sets itself anew at once would otherwise never let an advance end. */
const MAX_RUNS = 100000;
const LEAST_DELAY = 4;

/**
 * @typedef {object} Timer
 * @property {() => void} run
 * @property {number} due By performance.now().
 * @property {number | null} every An interval's delay.
 * @property {number} native The browser's timer that stands for it now.
 */

/** @returns {(span: number, tell: (left: number) => void) => void} Runs what falls due in a span, and tells how much of it is left each time. */
export function takeOverTimers() {
  const { setTimeout, setInterval, clearTimeout, reportError } = window;
  const realNow = performance.now.bind(performance);
  let ahead = 0;
  const now = () => realNow() + ahead;
  performance.now = now;
  /** @type {Map<unknown, Timer>} By the id that the page knows. */
  const timers = new Map();

  /** @type {(id: unknown, timer: Timer) => void} */
  const fire = (id, timer) => {
    if (timer.every === null) timers.delete(id);
    else timer.due = Math.max(timer.due + timer.every, now());
    timer.run();
  };

  /** @type {(start: typeof setTimeout, repeats: boolean) => any} */
  const tracking = (start, repeats) => (/** @type {TimerHandler} */ callback, delay = 0, /** @type {unknown[]} */ ...given) => {
    if (typeof callback !== 'function') return start(callback, delay);
    const wait = Math.max(0, delay | 0);
    const id = start(() => fire(id, timer), wait);
    /** @type {Timer} */
    const timer = { run: () => callback.apply(window, given), due: now() + wait, every: repeats ? Math.max(wait, LEAST_DELAY) : null, native: id };
    timers.set(id, timer);
    return id;
  };
  window.setTimeout = tracking(setTimeout, false);
  window.setInterval = tracking(setInterval, true);
  window.clearTimeout = window.clearInterval = id => {
    clearTimeout(timers.get(Number(id))?.native ?? id);
    timers.delete(Number(id));
  };

  /** @type {(id: unknown, timer: Timer) => void} */
  const rearm = (id, timer) => {
    clearTimeout(timer.native);
    timer.native = setTimeout(() => {
      if (timer.every !== null) timer.native = setInterval(() => fire(id, timer), timer.every);
      fire(id, timer);
    }, timer.due - now());
  };

  return (span, tell) => {
    const [began, goal] = [realNow(), ahead + span];
    for (let runs = 0; runs < MAX_RUNS && timers.size; runs++) {
      const [id, timer] = [...timers].reduce((first, each) => each[1].due < first[1].due ? each : first);
      if (timer.due > began + goal) break;
      ahead = Math.max(ahead, timer.due - realNow());
      tell(goal - ahead);
      clearTimeout(timer.native);
      try {
        fire(id, timer);
      } catch (error) {
        reportError(error);
      }
    }
    ahead = goal;
    tell(0);
    timers.forEach((timer, id) => rearm(id, timer));
  };
}
