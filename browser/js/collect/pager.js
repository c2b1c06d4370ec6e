// Finds the control that brings more rows again, on each page.

import { closest } from '../observe/dom.js';
import { mention, nameOf } from '../observe/names.js';
import { describe } from '../observe/refs.js';
import { Refusal } from '../observe/refusal.js';
import { roleOf } from '../observe/roles.js';
import { isDisabled } from '../observe/states.js';
import { allShown, isDrawn, isInARow, kindOf } from './collections.js';
/** @import { Described } from '../observe/refs.js' */
/** @import { Collection } from './collections.js' */

/** @typedef {{tag: string, words: string, kind: string, path: string, nth: number, count: number}} PagerShape */

/** @type {(el: Element) => string} */
const named = el => nameOf(el, roleOf(el));

/** @type {(el: Element) => string} "Show 20 more results" may become "Show 1 more result". */
const wordsOf = el => named(el).replace(/\d[\d.,]*/g, '0').replace(/(\p{L}{4})\p{L}+/gu, '$1');

/** @type {(el: Element) => string} A "Next" elsewhere on the page may send a form. */
function pathOf(el) {
  let path = '';
  closest(el, each => void (path += each.localName + ' '));
  return path;
}

/** @type {WeakRef<Element> | null} */
let latest = null;

/** @type {(shape: Omit<PagerShape, 'nth' | 'count'>, collection: Collection) => Element[]} */
const lookalikes = (shape, collection) => allShown(shape.tag).filter(el => !isInARow(el, collection) && isLike(el, shape) && pathOf(el) === shape.path);

/** @type {(el: Element, shape: {words: string, kind: string}) => boolean} */
const isLike = (el, { words, kind }) => wordsOf(el) === words && (words !== '' || kindOf(el) === kind);

/** @type {(row: Element, shape: PagerShape) => boolean} Whether a row is nothing but the pager. */
export const holdsPager = (row, shape) => [row, ...row.querySelectorAll(shape.tag)].some(el => pathOf(el) === shape.path && isLike(el, shape) && el.textContent?.trim() === row.textContent?.trim());

/** @type {(el: Element, collection: Collection) => PagerShape} */
export function pagerShape(el, collection) {
  // Clicked again and again, a row's own button could delete every row.
  if (isInARow(el, collection)) throw new Refusal('invalid', `${mention(el)} belongs to one row, so it cannot be what brings more rows.`);
  const shape = { tag: CSS.escape(el.localName), words: wordsOf(el), kind: kindOf(el), path: pathOf(el) };
  const all = lookalikes(shape, collection);
  latest = new WeakRef(el);
  if (new Set(all.map(named)).size > 1) throw new Refusal('invalid', `${mention(el)} leads to one page only.`).advise('Give the control that always leads to the next.');
  return { ...shape, nth: all.length - all.indexOf(el), count: all.length };
}

/** @type {(el: Element) => boolean} */
function isSwitchedOff(el) {
  let levels = 2;
  return isDisabled(el) || !!closest(el, each => levels-- > 0 && [...each.classList].some(name => /(^|[_-])disabled$/i.test(name)));
}

/** @type {(shape: PagerShape, collection: Collection) => {control?: Described, disabled?: boolean, renamed?: string}} It is counted from the end, where a first page has no "Back" before it. */
export function findPager(shape, collection) {
  const all = lookalikes(shape, collection);
  const known = latest?.deref();
  // With one fewer, there is no telling which has gone.
  const el = known && all.includes(known) ? known : all.length >= shape.count ? all.at(-shape.nth) : null;
  if (!el) return known?.isConnected && isDrawn(known) && !isSwitchedOff(known) ? { renamed: named(known) } : {};
  latest = new WeakRef(el);
  return { control: describe(el), disabled: isSwitchedOff(el) };
}
