// Finds a table, a grid or a list: the one that is meant, and the same one on the next page.

import { childrenOf, closest, isShown, within } from '../observe/dom.js';
import { declaredRole } from '../observe/kinds.js';
import { Refusal } from '../observe/refusal.js';
import { liveRoots } from '../settle/watch.js';

/**
 * @typedef {object} Shape What a collection is known by in another document.
 * @property {'table' | 'grid' | 'list'} kind
 * @property {string} selector
 * @property {number} nth Among those that the selector finds.
 * @property {string} item In a list, the selector of an item.
 */
/** @typedef {Shape & {el: Element}} Collection */

export const GRIDS = '[role=grid],[role=treegrid],[role=table]';
const NEVER_LISTS = 'nav,[role=navigation],[role=menubar],[role=toolbar],[role=tablist],select,svg,table,p,pre,[contenteditable],body > header,body > footer';
const LEAST_ITEMS = 3;

/** @type {(selector: string) => Element[]} */
export const allShown = selector => liveRoots().flatMap(root => [...root.querySelectorAll(selector)]).filter(isDrawn);

/** @type {(el: Element) => boolean} */
export const isDrawn = el => isShown(el) || (getComputedStyle(el).display === 'contents' && childrenOf(el, 3).some(isDrawn));

/** @type {(el: Element) => string} Later classes tend to be states. */
export const kindOf = el => CSS.escape(el.localName) + (el.classList[0] ? '.' + CSS.escape(el.classList[0]) : '');

/** @type {(el: Element) => string} The selector of most of its children, or ''. */
function itemsOf(el) {
  const children = childrenOf(el, 60).filter(child => child.textContent?.trim() && !child.matches('script,style,template'));
  if (children.length && (el.matches('ul,ol') || /^(list|listbox|feed)$/.test(declaredRole(el))) && children.every(child => child.localName === children[0].localName)) return CSS.escape(children[0].localName);
  const [kind, most] = [...Map.groupBy(children, kindOf)].sort(([, a], [, b]) => b.length - a.length)[0] ?? ['', []];
  // Stripes give every other item another class.
  const striped = children.length >= LEAST_ITEMS * 2 && children.every((child, i) => child.localName === children[0].localName && kindOf(child) === kindOf(children[i % 2]));
  if (striped) return CSS.escape(children[0].localName);
  return most.length >= LEAST_ITEMS && most.length * 2 > children.length ? kind : '';
}

/** @type {(el: Element) => boolean} */
const isTable = el => el instanceof HTMLTableElement && !/^(none|presentation)$/.test(declaredRole(el)) && !!el.querySelector('td');

/** @type {(el: Element) => Omit<Collection, 'selector' | 'nth'> | null} */
function asCollection(el) {
  if (isTable(el)) return { el, kind: 'table', item: '' };
  if (el.matches(GRIDS) && !(el instanceof HTMLTableElement) && !el.querySelector('table td')) return { el, kind: 'grid', item: '' };
  const item = el.firstElementChild && !el.closest(`${NEVER_LISTS},${GRIDS}`) ? itemsOf(el) : '';
  return item ? { el, kind: 'list', item } : null;
}

/** @type {(found: {el: Element, kind: string}) => number} How likely it is the page's main one. */
function weight({ el, kind }) {
  const length = el.textContent?.replace(/\s+/g, '').length ?? 0;
  // One that holds a table is a layout.
  const inner = [...el.querySelectorAll(`table,${GRIDS}`)].reduce((sum, each) => sum + (each.textContent?.replace(/\s+/g, '').length ?? 0), 0);
  const own = Math.max(1, length - inner);
  return kind === 'list' ? own * Math.min(1, childrenOf(el, 10).length / 10) : own * 4;
}

/** @type {(root: Element | null) => ReturnType<typeof asCollection>} Null stands for the whole frame. */
function mainIn(root) {
  const selector = `:is(table,${GRIDS}),:not(table *, svg *):has(> :nth-child(${LEAST_ITEMS}))`;
  const all = [...root?.matches(selector) ? [root] : [], ...(root ? [root] : liveRoots()).flatMap(each => [...each.querySelectorAll(selector)])];
  const found = all.filter(isDrawn).flatMap(el => asCollection(el) ?? []).map(each => ({ each, weight: weight(each) }));
  return found.sort((a, b) => b.weight - a.weight)[0]?.each ?? null;
}

/** @type {(el: Element) => ReturnType<typeof asCollection>} */
function meantBy(el) {
  const tabular = closest(el, each => each.matches(`table,${GRIDS}`));
  // A table's head is often a table of its own, so that it stays in sight.
  if (tabular) return asCollection(tabular) ?? mainIn(closest(tabular, each => each.querySelector('td')));
  const own = asCollection(el);
  const inner = own ?? (el.querySelector(`table,${GRIDS}`) || el.scrollHeight > el.clientHeight ? mainIn(el) : null);
  if (inner) return inner;
  /** @type {NonNullable<ReturnType<typeof asCollection>>[]} */
  const around = [];
  closest(el, each => void around.push(...[asCollection(each) ?? []].flat()));
  // A card may have a short list of its own, such as its tags.
  return around.slice(0, 2).sort((a, b) => childrenOf(b.el, 50).length - childrenOf(a.el, 50).length)[0] ?? mainIn(el);
}

/** @type {(pager: Element) => ReturnType<typeof asCollection>} The nearest that is of any size, since a page may have several. */
function pagedBy(pager) {
  const main = mainIn(null);
  for (let around = pager.parentElement; main && around; around = around.parentElement) {
    const found = mainIn(around);
    if (found && weight(found) > weight(main) / (found.kind === 'list' ? 2 : 20)) return found;
  }
  return main;
}

/** @type {(el: Element | null, pager: Element | null) => Collection} */
export function chooseCollection(el, pager) {
  const found = el ? meantBy(el) : pager ? pagedBy(pager) : mainIn(null);
  if (!found) throw new Refusal('invalid', el ? 'That is in no table, grid or list.' : 'The page shows no table, grid or list.').advise('Give the ref of something in one of its rows.');
  const { parentElement } = found.el;
  const selector = (parentElement ? kindOf(parentElement) + ' > ' : '') + kindOf(found.el);
  return { ...found, selector, nth: allShown(selector).indexOf(found.el) };
}

/** @returns {number} How much the frame's main collection holds. */
export function mainWeight() {
  const found = mainIn(null);
  return found ? weight(found) : 0;
}

/** @type {(shape: Shape) => Collection | null} */
export function collectionLike(shape) {
  const alike = allShown(shape.selector).filter(el => shape.kind !== 'list' || childrenOf(el, 5).some(child => child.matches(shape.item)));
  const main = alike[shape.nth] || alike.length === 1 ? null : mainIn(null);
  const el = alike[shape.nth] ?? (alike.length === 1 ? alike[0] : main?.kind === shape.kind && main.item === shape.item ? main.el : null);
  return el ? { ...shape, el } : null;
}

/** @type {(el: Element, collection: Collection) => boolean} */
export function isInARow(el, { el: holder, kind, item }) {
  const row = closest(el, each => (kind === 'list' ? each.parentElement === holder && each.matches(item) : each.matches('tr,[role=row]')));
  // A pager may be a row of its own, at the foot.
  return !!row && within(row, holder) && !row.closest('thead,tfoot') && childrenOf(row, 2).length > 1;
}
