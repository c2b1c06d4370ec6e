// Reads the rows that a table, a grid or a list has drawn.

import { childrenOf, eachChild, isShown, NEVER_DRAWN } from '../observe/dom.js';
import { declaredRole, isField } from '../observe/kinds.js';
import { styleOf } from '../observe/pass.js';
import { addressOf } from '../observe/read.js';
import { isPassword, tickOf, valueOf } from '../observe/states.js';
import { fold } from '../observe/text.js';
import { isConcealed, visibleText } from '../observe/visibility.js';
import { GRIDS, isDrawn, kindOf } from './collections.js';
/** @import { Collection } from './collections.js' */

/** @typedef {Record<string, string>} Cells By column: its number in a table, its place in an item of a list. */
/** @typedef {{el: Element, cells: Cells, index: number, spans?: boolean}} Row The index is NaN unless the page gives one. It spans if one cell is all of it. */

const LONGEST_CELL = 1000000;
const WIDEST_SPAN = 200;
const CELLS = '[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';

/** @type {(cell: Element) => string} */
function cellText(cell) {
  if (!cell.firstElementChild && !cell.shadowRoot) return fold(cell.textContent);
  const fields = [...cell.querySelectorAll('input,select,textarea')].filter(el => isShown(el) && !isPassword(el));
  const text = fold([visibleText(cell, LONGEST_CELL), ...fields.map(valueOf)].join(' '));
  if (text) return text;
  // A yes or no is often only a tick or a picture.
  const sign = cell.querySelector('[type=checkbox],[type=radio],[aria-checked],img[alt],[role=img][aria-label]');
  return sign ? tickOf(sign) || fold(sign.getAttribute('alt') ?? sign.ariaLabel) : '';
}

/** @type {(row: Element) => Element[]} */
function cellsOf(row) {
  if (row instanceof HTMLTableRowElement) return [...row.cells].filter(isDrawn);
  return [...row.querySelectorAll(CELLS)].filter(cell => cell.closest('[role=row]') === row && isDrawn(cell));
}

/** @type {(row: Element) => boolean} */
function isHead(row) {
  if (row.parentElement?.localName === 'thead') return true;
  const cells = cellsOf(row);
  /** @type {(cell: Element) => boolean} */
  const heads = cell => declaredRole(cell) === 'columnheader' || (cell.localName === 'th' && cell.getAttribute('scope') !== 'row');
  return cells.some(heads) && cells.every((cell, i) => heads(cell) || (i === 0 && cells.length > 2 && !cell.textContent?.trim()));
}

/** @type {(el: Element) => number} In a tree, positions begin again at each level. */
const indexOf = el => Number(el.ariaRowIndex ?? (el.ariaLevel || el.closest('[role=treegrid]') ? null : el.ariaPosInSet) ?? el.getAttribute('data-index') ?? NaN);

/** @type {(rows: Element[], heading: boolean) => Row[]} A cell that spans rows stands in each of them. */
function gridRows(rows, heading) {
  /** @type {{text: string, left: number}[]} */
  const carried = [];
  return rows.map(el => {
    /** @type {Cells} */
    const cells = {};
    carried.forEach((each, column) => each.left-- > 0 && (cells[column] = each.text));
    const own = cellsOf(el);
    let [column, wide] = [0, 1];
    for (const cell of own) {
      if (cell.ariaColIndex) column = Number(cell.ariaColIndex) - 1;
      else while (column in cells) column++;
      const { colSpan, rowSpan } = /** @type {HTMLTableCellElement} */ (cell);
      const text = heading ? visibleText(cell, 1000) : cellText(cell);
      const tall = rowSpan === 0 ? Infinity : rowSpan ?? Number(cell.ariaRowSpan ?? 1);
      wide = Math.min(WIDEST_SPAN, colSpan ?? Number(cell.ariaColSpan ?? 1));
      for (let i = 0; i < wide; i++, column++) {
        cells[column] = heading || !i ? text : '';
        if (tall > 1) carried[column] = { text: cells[column], left: tall - 1 };
      }
    }
    return { el, cells, index: indexOf(el), spans: own.length === 1 && wide > 1 };
  });
}

/** @type {(item: Element) => Cells} Each piece of text goes by the kind of element that holds it, so that an item may lack some. */
function itemCells(item) {
  /** @type {Cells} */
  const cells = {};
  /** @type {(el: Element, text: string) => void} */
  const put = (el, text) => {
    const name = el === item ? '' : el.getAttribute('itemprop') ?? kindOf(el);
    let nth = 1;
    while (`${name} ${nth}` in cells) nth++;
    if (text) cells[`${name} ${nth}`] = text;
  };
  /** @type {(el: Element) => void} */
  const gather = el => {
    const style = styleOf(el);
    if (NEVER_DRAWN.has(el.localName) || style.display === 'none' || isConcealed(el, style, el.getBoundingClientRect())) return;
    if (isField(el)) return put(el, isPassword(el) ? '' : valueOf(el) || tickOf(el));
    /** @type {Node[]} */
    const children = [];
    eachChild(el, child => void children.push(child));
    /** @type {(node: Node) => boolean} */
    const isBlock = node => node instanceof Element && !/^(inline|none)/.test(getComputedStyle(node).display);
    // A sentence stays whole, whatever is marked within it.
    if (children.some(child => child instanceof Text && fold(child.data))) put(el, visibleText(el, LONGEST_CELL, each => children.includes(each) && isBlock(each)));
    else return children.forEach(child => child instanceof Element && gather(child));
    children.forEach(child => isBlock(child) && gather(/** @type {Element} */ (child)));
  };
  gather(item);
  const link = addressOf(item.querySelector('a[href]') ?? item);
  return link ? { ...cells, link } : cells;
}

