// What a control is known by when the page throws its node away and draws it again.

import { childrenOf, closest } from './dom.js';
import { declaredRole } from './kinds.js';
import { firstText, rowOf } from './names.js';
import { remembered } from './pass.js';
import { isPassword, valueOf } from './states.js';
import { fold, joined } from './text.js';

/**
 * @typedef {object} Identity
 * @property {string} place Its role, name and addresses, the page's address, and the heading or dialog that it stands under.
 * @property {string} row All the text of its row, or '' if it has no row with any text of its own.
 * @property {boolean} knownByWords Whether it takes no number to tell its row from the others, so that numbers in it may change.
 * @property {boolean} twinned Whether another row reads the same, so that nothing tells the two apart.
 */

const ROW_TEXT = 400;
const MAX_ROWS = 500;

/** @type {(el: Element) => string} What the markup says that it is about. */
const addressesOf = el => el.getAttributeNames().filter(name => /^(href|name|for|data-(.*-)?(id|key|value|action|name))$/.test(name) || (name === 'value' && el.matches('[type=checkbox],[type=radio],button')))
  .map(name => el.getAttribute(name)).join();

/** @type {(row: Element) => Element | null} Another row of the same list. */
export const neighbourOf = row => [row.previousElementSibling, row.nextElementSibling].find(other => other?.localName === row.localName) ?? null;

/** @type {(row: Element | null) => string[]} The words of a row and of its neighbour. Numbers are left out, since prices and times move. */
export function wordsAround(row) {
  const neighbour = row && row.clientHeight <= 300 && neighbourOf(row);
  return neighbour ? [row, neighbour].map(each => wordsIn(each).replace(/[\d.,:+-]+/g, '')) : [];
}

/** Works out identities for one look at the page, in which many controls share their surroundings. */
export class Identities {
  constructor() {
    /** @type {Map<Element, string>} */
    this.titles = new Map();
    /** @type {Map<Element, Map<string, Element[]> | null>} Null where there are too many rows to tell. */
    this.rowTexts = new Map();
  }

  /** @type {(el: Element, role: string, name: string) => Identity} */
  of(el, role, name) {
    const row = rowOf(el);
    const text = row ? textOf(row) : '';
    const ownRow = row && text !== textOf(el) ? row : null;
    const caption = ownRow ? addressesOf(ownRow) : captionOf(el, /^(checkbox|radio|switch)$/.test(role));
    return {
      place: [role, name, addressesOf(el), caption, this.titleOver(el.parentElement), location.href].join('\n'),
      row: ownRow ? text : '',
      knownByWords: !!ownRow && (neighbourOf(ownRow) !== null || !/\p{L}/u.test(name)),
      twinned: !!row?.parentElement && this.hasTwin(row, row.parentElement),
    };
  }

  /** @type {(el: Element | null) => string} */
  titleOver(el) {
    if (!el) return '';
    let title = this.titles.get(el);
    if (title === undefined) {
      const heading = headingIn(el);
      const dialog = el.localName === 'dialog' || /dialog$/.test(declaredRole(el));
      title = (dialog ? firstText(el, document.head) : fold(heading?.textContent).slice(0, 100)) + this.titleOver(el.parentElement);
      this.titles.set(el, title);
    }
    return title;
  }

  /** @type {(row: Element, list: Element) => boolean} */
  hasTwin(row, list) {
    /** @type {(each: Element) => string} */
    const key = each => textOf(each) + addressesOf(each);
    if (!this.rowTexts.has(list)) {
      const rows = childrenOf(list, MAX_ROWS + 1);
      this.rowTexts.set(list, rows.length > MAX_ROWS ? null : Map.groupBy(rows, openingOf));
    }
    const texts = this.rowTexts.get(list);
    return !texts || (texts.get(openingOf(row)) ?? []).some(other => other !== row && key(other) === key(row));
  }
}

/** @type {(el: Element) => Element | undefined} A heading that is a child or a grandchild. A selector would search all the levels below too. */
function headingIn(el) {
  const children = childrenOf(el, MAX_ROWS + 1);
  for (const child of children.length > MAX_ROWS ? [] : children) {
    const heading = /^(h[1-4]|legend)$/.test(child.localName) ? child : childrenOf(child, 20).find(each => /^h[1-4]$/.test(each.localName));
    if (heading) return heading;
  }
  return undefined;
}

/** @type {(el: Element, length: number) => string} A large element is not read to its end. */
function firstWords(el, length) {
  if (!el.firstElementChild) return fold(el.textContent?.slice(0, ROW_TEXT * 10)).slice(0, length);
  const texts = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  let words = '';
  for (let node, budget = ROW_TEXT; words.length <= length + 1 && budget-- > 0 && (node = texts.nextNode()); ) words = joined(words, node.nodeValue?.slice(0, ROW_TEXT * 10) ?? '');
  return fold(words).slice(0, length);
}

const wordsIn = remembered(el => firstWords(el, ROW_TEXT));

/** Rows that begin differently need not be read further. */
const openingOf = remembered(el => firstWords(el, 20));

/** @type {(el: Element) => string} A row that begins with a field is known by what that holds. */
const textOf = remembered(el => {
  const field = el.querySelector('input[type=text],input:not([type]),select');
  if (!field || isPassword(field)) return wordsIn(el);
  const before = document.createRange();
  before.setStart(el, 0);
  before.setEndBefore(field);
  return wordsIn(el) + (before.toString().trim() ? '' : valueOf(field));
});

/**
 * The words around a control with no row. They tell one record's "Delete" from the next one's.
 * @type {(el: Element, isTick: boolean) => string} A tick takes only the first, since a count of ticks often follows.
 */
function captionOf(el, isTick) {
  let levels = 4;
  const around = closest(el.parentElement, each => levels-- <= 0 || each === document.body || firstText(each, el));
  return !around || levels < 0 || around === document.body ? '' : isTick ? firstText(around, el) : wordsIn(around);
}
