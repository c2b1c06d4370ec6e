// Gathers all the rows of one page of a collection, scrolling through it if it draws only those in sight.

import { closest } from '../observe/dom.js';
import { pageScroller, scrollerOf } from '../observe/panes.js';
import { lacksColumns } from '../observe/virtual.js';
import { settle } from '../settle/settle.js';
import { nextPaint } from '../settle/timing.js';
import { actionMutationCount } from '../settle/watch.js';
import { holdsPager } from './pager.js';
import { readRows, rowElements, splitHead } from './records.js';
/** @import { Collection } from './collections.js' */
/** @import { PagerShape } from './pager.js' */
/** @import { Cells, Row } from './records.js' */

/** How long rows that have to be fetched are waited for, in milliseconds. */
const FETCH_LIMIT = 5000;
const MAX_FRAMES = 20;
const [DOWN, RIGHT] = [{ dx: 0, dy: 1 }, { dx: 1, dy: 0 }];

/** @typedef {Row & {top: number, bottom: number, text: string}} Placed */

export class Harvest {
  /**
   * @param {Collection} collection
   * @param {PagerShape | null} pager
   */
  constructor(collection, pager) {
    this.collection = collection;
    this.pager = pager;
    /** @type {WeakSet<Element>} The rows' elements, if all were drawn. */
    this.elements = new WeakSet();
    /** Whether the first of them was there in the harvest before. */
    this.lingers = true;
    /** @type {Cells} */
    this.names = {};
    this.headRows = 0;
    /** @type {Row[]} */
    this.rows = [];
    /** Whether they only add to those of the harvest before. */
    this.follows = false;
    /** Whether some stretch of the list stayed blank. */
    this.gaps = false;
    /** @type {Map<number, Row>} */
    this.byIndex = new Map();
    /** @type {Map<string, number[]>} Where rows with each text were seen. */
    this.places = new Map();
    /** @type {Set<string>} */
    this.inSight = new Set();
    /** How many row elements there were, if all were drawn. */
    this.length = 0;
    /** @type {Row[]} The first and the last of those. */
    this.ends = [];
  }

  /** @returns {Element[]} */
  body() {
    const { names, body, headRows } = splitHead(this.collection, rowElements(this.collection));
    Object.assign(this.names, names);
    this.headRows = headRows;
    return this.pager && body.length && holdsPager(body[body.length - 1], this.pager) ? body.slice(0, -1) : body;
  }

  /**
   * Pauses after each scroll, so that its caller can keep to a time limit.
   * @param {Harvest | null} before
   * @returns {AsyncGenerator<void>}
   */
  async *run(before) {
    const body = this.body();
    const pane = body.length ? scrollerOf(body[body.length - 1], DOWN) ?? pageScroller() : null;
    const side = lacksColumns(this.collection.el) ? scrollerOf(body[body.length - 1]?.lastElementChild ?? null, RIGHT) : null;
    if (!pane || !(side || this.leavesRoom(body, pane))) return this.takeAll(body, before);
    const [top, left] = [pane.scrollTop, side?.scrollLeft ?? 0];
    const rightwards = side && getComputedStyle(side).direction === 'rtl' ? -1 : 1;
    for (let x = 0; ; x += (side?.clientWidth ?? 0) * 0.9) {
      side?.scrollTo({ left: x * rightwards, behavior: 'instant' });
      yield* this.sweep(pane);
      if (!side || x + side.clientWidth >= side.scrollWidth - 1 || !this.byIndex.size) break;
    }
    side?.scrollTo({ left, behavior: 'instant' });
    pane.scrollTo({ top, behavior: 'instant' });
  }

  /** @type {(body: Element[], before: Harvest | null) => void} After "Load more", only the new rows are read. */
  takeAll(body, before) {
    const ends = before?.ends ?? [];
    const unchanged = () => JSON.stringify(readRows(this.collection, ends.map(({ el }) => el)).map(({ cells }) => cells)) === JSON.stringify(ends.map(({ cells }) => cells));
    const end = ends.length ? body.lastIndexOf(ends[1].el) + 1 : 0;
    // Rows that have come before the one that was last are not found by reading on from it.
    this.follows = end > 0 && end <= (before?.length ?? 0) && body.length > (before?.length ?? 0) && body.includes(ends[0].el) && unchanged();
    this.lingers = !!before?.elements.has(body[0]);
    this.elements = new WeakSet(body);
    this.rows = readRows(this.collection, this.follows ? body.slice(end) : body);
    // Some grids keep their rows in any order, and some split each in parts that scroll apart.
    if (this.collection.kind === 'grid' && this.rows.every(({ index }) => index >= 0)) this.rows.splice(0).forEach(row => this.merge(row));
    this.length = body.length;
    const [first, last] = [this.follows ? ends[0] : this.rows[0], this.rows.at(-1) ?? ends[1]];
    this.ends = first && last && !this.byIndex.size ? [first, last] : [];
  }

