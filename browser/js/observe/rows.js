// Puts the cells of tables and grids into lines, so that each value stands in its own column.

import { childrenOf, closest } from './dom.js';
import { declaredRole } from './kinds.js';
import { styleOf } from './pass.js';
import { CELL_BREAK, clip } from './text.js';
import { visibleText } from './visibility.js';
/** @import { Line } from './lines.js' */

/** @typedef {{el: Element, edge: number, end: number, top: number, line: Line}} Cell Its edges count in the direction of reading. */
/**
 * @typedef {object} Row
 * @property {Element} el
 * @property {Line} line Holds what lies outside the cells, until it gets the whole row.
 * @property {Cell[]} cells
 * @property {boolean} declaresCells If not, its children are taken for cells.
 */

const CELLS = 'td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';
const TABLES = 'table,[role=table],[role=grid],[role=treegrid]';
const MAX_SPAN = 1000;
/** A blank column that is no wider than this only makes room. */
const SPACER = 20;

/** @type {(el: Element, line: Line) => Row} */
export const newRow = (el, line) => ({ el, line, cells: [], declaresCells: el.querySelector(CELLS) !== null });

/** @type {(el: Element, display: string, row: Row) => boolean} */
export const isCellOf = (el, display, row) =>
  display === 'table-cell' || (row.declaresCells ? el.matches(CELLS) : display !== 'contents' && display !== 'inline' && el.parentElement === row.el);

/** @type {(el: Element, box: DOMRect, backwards: boolean, line: Line) => Cell} */
export const newCell = (el, box, backwards, line) =>
  ({ el, line, top: Math.round(box.top), edge: Math.round(backwards ? -box.right : box.left), end: Math.round(backwards ? -box.left : box.right) });

/** @type {(line: Line | undefined) => boolean} */
const hasContent = line => !!line && (line.parts.length > 1 || /\S/.test(/** @type {string} */ (line.parts[0])));

/** @param {Row[]} rows Each one's line is filled in, or emptied if another has taken its cells. */
export function assembleRows(rows) {
  /** @type {Map<Element | null, Element | null>} */
  const tableOfParent = new Map();
  const tables = Map.groupBy(rows, ({ el: { parentElement: parent } }) => {
    if (!tableOfParent.has(parent)) tableOfParent.set(parent, closest(parent, each => each.matches(TABLES)) ?? parent);
    return tableOfParent.get(parent);
  });
  for (const pieces of tables.values()) {
    const whole = pieces[0].el.localName === 'tr' && declaredRole(pieces[0].el) !== 'row' ? pieces : joinPieces(pieces);
    const edges = columnEdges(whole);
    /** @type {Map<number, Element>} The latest cell of each column that spans rows. */
    const spanning = new Map(whole.filter((row, i) => row.el.parentElement !== whole[i - 1]?.el.parentElement).slice(0, 3).flatMap(spansFromAbove));
    const grid = whole.map(row => inColumns(row, edges, spanning));
    // A blank column matters where the headings stand in a table of their own.
    const complete = [true, false].every(heads => whole.some(row => row.cells.some(cell => cell.el.matches('th,[role=columnheader]') === heads)));
    const used = edges.map((edge, i) => grid.some(cells => cells && hasContent(cells[i])) || (!complete && edges[i + 1] - edge > SPACER));
    whole.forEach((row, i) => writeRow(row, grid[i]?.filter((_, column) => used[column]) ?? row.cells.map(cell => cell.line)));
  }
}

/** @type {(pieces: Row[]) => Row[]} A grid with pinned columns draws each row once for each side. */
function joinPieces(pieces) {
  /** @type {Map<string | number, Row>} */
  const rows = new Map();
  const whole = pieces.filter(piece => {
    const key = piece.el.ariaRowIndex ?? piece.cells[0]?.top;
    const row = rows.get(key);
    const beside = row && row.el.parentElement !== piece.el.parentElement && !piece.cells.some(cell => row.cells.some(other => other.edge === cell.edge));
    if (!beside) return rows.set(key, piece);
    row.cells.push(...piece.cells);
    piece.line.parts = [''];
    return false;
  });
  for (const { el, cells } of whole) {
    // In a real table a sticky column may lie over others, and the markup has the order.
    if (cells.every(cell => cell.el.ariaColIndex)) cells.sort((a, b) => Number(a.el.ariaColIndex) - Number(b.el.ariaColIndex));
    else if (el.localName !== 'tr') cells.sort((a, b) => (a.top === b.top ? a.edge - b.edge : 0));
  }
  return whole;
}

/** @type {(rows: Row[]) => number[]} */
function columnEdges(rows) {
  const fullest = rows.reduce((most, row) => (row.cells.length > most.cells.length ? row : most)).cells.map(cell => cell.edge);
  if (rows[0].el.localName !== 'tr' || fullest.some((edge, i) => edge < fullest[i - 1])) return fullest;
  return [...new Set(rows.flatMap(row => row.cells.map(cell => cell.edge)))].sort((a, b) => a - b);
}

