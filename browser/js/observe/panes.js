// What can be scrolled, and how much of it is out of sight.

import { closest } from './dom.js';
import { listensFor } from './listeners.js';
import { styleOf } from './pass.js';
/** @import { Style } from './pass.js' */

/** @typedef {{dx: number, dy: number}} Direction */

export const pageScroller = () => document.scrollingElement;

/** @type {(pane: Element, {dx, dy}: Direction) => number} Pixels left in a direction. */
export function roomIn(pane, { dx, dy }) {
  const [offset, range] = dy ? [pane.scrollTop, pane.scrollHeight - pane.clientHeight] : [pane.scrollLeft, pane.scrollWidth - pane.clientWidth];
  // Right-to-left pages and reversed columns count from the far end, in negative numbers.
  const style = styleOf(pane);
  const reversed = offset < 0 || (dy ? style.flexDirection === 'column-reverse' : style.direction === 'rtl');
  const fromStart = reversed ? range + offset : offset;
  return dx + dy > 0 ? range - fromStart : fromStart;
}

/** @type {(pane: Element, before: number, after?: number) => string} What lies beyond the given margins. */
export function hiddenExtent(pane, before, after = before) {
  if (pane.scrollHeight <= pane.clientHeight + 1 && pane.scrollWidth <= pane.clientWidth + 1) return '';
  /** @type {[string, Direction][]} */
  const sides = [['above', { dx: 0, dy: -1 }], ['below', { dx: 0, dy: 1 }], ['to the left', { dx: -1, dy: 0 }], ['to the right', { dx: 1, dy: 0 }]];
  return sides.flatMap(([side, direction]) => {
    const room = scrollsAlong(pane, direction) ? roomIn(pane, direction) : 0;
    const screens = Math.max(1, Math.round(room / (direction.dy ? pane.clientHeight : pane.clientWidth)));
    return room > (direction.dx + direction.dy > 0 ? after : before) ? `${screens} screen${screens > 1 ? 's' : ''} ${side}` : [];
  }).join(', ');
}

/** A code editor moves a sheet of millions of pixels by its own means. */
const MAX_OWN_SCROLLING = 500000;

/** @type {(el: Element, style: Style) => [x: string, y: string]} A pane that draws its own scroll bar clips, and follows the wheel by script. */
export function overflowOf(el, { overflowX, overflowY }) {
  const scripted = overflowY === 'hidden' && listensFor('wheel', el) && el.scrollHeight > el.clientHeight + 8 && el.scrollHeight < MAX_OWN_SCROLLING;
  return [overflowX, scripted ? 'auto' : overflowY];
}

/** @type {(el: Element, direction: Direction) => boolean} */
export function scrollsAlong(el, { dy }) {
  if ((dy ? el.scrollHeight - el.clientHeight : el.scrollWidth - el.clientWidth) < 2) return false;
  /** @type {(of: Element) => string} */
  const overflow = of => overflowOf(of, styleOf(of))[dy ? 1 : 0];
  const root = overflow(document.documentElement);
  if (el === pageScroller()) return !/hidden|clip/.test(root === 'visible' && document.body ? overflow(document.body) : root);
  return /auto|scroll/.test(overflow(el)) && (el !== document.body || root !== 'visible');
}

/** @type {(el: Element | null, direction: Direction) => Element | null} */
export const scrollerOf = (el, direction) => closest(el, each => scrollsAlong(each, direction));
