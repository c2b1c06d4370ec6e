// Tells what the page changes by itself from what the agent changes. A clock and a time picker
// look alike, so only the cause counts: a cell is noise when it keeps changing out of step with the agent.

import { isActing } from '../settle/action.js';
import { FAR, hasChildren } from '../observe/dom.js';
import { visibleText } from '../observe/visibility.js';

/** @typedef {'action' | 'page' | 'unknown'} Mover */
/**
 * The record of a cell that has changed with no action behind it.
 * @typedef {object} SelfChange
 * @property {number} changes 0 if it is only known from an earlier page.
 * @property {number} first When it first did.
 * @property {number} last
 * @property {number} acts How many actions had begun by then.
 * @property {number} pace Milliseconds between its changes if it is noise, else 0.
 * @property {number} gauge The figure it shows, while that has never fallen; else NaN.
 * @property {number} [rose] When the figure last rose.
 */

const MAX_TRACKED_CELLS = 20000;
/** "Imported 120 rows" is progress. A count of visitors or of seconds is not. */
const COUNTS_WORK = /\b(import|export|upload|download|process|sync|cop[iy]|scann|index|convert|generat|complet)/i;
const BARE_COUNT = /(?<![\d:.])\d[\d,]*(?![\d:.,]| ?(s|sec|seconds?|ms|min|minutes?)\b)/;

/** @type {Map<Element, Mover>} Who touched each element since the last scan. */
const movers = new Map();
/** @type {Map<number, SelfChange>} */
const selfChanges = new Map();
/** @type {Set<number>} Cells whose latest change an action made. They count even inside a feed. */
const answered = new Set();
/** @type {WeakSet<Element>} */
const noisyElements = new WeakSet();
let acts = 0;
/** How many cells the current action has changed. */
let effects = 0;
let actedSinceScan = true;
/** Whether a cell has gone that never changed by itself. */
let lostCell = false;
let imports = 0;
/** One scan has one time, so that no noise lapses halfway through. */
let clock = 0;

/** @type {(key: number) => boolean} A cell that falls quiet, such as a finished countdown, counts again. */
export function isNoise(key) {
  const record = selfChanges.size ? selfChanges.get(key) : undefined;
  return !!record?.pace && clock - record.last < Math.max(1500, record.pace * 3);
}

/** @type {(el: Element) => number} How far a progress indicator has come, or NaN. */
function gaugeOf(el) {
  if (el instanceof HTMLProgressElement) return el.value;
  const own = hasChildren(el, 4) ? '' : visibleText(el, 200);
  const text = own && own.length < 8 && el.parentElement ? visibleText(el.parentElement, 200) : own;
  const figure = el.getAttribute('aria-valuenow') ?? /width: ([\d.]+)%/.exec(el.getAttribute('style') ?? '')?.[1] ??
    /(\d[\d.]*) ?(?:%|(?:of|\/) ?\d+(?![\d/]))/.exec(text)?.[1] ?? (COUNTS_WORK.test(text) ? BARE_COUNT.exec(text)?.[0].replaceAll(',', '') : undefined);
  return figure === undefined ? NaN : Number(figure);
}

/** @type {(key: number, mover: Mover, el?: Element) => void} */
export function recordChange(key, mover, el) {
  if (mover === 'action' || (mover === 'unknown' && actedSinceScan)) {
    if (acts && answered.size < MAX_TRACKED_CELLS) answered.add(key);
    // What was a clock on another page of the site may be something else on this one.
    if (acts && mover === 'action' && selfChanges.get(key)?.changes === 0) selfChanges.delete(key);
    if (!isNoise(key)) effects++;
    return;
  }
  answered.delete(key);
  const now = performance.now();
  const gauge = el ? gaugeOf(el) : NaN;
  const record = selfChanges.get(key);
  if (!record) {
    if (selfChanges.size >= MAX_TRACKED_CELLS) selfChanges.delete(/** @type {number} */ (selfChanges.keys().next().value));
    return void selfChanges.set(key, { changes: 1, first: now, last: now, acts, pace: 0, gauge });
  }
  if (gauge > record.gauge) record.rose = now;
  record.gauge = gauge >= record.gauge ? gauge : NaN;
  const progresses = !Number.isNaN(record.gauge) && now - (record.rose ?? -FAR) < 5000;
  // A late effect follows each action. Anything faster, or much slower, keeps its own time.
  const outOfStep = record.acts === acts || acts - record.acts > 1 || (record.changes === 1 && record.acts === 0);
  record.pace = (isNoise(key) || outOfStep) && !progresses ? Math.max(1, (now - record.first) / (record.changes || 1)) : 0;
  Object.assign(record, { changes: record.changes + 1, last: now, acts });
  if (record.pace && el) noisyElements.add(el);
}