/** @type {(row: Row, edges: number[], spanning: Map<number, Element>) => (Line | undefined)[] | null} Null if its cells fit no columns. */
function inColumns(row, edges, spanning) {
  /** @type {(Line | undefined)[]} */
  const lines = edges.map(() => undefined);
  let column = -1;
  for (const cell of row.cells) {
    do column++; while (column < edges.length && Math.abs(edges[column] - cell.edge) > 1);
    if (column === edges.length) return null;
    lines[column] = cell.line;
    if (spansRows(cell.el)) spanning.set(cell.edge, cell.el);
  }
  if (row.cells.length === edges.length || !row.cells.length) return lines;
  return lines.map((line, i) => line ?? (row.cells.some(cell => cell.edge < edges[i] && edges[i] < cell.end - 1) ? undefined : repeated(row, spanning.get(edges[i]))));
}

/** @type {(cell: Element) => boolean} */
const spansRows = cell => (cell.getAttribute('rowspan') ?? cell.ariaRowSpan ?? '1') !== '1';

/** @type {(first: Row) => [edge: number, cell: Element][]} Cells that span rows, from above the part of the page that is wanted. */
function spansFromAbove({ el }) {
  const cells = [];
  for (let above = el.previousElementSibling, rows = 0; above && rows < MAX_SPAN; above = above.previousElementSibling, rows++) cells.push(...childrenOf(above).filter(spansRows));
  const backwards = cells.length > 0 && styleOf(el).direction === 'rtl';
  return cells.reverse().map(cell => [Math.round(backwards ? -cell.getBoundingClientRect().right : cell.getBoundingClientRect().left), cell]);
}

/** @type {(row: Row, cell: Element | undefined) => Line | undefined} A cell that spans rows is repeated in each. */
function repeated(row, cell) {
  if (!cell || cell.getBoundingClientRect().bottom <= row.cells[0].top + 2) return undefined;
  return { ...row.line, parts: [clip(visibleText(cell, 60), 60) || (cell.querySelector('input,select,textarea') ? '(as above)' : '')] };
}

/** @type {(row: Row, cells: (Line | undefined)[]) => void} */
function writeRow({ line: { parts } }, cells) {
  cells.slice(0, cells.findLastIndex(hasContent) + 1).forEach((cell, i) => {
    const [first, ...rest] = cell?.parts ?? [''];
    parts[parts.length - 1] += (i ? ` ${CELL_BREAK} ` : ' ') + first;
    parts.push(...rest);
  });
}

/** @type {(el: Element, box: DOMRect) => boolean} Whether an empty child of a flex or grid row holds a column that like rows fill. */
export function keepsColumn(el, box) {
  const row = el.parentElement;
  if (!row || box.width < 8 || row.childElementCount < 3) return false;
  /** @type {(other: Element | undefined) => boolean} */
  const fills = other => !!other?.textContent?.trim() && Math.abs(other.getBoundingClientRect().left - box.left) <= 1;
  // A grid may have no element for a row, and then all its cells are siblings.
  if (row.childElementCount > 12) return siblingsNear(el, 24).some(fills);
  const at = childrenOf(row).indexOf(el);
  const near = [row.previousElementSibling, row.nextElementSibling, ...childrenOf(row.parentElement, 6)];
  return near.some(other => other && other !== row && other.childElementCount === row.childElementCount && fills(childrenOf(other)[at]));
}

/** @type {(el: Element, reach: number) => Element[]} */
const siblingsNear = (el, reach) => /** @type {const} */ (['previousElementSibling', 'nextElementSibling']).flatMap(side => {
  const found = [];
  for (let other = el[side]; other && found.length < reach; other = other[side]) found.push(other);
  return found;
});

const SORTED_CLASS = /(?:^|[\s_-])(?:(asc)(?:ending)?|(desc)(?:ending)?)(?:$|\s)/i;

/** @type {(cell: Element) => string} What a column's heading says of the order of the rows, if anything. */
export function sortOrderOf(cell) {
  const declared = cell.getAttribute('aria-sort');
  if (declared) return /scending$/.test(declared) ? declared : '';
  const classes = cell.localName === 'th' || declaredRole(cell) === 'columnheader' ? cell.getAttribute('class') ?? '' : '';
  // A class such as "sortable-asc" or "desc" may only say what a click would do, or stand for "description".
  const match = /sorted|sort(ing)?(\s|$|[_-]?(asc|desc))/i.test(classes) && SORTED_CLASS.exec(classes.replace(/\S*(sortable|orderable|default)\S*/gi, ''));
  return match ? (match[1] ? 'ascending' : 'descending') : '';
}
