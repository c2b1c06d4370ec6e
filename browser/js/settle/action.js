// Whether an action is under way, and the line to the hook, which knows what work that action has started.

/** Loading the document counts as the first action. */
let acting = true;
let beganAt = 0;
/** Whether the page has shown that it works on what the action sent over a socket. All that it then draws is the answer. */
let answering = false;
/** Prefix of the events shared with the hook. */
let hookChannel = '';
/** What carries them. It is held on to, because a window that is reused gets another. */
const hookBus = performance;

export const isActing = () => acting;

export const isAnswering = () => acting && answering;

/** @param {boolean} now */
export function setAnswering(now) {
  answering = now;
}

export const actionBeganAt = () => beganAt;

/** @param {boolean} now */
export function setActing(now) {
  acting = now;
  answering = false;
  if (now) beganAt = performance.now();
  tellHook(now ? 'arm' : 'disarm');
}

/** @param {string} channel */
export function connectHook(channel) {
  hookChannel = channel;
}

/** @param {string} name */
export function tellHook(name) {
  hookBus.dispatchEvent(new Event(hookChannel + name));
}

/** @type {(name: string, listener: (node: any) => void) => void} The listener gets the node that the hook speaks of, if any. */
export function hearHook(name, listener) {
  hookBus.addEventListener(hookChannel + name, event => listener(/** @type {FocusEvent} */ (event).relatedTarget));
}