/** @type {(el: Element) => string} An item of another class, such as an unread one, is built like the rest. */
const buildOf = el => el.localName + childrenOf(el, 10).map(kindOf).join();

/** @type {(collection: Collection) => {unlike?: number, others?: number}} What a person might take to be part of a list, and is not read. */
export function leftOut(collection) {
  const { el, kind, item } = collection;
  const rows = new Set(kind === 'list' ? rowElements(collection) : []);
  const [first] = rows;
  if (!first) return {};
  const near = childrenOf(el.parentElement, 200).concat(childrenOf(el.parentElement?.parentElement ?? null, 200).flatMap(each => childrenOf(each, 5)));
  return {
    unlike: childrenOf(el).filter(child => !rows.has(child) && child.localName === first.localName && child.textContent?.trim() && isDrawn(child)).length,
    others: new Set(near.filter(other => other !== el && kindOf(other) === kindOf(el) && isDrawn(other) && childrenOf(other, 5).some(child => child.matches(item) && buildOf(child) === buildOf(first)))).size,
  };
}

/** @type {(collection: Collection) => Element[]} Its head too, and those that are hidden. */
export function rowElements({ el, kind, item }) {
  if (kind === 'list') {
    const children = childrenOf(el);
    const model = children.find(child => child.matches(item));
    const build = model?.firstElementChild ? buildOf(model) : '';
    return children.filter(child => child.matches(item) || buildOf(child) === build);
  }
  if (el instanceof HTMLTableElement) return [...el.rows].filter(row => row.parentElement?.localName !== 'tfoot');
  return [...el.querySelectorAll('[role=row],tr')].filter(row => row.closest(GRIDS) === el);
}

/** @type {(collection: Collection, rows: Element[]) => Row[]} */
export function readRows({ kind }, rows) {
  const shown = rows.filter(isDrawn);
  const read = kind === 'list' ? shown.map(el => ({ el, cells: itemCells(el), index: indexOf(el) })) : gridRows(shown, false);
  return read.filter(({ cells }) => Object.values(cells).some(Boolean));
}

/** @type {(collection: Collection, rows: Element[]) => {names: Cells, body: Element[], headRows: number}} */
export function splitHead(collection, rows) {
  const { el, kind } = collection;
  if (kind === 'list') return { names: {}, body: rows, headRows: 0 };
  let count = 0;
  /** @type {(row: Element) => boolean} A row of filters has plain cells, but is grouped with the headings and apart from the data. */
  const filters = row => count > 0 && row.parentElement === rows[count - 1].parentElement && row.parentElement !== rows[rows.length - 1].parentElement && kind === 'grid';
  // Under a thead, a row of headings is that of a group.
  const ends = () => count > 0 && rows[count - 1].parentElement?.localName === 'thead' && rows[count].parentElement?.localName !== 'thead';
  while (count < rows.length && !ends() && (isHead(rows[count]) || filters(rows[count]))) count++;
  const heads = (count ? rows.slice(0, count) : separateHead(el)).filter(isDrawn);
  /** @type {Record<string, string[]>} */
  const levels = {};
  for (const { cells } of gridRows(heads, true)) for (const [column, text] of Object.entries(cells)) (levels[column] ??= []).push(text);
  const names = Object.fromEntries(Object.entries(levels).map(([column, texts]) => [column, [...new Set(texts)].filter(Boolean).join(' / ')]));
  // Some tables keep a head of no height, only for its widths.
  if (count && !Object.values(names).some(Boolean) && separateHead(el).length) return { ...splitHead(collection, []), body: rows.slice(count) };
  return { names, body: rows.slice(count), headRows: new Set(heads.map(head => head.ariaRowIndex ?? head)).size };
}

/** @type {(table: Element) => Element[]} The rows of a table just before this one that is nothing but a head. */
function separateHead(table) {
  for (let [around, levels] = [table.parentElement, 6]; around && levels-- > 0; around = around.parentElement) {
    const tables = [...around.querySelectorAll('table')];
    const before = tables[tables.indexOf(/** @type {HTMLTableElement} */ (table)) - 1];
    if (before) return before.tHead && !before.querySelector('tbody td') ? [...before.tHead.rows] : [];
  }
  return [];
}
