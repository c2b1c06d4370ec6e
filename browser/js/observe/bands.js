// A band is the part of the page that is wanted. Panes and clipping narrow it on the way down the tree.

import { FAR, intersect } from './dom.js';
import { styleOf } from './pass.js';
/** @import { Box } from './dom.js' */
/** @import { Style } from './pass.js' */

/** @type {Box} */
export const EVERYWHERE = { left: -FAR, top: -FAR, right: FAR, bottom: FAR };
export const PANE_MARGIN = 100;

/**
 * The band for an element's content.
 * @param {Box} band
 * @param {[x: string, y: string]} overflow
 * @param {DOMRect} box
 * @param {boolean} whole Whether all that scrolling can reach is wanted. What clips the pane does not keep that from coming into it.
 * @returns {Box}
 */
export function bandWithin(band, overflow, box, whole) {
  const [x, y] = overflow.map(each => (each === 'visible' ? FAR : /hidden|clip/.test(each) ? -1 : PANE_MARGIN));
  const inner = intersect(band, { left: box.left - x, right: box.right + x, top: box.top - y, bottom: box.bottom + y });
  if (whole && x === PANE_MARGIN) Object.assign(inner, { left: -FAR, right: FAR });
  if (whole && y === PANE_MARGIN) Object.assign(inner, { top: -FAR, bottom: FAR });
  return inner;
}

/** @type {(el: Element, box: DOMRect, style: Style) => Box | null} All that an element holds, if it shows only a part. */
export function cutExtent(el, box, style) {
  const [wider, taller] = [el.scrollWidth - el.clientWidth, el.scrollHeight - el.clientHeight];
  const [x, y] = [/hidden|clip/.test(style.overflowX) && wider > 8, /hidden|clip/.test(style.overflowY) && taller > 8];
  if (!(x || y) || box.width < 8 || box.height < 8) return null;
  const left = box.left - el.scrollLeft - (style.direction === 'rtl' ? wider : 0);
  return { left, right: left + el.scrollWidth, top: box.top - el.scrollTop, bottom: box.top - el.scrollTop + el.scrollHeight };
}

/** @type {(el: Element, box: DOMRect, band: Box) => boolean} Content may overflow down and to the right. */
export function isOutside(el, box, band) {
  // A box with no area may still hold something that is positioned.
  if ((box.width === 0 && box.height === 0) || (box.width * box.height === 0 && el.firstElementChild && box.top <= band.bottom + 1)) return false;
  if (box.top > band.bottom || box.left > band.right) return true;
  const overflows = () => el.firstElementChild !== null && styleOf(el).overflow === 'visible';
  if (box.bottom < band.top) return box.top + el.scrollHeight < band.top || !overflows();
  return box.right < band.left && (box.left + el.scrollWidth < band.left || !overflows());
}

/** @type {(node: Text, band: Box) => string} */
export function textInBand(node, band) {
  const range = document.createRange();
  range.selectNodeContents(node);
  const box = range.getBoundingClientRect();
  if (box.bottom < band.top || box.top > band.bottom) return '';
  if (node.length < 500) return node.data;
  /** @type {(y: number) => number} The first character below `y`. */
  const offsetAt = y => {
    let [low, high] = [0, node.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      range.setStart(node, middle);
      range.setEnd(node, Math.min(node.length, middle + 40));
      if (range.getBoundingClientRect().top < y) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const [from, to] = [box.top < band.top ? offsetAt(band.top) : 0, box.bottom > band.bottom ? offsetAt(band.bottom) : node.length];
  return (from ? '…' : '') + node.data.slice(from, to) + (to < node.length ? '…' : '');
}
