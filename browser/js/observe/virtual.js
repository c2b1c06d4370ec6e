// Tells a list that draws only the rows in sight from one that is all there.

import { childrenOf, closest, FAR, hasChildren } from './dom.js';
import { pageScroller } from './panes.js';
import { styleOf } from './pass.js';
/** @import { Line } from './lines.js' */

/** No list draws more than this and still leaves rows out. */
const MAX_DRAWN_LINES = 1500;
const LIKE_ROWS = 3;

/** @type {(pane: Element) => {top: number, bottom: number}} Where its content would begin and end, were it all drawn. */
function extentOf(pane) {
  const top = (pane === pageScroller() ? 0 : pane.getBoundingClientRect().top) - pane.scrollTop;
  return { top, bottom: top + pane.scrollHeight };
}

/** @type {(el: Element, pane: Element) => boolean} */
function isOneOfMany(el, pane) {
  const row = closest(el, each => each === pane || childrenOf(each.parentElement, 20).filter(other => other.localName === each.localName).length >= LIKE_ROWS);
  return row !== null && row !== pane;
}

/**
 * Whether there is room for more rows than the pane holds: a long blank stretch before its first or after its last.
 * @type {(pane: Element, lines: Line[]) => boolean}
 */
export function isPartlyDrawn(pane, lines) {
  if (!lines.length || lines.length > MAX_DRAWN_LINES) return false;
  if (pane !== pageScroller() && listsIn(pane, 3).some(hasRoomForRows)) return true;
  const [extent, blank] = [extentOf(pane), Math.max(100, Math.min(pane.clientHeight, innerHeight) / 2)];
  const pictures = [...pane.querySelectorAll('img,canvas,video,iframe')].slice(0, MAX_DRAWN_LINES);
  const boxes = [...lines.filter(line => !isHolder(line)).map(line => line.owner), ...pictures].map(el => ({ el, box: el.getBoundingClientRect() })).filter(({ box }) => box.height > 0);
  const [first, last] = [Math.min(FAR, ...boxes.map(({ box }) => box.top)), Math.max(-FAR, ...boxes.map(({ box }) => box.bottom))];
  if (first - extent.top < blank && extent.bottom - last < blank) return false;
  return boxes.filter(({ el }) => isOneOfMany(el, pane)).length >= LIKE_ROWS && (pane !== pageScroller() || hasSpacer(pane, lines));
}

/** @type {(el: Element, depth: number) => Element[]} */
const listsIn = (el, depth) => (depth ? childrenOf(el, 4).flatMap(child => [child, ...listsIn(child, depth - 1)]) : []);

/** @type {(list: Element) => boolean} Whether rows are placed in it by position, one right under the other, and leave room for more. */
function hasRoomForRows(list) {
  const rows = childrenOf(list, MAX_DRAWN_LINES);
  if (rows.length < 2 || rows.some(row => row.localName !== rows[0].localName || styleOf(row).position !== 'absolute')) return false;
  const boxes = rows.map(row => row.getBoundingClientRect()).sort((a, b) => a.top - b.top);
  const stacked = boxes.every((box, i) => !i || (box.left === boxes[0].left && Math.abs(box.top - boxes[i - 1].bottom) <= 1));
  return stacked && boxes[0].height > 8 && list.clientHeight - (boxes[boxes.length - 1].bottom - boxes[0].top) >= boxes[0].height;
}

/** @type {(list: Element) => boolean} Whether a grid says that it has more rows than it draws. */
export const lacksRows = list => Number(list.ariaRowCount) > list.querySelectorAll('tr,[role=row]').length + 1;

/** @type {(line: Line) => boolean} A control whose content follows it is as tall as all its rows, drawn or not. */
const isHolder = ({ parts: [, control], owner }) => typeof control === 'object' && control.el === owner && (!!control.spread || control.name !== undefined) && owner.childElementCount >= LIKE_ROWS * 3;

/** @type {(pane: Element, lines: Line[]) => boolean} A page may be tall for many reasons, so it takes a list that is far taller than its rows. */
function hasSpacer(pane, lines) {
  const holders = new Set(lines.flatMap(line => closest(line.owner, each => each === pane || hasChildren(each.parentElement, 8))?.parentElement ?? []));
  return [...holders].some(list => {
    const filled = childrenOf(list).reduce((sum, row) => sum + (row.firstChild ? row.getBoundingClientRect().height : 0), 0);
    const tallest = Math.max(list.getBoundingClientRect().height, list.parentElement?.childElementCount === 1 ? list.parentElement.getBoundingClientRect().height : 0);
    return list !== document.body && filled > innerHeight / 2 && tallest > filled + innerHeight;
  });
}

/** @type {(grid: Element) => boolean} Whether a grid says that it has more columns than it draws. */
export function lacksColumns(grid) {
  const drawn = new Set([...grid.querySelectorAll('[aria-colindex]')].slice(0, 300).map(cell => cell.ariaColIndex));
  return drawn.size > 0 && drawn.size < Number(grid.ariaColCount);
}
