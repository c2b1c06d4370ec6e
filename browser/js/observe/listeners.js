// Which elements the page listens to, as the hook reports them.

const listeners = { press: new WeakSet(), hover: new WeakSet(), drop: new WeakSet(), wheel: new WeakSet() };

/** @typedef {keyof typeof listeners} Gesture */

/** @type {(gesture: Gesture, el: Element) => boolean} */
export const listensFor = (gesture, el) => listeners[gesture].has(el);

/** @type {(gesture: Gesture, el: Element) => void} */
export function noteListener(gesture, el) {
  listeners[gesture].add(el);
}