/** @param {number} key A blinking element spends half of its changes on vanishing. */
export function recordVanishing(key) {
  if (selfChanges.has(key)) recordChange(key, 'unknown');
  else lostCell = true;
}

export function beginComparison() {
  clock = performance.now();
}

export function endComparison() {
  // What vanishes from the end of its parent moves no other cell.
  if (lostCell && !effects && movers.values().some(mover => mover === 'action' || (mover === 'unknown' && actedSinceScan))) effects++;
  lostCell = false;
  movers.clear();
  actedSinceScan = isActing();
}

/** @type {(key: number) => boolean} Whether an action made the cell's latest change. */
export const isAnswer = key => answered.has(key);

/** @returns {[key: number, pace: number][]} What later pages should know. Pace 0 marks a cell that changed once, before any action. */
export function exportNoise() {
  clock = performance.now();
  return [...selfChanges].filter(([key, record]) => (record.changes > 0 && isNoise(key)) || (record.acts === 0 && record.changes === 1))
    .slice(0, 500).map(([key, record]) => [key, Math.ceil(record.pace)]);
}

/** @param {[key: number, pace: number][]} known */
export function importNoise(known) {
  imports++;
  const now = performance.now();
  for (const [key, pace] of known) selfChanges.set(key, { changes: 0, first: now - pace, last: now, acts: -1, pace, gauge: NaN });
}

/** Differs once cells have become noise without changing. */
export const noiseEdition = () => imports;

export const STAMPS = /(?<![\d:])\d\d?:(\d\d):(\d\d)(?:\.\d+)?|(?<![\d.])1\d{9}(?:\d{3})?(?:\.\d+)?(?!\d)|(?<=\bin |took |\()\d+(?:\.\d+ ?s(?:ec|econds)?|(?:\.\d+)? ?ms)\b/g;
/** @type {Set<string>} */
const stamps = new Set();

/**
 * Blanks the times that were the present when they first appeared, and how long a query took.
 * A page or its server writes those on every load and refresh, so they have an action behind them and still mean nothing.
 * @param {string} text
 */
export function withoutStamps(text) {
  return text.replace(STAMPS, (stamp, minutes, seconds) => {
    const now = Date.now() / 1000;
    if (stamps.size > 5000) stamps.clear();
    // Time zones differ by quarters of an hour.
    const age = minutes ? (now - minutes * 60 - seconds + 1) % 900 : now - Number(stamp.slice(0, 10)) + 1;
    // A time that a picker was set to is nearly always a whole minute.
    if (stamp.endsWith('s') || /sec$/.test(stamp) || (age >= 0 && age < 4 && (seconds !== '00' || stamps.size))) stamps.add(stamp);
    return stamps.has(stamp) ? '' : stamp;
  });
}

/** @type {(el: Element) => Mover | undefined} Who has changed the element since the last scan. */
export const moverOf = el => movers.get(el);

/** @type {(el: Element, mover: Mover) => void} */
export function noteMover(el, mover) {
  movers.set(el, mover);
}

export const hasMoved = () => movers.size > 0;

/** @type {(el: Element) => boolean} */
export const isNoisy = el => noisyElements.has(el);

export const actionHadEffect = () => effects > 0;

/** @param {boolean} counts False for a wait. */
export function beginCountingEffects(counts) {
  effects = 0;
  if (!counts) return;
  acts++;
  actedSinceScan = true;
}

export function endCountingEffects() {
  actedSinceScan = false;
}
