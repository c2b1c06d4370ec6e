// Among thousands of siblings, finds those near a band by bisection, so that the others need not be measured.

import { latestScan } from '../model/lastscan.js';
import { isStale } from '../model/stale.js';
import { affectedWithoutName, ESCAPES, MOVES } from '../model/styles.js';
import { shadowOf } from './dom.js';
import { boxOf } from './pass.js';
/** @import { Part } from '../model/parts.js' */
/** @import { Box } from './dom.js' */
/** @import { Style } from './pass.js' */

const LONG = 150;
/** Siblings may stand side by side or overflow, so the search goes on until so many in a row lie outside. */
const MARGIN = 20;

/** @type {(el: Element) => Part | undefined} Only a part with many elements in it is looked for. */
function longPartOf(el) {
  /** @type {(part: Part) => Part | undefined} In a form, `contains` may be a field of that name. */
  const search = part => {
    if (part.el === el) return part;
    for (const kid of part.kids) if (typeof kid !== 'string' && kid.size > LONG && Node.prototype.contains.call(kid.el, el)) return search(kid);
    return undefined;
  };
  const { root, knowsStyles } = latestScan();
  return root && knowsStyles && !isStale(el) && !shadowOf(el) ? search(root) : undefined;
}

/** @type {(el: Element, style: Style) => boolean} Whether its children go down the page in their order, unless a style moves them. */
function flowsDown(el, style) {
  const { display, flexDirection, flexWrap } = style;
  if (display.endsWith('flex') && (/reverse/.test(flexDirection + flexWrap) || (flexDirection === 'column' && flexWrap === 'wrap'))) return false;
  if (display.endsWith('grid') && style.gridAutoFlow !== 'row') return false;
  return style.writingMode === 'horizontal-tb' && style.columnCount === 'auto' && style.columnWidth === 'auto' && el.getClientRects().length === 1 && style.transform === 'none';
}

/** @type {(rows: Element[], band: Box) => [from: number, to: number]} */
function rangeNear(rows, band) {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    let sized = middle;
    while (sized < high - 1 && !boxOf(rows[sized]).height) sized++;
    if (boxOf(rows[sized]).height && boxOf(rows[sized]).bottom < band.top) low = sized + 1;
    else high = middle;
  }
  let [from, to] = [low, low];
  for (let outside = 0; from > 0 && outside < MARGIN; ) {
    const box = boxOf(rows[--from]);
    if (box.height) outside = box.bottom < band.top ? outside + 1 : 0;
  }
  for (let outside = 0; to < rows.length && outside < MARGIN; ) {
    const box = boxOf(rows[to++]);
    if (box.height) outside = box.top > band.bottom ? outside + 1 : 0;
  }
  return [from, to];
}

/**
 * The children that may reach into the band, in their order. Null if all have to be looked at.
 * @type {(el: Element, style: Style, band: Box, anchors: Set<Element>, count: number) => Node[] | null}
 */
export function childrenNear(el, style, band, anchors, count) {
  const part = count > LONG && longPartOf(el);
  const moved = part && flowsDown(el, style) && affectedWithoutName(MOVES | ESCAPES, el);
  if (!part || !moved) return null;
  const strays = new Set(anchors);
  for (const each of moved) for (let up = /** @type {Element | null} */ (each); up && !strays.has(up); up = up.parentElement) strays.add(up);
  /** @type {[Element[], Element[]]} */
  const [rows, apart] = [[], []];
  // One that holds far more than its siblings may overflow far beyond them.
  const large = (part.size / count) * 5;
  for (const kid of part.kids) {
    if (typeof kid !== 'string' && kid.drawn) (kid.traits & (MOVES | ESCAPES) || kid.inner & ESCAPES || kid.size > large || strays.has(kid.el) ? apart : rows).push(kid.el);
  }
  if (apart.length > rows.length) return null;
  const [from, to] = rangeNear(rows, band);
  const end = rows[to] ?? null;
  /** @type {Node[]} */
  const near = [];
  for (let child = from ? rows[from - 1].nextSibling : el.firstChild; child && child !== end; child = child.nextSibling) near.push(child);
  const taken = new Set(near);
  const first = part.kids.findIndex(kid => typeof kid !== 'string' && kid.el === rows[from]);
  const earlier = new Set(apart.length ? part.kids.slice(0, first).map(kid => typeof kid !== 'string' && kid.el) : []);
  return [...apart.filter(each => earlier.has(each) && !taken.has(each)), ...near, ...apart.filter(each => !earlier.has(each) && !taken.has(each))];
}
