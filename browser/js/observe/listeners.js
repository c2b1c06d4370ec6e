// Which elements the page listens to, as the hook reports them.

const listeners = { press: new WeakSet(), hover: new WeakSet(), drop: new WeakSet(), wheel: new WeakSet(), capture: new WeakSet() };

/** @typedef {keyof typeof listeners} Gesture */

/** @type {(el: Element) => boolean} React listens for every event on each of its roots, whether or not anything inside wants it. */
const listensForAll = el => listeners.capture.has(el) && listeners.drop.has(el);

/** @type {(gesture: Gesture, el: Element) => boolean} */
export const listensFor = (gesture, el) => listeners[gesture].has(el) && !listensForAll(el);

/** @type {(gesture: Gesture, el: Element) => void} */
export function noteListener(gesture, el) {
  listeners[gesture].add(el);
}
