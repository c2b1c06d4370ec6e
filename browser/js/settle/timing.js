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

/** @type {(el: Element) => Promise<void>} Resolves once the page's own intersection observers have had their turn. */
export const nextIntersections = el => atMost(1000, finish => new IntersectionObserver((_, observer) => {
  observer.disconnect();
  finish();
}).observe(el));

/** @type {Promise<void> | null} The paint that follows the latest input, if nothing has been done to the page since. */
let paintAfterInput = null;

/** That paint has often come before anyone asks for it, and the next would take a whole frame more. */
export function noteInput() {
  paintAfterInput = nextPaint();
}

export function renewPaint() {
  paintAfterInput &&= nextPaint();
}

export function forgetInput() {
  paintAfterInput = null;
}

/** Resolves once all that has been done so far has been painted. */
export const painted = () => paintAfterInput ?? nextPaint();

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
