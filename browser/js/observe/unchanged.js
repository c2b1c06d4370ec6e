// Finds out cheaply that a scan would say the same again. With no mutation, only what leaves the tree alone can differ:
// the values of fields, and whatever a style hides or shows on hover, on focus or as a link's target.

import { isShown } from './dom.js';
import { isField } from './kinds.js';
import { latestScan } from './lastscan.js';
import { hasMoved, hasNoise } from './noise.js';
import { fieldState } from './states.js';

/** A scan that takes fewer milliseconds than this is simply repeated. */
export const WORTH_SPARING = 15;
export const MAX_READINGS = 3000;

/** @type {WeakSet<Element>} */
const onceHidden = new WeakSet();
/** @type {[el: Element, reading: string][] | null} What the latest scan saw of those elements. Null once it is out of date. */
let readings = null;

export function outdateScan() {
  readings = null;
}

/** @type {(el: Element, shown: boolean) => boolean} Whether it is hidden now, or was in an earlier scan. */
export function hasBeenHidden(el, shown) {
  if (!shown) onceHidden.add(el);
  return onceHidden.has(el);
}

/** @param {Element[] | null} elements Null if the next scan has to be a whole one. */
export function keepReadings(elements) {
  readings = elements && elements.map(el => [el, readingOf(el)]);
}

/** @type {(el: Element) => string} */
const readingOf = el => (isShown(el) ? 'shown' : String(el.checkVisibility())) + (isField(el) ? fieldState(el) : '');

export function isUnchanged() {
  if (!readings || hasMoved() || latestScan().drawn) return false;
  // Noise lapses with time alone.
  if (hasNoise()) return false;
  return readings.every(([el, reading]) => readingOf(el) === reading);
}
