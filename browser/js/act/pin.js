// Holds an element that never stops moving where it is, for the moment of a press.

import { closest } from '../observe/dom.js';
import { nextPaint } from '../settle/timing.js';

const PLACING = ['transform', 'translate', 'rotate', 'scale', 'left', 'top', 'right', 'bottom', 'marginLeft', 'marginTop', 'offsetDistance', 'cx', 'cy', 'x', 'y'];
/** In case nobody lets go, in milliseconds. */
const LONGEST_PIN = 3000;

/** @type {Animation[]} */
let pins = [];

/** @type {(el: Element) => Record<string, string>} */
function placing(el) {
  const style = getComputedStyle(el);
  return Object.fromEntries(PLACING.map(name => [name, Reflect.get(style, name)]));
}

/** @param {Element} el An animation overrides whatever else places it, and the page sees no change in its DOM. */
export async function pin(el) {
  /** @type {Map<Element, Record<string, string>>} */
  const before = new Map();
  closest(el, each => !before.set(each, placing(each)));
  for (let frames = 0; frames < 4; frames++) await nextPaint();
  for (const [each, was] of before) {
    const now = placing(each);
    if (PLACING.some(name => was[name] !== now[name])) pins.push(each.animate([now, now], LONGEST_PIN));
  }
}

export function unpin() {
  for (const each of pins) each.cancel();
  pins = [];
}