  /** @type {(body: Element[], pane: Element) => boolean} Whether the rows fill far less than the room that is kept for them. */
  leavesRoom(body, pane) {
    const boxes = (body.length > 2000 ? [body[0], body[body.length - 1]] : body).filter(el => el.textContent?.trim()).map(el => el.getBoundingClientRect()).filter(box => box.height);
    if (!boxes.length) return false;
    const filled = Math.max(...boxes.map(box => box.bottom)) - Math.min(...boxes.map(box => box.top));
    const ownPane = pane !== pageScroller() && (this.collection.el.contains(pane) || (pane.textContent?.length ?? 0) < (this.collection.el.textContent?.length ?? 0) * 1.2);
    let levels = 2;
    /** @type {(el: Element) => boolean} */
    const isTall = el => el !== document.body && el !== document.documentElement && el.getBoundingClientRect().height > filled + innerHeight / 2 && (el.textContent?.length ?? 0) < (this.collection.el.textContent?.length ?? 0) * 1.2;
    const around = closest(this.collection.el, el => levels-- <= 0 || isTall(el));
    return ownPane ? pane.scrollHeight > filled + boxes[0].height * 2 : !!around && isTall(around);
  }

  /** @type {(pane: Element) => Placed[]} From top to bottom, measured from where the pane's content begins. */
  look(pane) {
    const origin = (pane === pageScroller() ? 0 : pane.getBoundingClientRect().top) - pane.scrollTop;
    return readRows(this.collection, this.body()).map(row => {
      const { top, bottom } = row.el.getBoundingClientRect();
      return { ...row, top: top - origin, bottom: bottom - origin, text: JSON.stringify(row.cells) };
    }).sort((a, b) => a.top - b.top);
  }

  /** @type {(pane: Element, reached: number) => Promise<Placed[]>} Waits until the rows go on from `reached`, and are not placeholders. */
  async redrawn(pane, reached) {
    for (let frames = 0, seen = -1; frames < MAX_FRAMES && seen !== actionMutationCount(); frames++) {
      seen = frames ? actionMutationCount() : -1;
      await nextPaint();
    }
    /** @type {(rows: Placed[]) => boolean} */
    const isWhole = rows => rows.length > 0 && new Set(rows.slice(-3).map(({ text }) => text)).size > Math.min(1, rows.length - 1) &&
      rows[rows.length - 1].bottom >= Math.min(pane.scrollTop + Math.min(pane.clientHeight, innerHeight), pane.scrollHeight) - 60;
    let rows = this.look(pane);
    if (!isWhole(rows)) {
      await settle(FETCH_LIMIT, true);
      rows = this.look(pane);
    }
    this.gaps ||= rows.length > 0 && rows[0].top > reached + (rows[0].bottom - rows[0].top);
    return rows;
  }

  /**
   * @param {Element} pane
   * @returns {AsyncGenerator<void>}
   */
  async *sweep(pane) {
    const sight = Math.min(pane.clientHeight, innerHeight);
    for (let [top, reached] = [0, Infinity]; ; yield) {
      pane.scrollTo({ top, behavior: 'instant' });
      const rows = await this.redrawn(pane, reached);
      this.keep(rows);
      if (top > pane.scrollTop + 1 || pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 1) {
        // At its end, a list may fetch more.
        const height = pane.scrollHeight;
        await settle(FETCH_LIMIT, true);
        this.keep(this.look(pane));
        if (pane.scrollHeight <= height) return;
      }
      const last = rows.at(-1);
      reached = last?.bottom ?? reached;
      // The last row that was drawn is drawn once more, which ties the two looks together.
      top = Math.max(pane.scrollTop + sight / 2, (last?.top ?? 0) - 60);
    }
  }

  /** @param {Row} row */
  merge(row) {
    const known = this.byIndex.get(row.index);
    if (known) return void Object.assign(known.cells, row.cells);
    this.byIndex.set(row.index, row);
    this.rows.push(row);
  }

  /** @param {Placed[]} rows */
  keep(rows) {
    const twins = Map.groupBy(rows, ({ text }) => text);
    for (const row of rows) {
      if (row.index >= 0) {
        this.merge(row);
        continue;
      }
      // Rows of unknown height move as they are measured, so the place counts only among rows that read alike.
      const places = this.places.get(row.text) ?? [];
      const seen = places.some(top => Math.abs(top - row.top) < (row.bottom - row.top) / 2) || (this.inSight.has(row.text) && twins.get(row.text)?.length === 1);
      this.places.set(row.text, [...places.slice(-200), row.top]);
      if (!seen) this.rows.push(row);
    }
    this.inSight = new Set(twins.keys());
  }
}
