// Finds the control that brings more rows again, on each page.

import { closest } from '../observe/dom.js';
import { mention, nameOf } from '../observe/names.js';
import { describe } from '../observe/refs.js';
import { Refusal } from '../observe/refusal.js';
import { roleOf } from '../observe/roles.js';
import { isDisabled } from '../observe/states.js';
import { allShown, isInARow, kindOf } from './collections.js';
/** @import { Described } from '../observe/refs.js' */
/** @import { Collection } from './collections.js' */

/** @typedef {{tag: string, words: string, kind: string, nth: number}} PagerShape */

/** @type {(el: Element) => string} */
const named = el => nameOf(el, roleOf(el));

/** @type {(el: Element) => string} "Show 20 more" may become "Show 7 more". */
const wordsOf = el => named(el).replace(/\d[\d.,]*/g, '0');

/** @type {(shape: Omit<PagerShape, 'nth'>, collection: Collection) => Element[]} */
const lookalikes = ({ tag, words, kind }, collection) => allShown(tag).filter(el => !isInARow(el, collection) && wordsOf(el) === words && (words !== '' || kindOf(el) === kind));

/** @type {(el: Element, collection: Collection) => PagerShape} */
export function pagerShape(el, collection) {
  // Clicked again and again, a row's own button could delete every row.
  if (isInARow(el, collection)) throw new Refusal('invalid', `${mention(el)} belongs to one row, so it cannot be what brings more rows.`);
  const shape = { tag: CSS.escape(el.localName), words: wordsOf(el), kind: kindOf(el) };
  const all = lookalikes(shape, collection);
  if (new Set(all.map(named)).size > 1) throw new Refusal('invalid', `${mention(el)} leads to one page only.`).advise('Give the control that always leads to the next.');
  return { ...shape, nth: all.length - all.indexOf(el) };
}

/** @type {(el: Element) => boolean} */
function isSwitchedOff(el) {
  let levels = 2;
  return isDisabled(el) || !!closest(el, each => levels-- > 0 && [...each.classList].some(name => /(^|[_-])disabled$/i.test(name)));
}

/** @type {(shape: PagerShape, collection: Collection) => {control?: Described, disabled?: boolean}} It is counted from the end, where a first page has no "Back" before it. */
export function findPager(shape, collection) {
  const all = lookalikes(shape, collection);
  const el = all.at(-shape.nth) ?? all.at(-1);
  return el ? { control: describe(el), disabled: isSwitchedOff(el) } : {};
}
