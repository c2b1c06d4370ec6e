// Short waits, and when each element last moved.

import { FAR } from '../observe/dom.js';

/** @type {(milliseconds: number, start: (finish: () => void) => void) => Promise<void>} */
export const atMost = (milliseconds, start) => new Promise(done => {
  const timer = setTimeout(done, milliseconds);
  start(() => {
    clearTimeout(timer);
    done();
  });
});

/** A frame that is out of sight is never painted. */
export const nextPaint = () => atMost(100, finish => requestAnimationFrame(finish));

/** Lets tasks that are already queued, such as a framework's render, go first. */
export const nextTask = () => atMost(20, finish => void scheduler.postTask(finish, { priority: 'background' }));

/** @type {WeakMap<Element, number>} When each element was last restyled or scrolled. */
const movedAt = new WeakMap();

/** @type {(el: Element) => number} */
export const lastMovedAt = el => movedAt.get(el) ?? -FAR;

/** @type {(el: Element, time: number) => void} */
export function noteMoved(el, time) {
  movedAt.set(el, time);
}
