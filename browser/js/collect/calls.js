// What Go asks while it collects a table. It keeps the rows, since each page may be another document.

import { pageScroller, scrollerOf } from '../observe/panes.js';
import { resolve } from '../observe/refs.js';
import { lacksColumns } from '../observe/virtual.js';
import { nextIntersections } from '../settle/timing.js';
import { chooseCollection, collectionLike, isDrawn, mainWeight } from './collections.js';
import { Harvest } from './harvest.js';
import { findPager, pagerShape } from './pager.js';
import { leftOut, rowElements } from './records.js';
/** @import { Collection, Shape } from './collections.js' */
/** @import { PagerShape } from './pager.js' */

/** How long one call may scroll, in milliseconds. */
const SLICE = 1500;

/** @type {Collection | null} */
let current = null;
/** @type {Harvest | null} */
let harvest = null;
/** @type {AsyncGenerator<void> | null} Set while that harvest is under way. */
let running = null;

/** @type {(shape: Shape) => Collection | null} */
function locate(shape) {
  if (!current?.el.isConnected || !isDrawn(current.el)) current = collectionLike(shape);
  return current;
}

export const collecting = {
  mainWeight,

  /** @type {(ref: string, next: string) => {unmasked: Shape & {pager: PagerShape | null}}} */
  beginCollecting(ref, next) {
    const pager = next ? resolve(next) : null;
    current = chooseCollection(ref ? resolve(ref) : null, pager);
    harvest = running = null;
    const { kind, selector, nth, item } = current;
    return { unmasked: { kind, selector, nth, item, pager: pager && pagerShape(pager, current) } };
  },

  /** @type {(shape: Shape & {pager: PagerShape | null}, hurry: boolean) => Promise<object | null>} In a hurry, it gives what it has. Null if the collection is not there. */
  async collectRows(shape, hurry) {
    if (!running || !harvest) {
      const collection = locate(shape);
      if (!collection) return null;
      const before = harvest;
      harvest = new Harvest(collection, shape.pager);
      running = harvest.run(before);
    }
    const began = performance.now();
    while (!hurry && !(await running.next()).done) if (performance.now() - began > SLICE) return { unfinished: true, count: harvest.rows.length };
    running = null;
    const { collection: { el }, names, follows, lingers, gaps, headRows, byIndex } = harvest;
    const rows = byIndex.size === harvest.rows.length ? harvest.rows.toSorted((a, b) => a.index - b.index) : harvest.rows;
    const columns = new Set(Object.keys(names));
    for (const { cells } of rows) for (const column in cells) columns.add(column);
    return {
      columns: [...columns].map(key => ({ key, name: names[key] ?? '' })),
      // "Loading" and "No data" are no rows.
      rows: rows.length === 1 && rows[0].spans && !follows ? [] : rows.map(({ cells }) => [...columns].map(key => cells[key] ?? '')),
      follows, lingers, gaps, ...leftOut(harvest.collection),
      declared: Math.max(0, Number(el.ariaRowCount) - headRows),
      narrow: lacksColumns(el) && columns.size < Number(el.ariaColCount),
    };
  },

  /** @type {(shape: Shape & {pager: PagerShape}) => object} */
  findPager(shape) {
    const collection = locate(shape);
    return collection ? findPager(shape.pager, collection) : {};
  },

  /** @type {(shape: Shape) => Promise<boolean>} A list may add rows when its end comes into sight. False if nothing scrolls. */
  async scrollPastRows(shape) {
    const collection = locate(shape);
    const last = collection && rowElements(collection).at(-1);
    const pane = last && (scrollerOf(last, { dx: 0, dy: 1 }) ?? pageScroller());
    if (!pane || pane.scrollHeight <= pane.clientHeight) return false;
    // Unless the page sees its end out of sight first, it cannot see it come back.
    await nextIntersections(last);
    pane.scrollTo({ top: pane.scrollHeight, behavior: 'instant' });
    return true;
  },
};
