// Tells what the page changes by itself from what the agent changes. A clock and a time picker
// look alike, so only the cause counts: a cell is noise when it changes more often than the agent acts.

/** @typedef {'action' | 'page' | 'unknown'} Mover */
/**
 * The record of a cell that has changed with no action behind it.
 * @typedef {object} Unrest
 * @property {number} changes 0 if it is only known from an earlier page.
 * @property {number} first When it first did.
 * @property {number} last
 * @property {number} acts How many actions had begun by then.
 * @property {number} pace Milliseconds between its changes if it is noise, else 0.
 * @property {number} gauge The figure it shows, while that has only ever risen; else NaN.
 */

const MAX_TRACKED_CELLS = 20000;

/** @type {Map<Element, Mover>} Who touched each element since the last survey. */
const movers = new Map();
/** @type {Map<number, number>} */
let previousCells = new Map();
/** @type {Map<number, Unrest>} */
const unrest = new Map();
/** @type {Set<number>} Cells whose latest change an action made. They count even inside a feed. */
const answered = new Set();
/** @type {WeakSet<Element>} */
const restlessElements = new WeakSet();
let acts = 0;
/** How many cells the current action has changed. */
let effects = 0;
let actedSinceSurvey = true;

/** @type {(key: number) => boolean} A cell that falls quiet, such as a finished countdown, counts again. */
function isRestless(key) {
  const record = unrest.size ? unrest.get(key) : undefined;
  return !!record?.pace && performance.now() - record.last < Math.max(1500, record.pace * 3);
}

/** @type {(el: Element) => number} How far a progress indicator has come, or NaN. */
function gaugeOf(el) {
  if (el instanceof HTMLProgressElement) return el.value;
  const text = el.childElementCount < 4 ? (el.textContent?.length ?? 0) < 8 ? el.parentElement?.textContent : el.textContent : '';
  const figure = el.getAttribute('aria-valuenow') ?? /width: ([\d.]+)%/.exec(el.getAttribute('style') ?? '')?.[1] ??
    /(\d[\d.]*) ?(?:%|(?:of|\/) ?\d+(?![\d/]))/.exec(text?.slice(0, 200) ?? '')?.[1];
  return figure === undefined ? NaN : Number(figure);
}

/** @type {(key: number, mover: Mover, el?: Element) => void} */
function recordChange(key, mover, el) {
  if (mover === 'action' || (mover === 'unknown' && actedSinceSurvey)) {
    if (acts && answered.size < MAX_TRACKED_CELLS) answered.add(key);
    // What was a clock on another page of the site may be something else on this one.
    if (acts && mover === 'action' && unrest.get(key)?.changes === 0) unrest.delete(key);
    if (!isRestless(key)) effects++;
    return;
  }
  answered.delete(key);
  const now = performance.now();
  const gauge = el ? gaugeOf(el) : NaN;
  const record = unrest.get(key);
  if (!record) {
    if (unrest.size >= MAX_TRACKED_CELLS) unrest.delete(/** @type {number} */ (unrest.keys().next().value));
    return void unrest.set(key, { changes: 1, first: now, last: now, acts, pace: 0, gauge });
  }
  record.gauge = gauge >= record.gauge ? gauge : NaN;
  const outruns = isRestless(key) || record.acts === acts || (record.changes === 1 && record.acts === 0);
  record.pace = outruns && Number.isNaN(record.gauge) ? Math.max(1, (now - record.first) / (record.changes || 1)) : 0;
  Object.assign(record, { changes: record.changes + 1, last: now, acts });
  if (record.pace && el) restlessElements.add(el);
}

/** The cells of one survey, compared with those of the last as they come. */
class CellLog {
  constructor() {
    /** @type {Map<number, number>} */
    this.cells = new Map();
    this.kept = 0;
  }

  /**
   * @type {(key: number, value: number, mover: Mover, muted: boolean, el: Element) => boolean}
   * @returns Whether the cell belongs in the fingerprint.
   */
  note(key, value, mover, muted, el) {
    this.cells.set(key, value);
    const before = previousCells.get(key);
    if (before !== undefined) this.kept++;
    if (before !== value && previousCells.size) recordChange(key, mover, el);
    return !isRestless(key) && (!muted || answered.has(key));
  }

  close() {
    // A blinking element spends half of its changes on vanishing.
    if (this.kept < previousCells.size) for (const key of unrest.keys()) if (previousCells.has(key) && !this.cells.has(key)) recordChange(key, 'unknown');
    previousCells = this.cells;
    movers.clear();
    actedSinceSurvey = armed;
  }
}

/** @returns {[key: number, pace: number][]} What later pages should know. Pace 0 marks a cell that changed once, before any action. */
function exportUnrest() {
  return [...unrest].filter(([key, record]) => (record.changes > 0 && isRestless(key)) || (record.acts === 0 && record.changes === 1))
    .slice(0, 500).map(([key, record]) => [key, Math.ceil(record.pace)]);
}

/** @param {[key: number, pace: number][]} known */
function importUnrest(known) {
  const now = performance.now();
  for (const [key, pace] of known) unrest.set(key, { changes: 0, first: now - pace, last: now, acts: -1, pace, gauge: NaN });
}
