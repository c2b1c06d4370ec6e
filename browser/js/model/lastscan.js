// What the latest scan found.

import { isStale } from './stale.js';
/** @import { Part } from './parts.js' */

/**
 * @typedef {object} Scan
 * @property {Part | null} root
 * @property {string} text The frame's lines, less those that change by themselves.
 * @property {number} lines How many.
 * @property {string[]} notices Those of its lines that are alerts or toasts.
 * @property {number} controls
 * @property {number} look A hash of what shows but is not text: classes, styles, pictures, scroll offsets.
 * @property {Element[]} fixed
 * @property {string[]} frames The child frames that are shown.
 * @property {Element[]} embeds
 * @property {boolean} drawn Whether there is a canvas, which changes without notice.
 * @property {boolean} cut Whether the frame holds more than MAX_ELEMENTS.
 * @property {boolean} knowsStyles Whether the parts' traits cover all that a style may do to them.
 * @property {number} cost In milliseconds.
 */

/** @type {Scan} */
let latest = { root: null, text: '', lines: 0, notices: [], controls: 0, look: 0, fixed: [], frames: [], embeds: [], drawn: false, cut: false, knowsStyles: false, cost: 0 };

/** @returns {Readonly<Scan>} */
export const latestScan = () => latest;

/** @param {Scan} result */
export function keepScan(result) {
  latest = result;
}

/** @type {(trait: number) => Element[] | null} The elements that have it, with no search of the page. Null if that has changed since the scan. */
export function elementsWith(trait) {
  /** @type {(part: Part) => Element[]} */
  const within = part => (part.traits & trait ? [part.el] : []).concat(part.inner & trait ? part.kids.flatMap(kid => (typeof kid !== 'string' && (kid.traits | kid.inner) & trait ? within(kid) : [])) : []);
  return latest.root && !isStale(latest.root.el) ? within(latest.root) : null;
}
