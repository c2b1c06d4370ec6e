// Brings the page model up to date. docs/architecture.md says how it sees changes that no mutation reports.

import { MAX_ELEMENTS } from '../observe/dom.js';
import { mix } from '../observe/text.js';
import { compareParts, ROOT_KEY, SCROLL_KEY } from './cells.js';
import { SHADOWED } from './facts.js';
import { keepScan, latestScan } from './lastscan.js';
import { beginComparison, endComparison, isNoise, noiseEdition, recordChange } from './noise.js';
import { Reader } from './parts.js';
import { Printer } from './print.js';
import { addMark, OWN, takeMarks } from './stale.js';
import { affectedWithoutName, HIDES, readSheets } from './styles.js';
/** @import { Scan } from './lastscan.js' */
/** @import { Part } from './parts.js' */

/** With fewer elements than this, looking at each one again is quicker than reading the style sheets. */
let sheetsPayFrom = 3000;
let printedEdition = 0;
let lastScroll = 0;

/** For checks of the model, so that small pages are treated as large ones are. */
export function alwaysReadSheets() {
  sheetsPayFrom = 0;
}

/** @type {(old: Part | null, knowsStyles: boolean, onShadowRoot: (root: ShadowRoot) => void) => Part | null} */
function refreshed(old, knowsStyles, onShadowRoot) {
  const [top, marks, reader] = [document.documentElement, takeMarks(), new Reader(onShadowRoot)];
  if (!top) return null;
  if (!marks || old?.el !== top || old.size >= MAX_ELEMENTS) return reader.read(top, 0, 0);
  const root = Object.assign(reader, { marks, doubtsAll: !knowsStyles }).refresh(old, 0, 0);
  // This comes second, because whether a selector can apply depends on the classes that were just read.
  const others = knowsStyles ? affectedWithoutName(HIDES, document) : [];
  if (others?.length === 0) return root;
  // No marks lead through a shadow root to what it has in its slots.
  const second = Object.assign(new Reader(onShadowRoot), { doubts: SHADOWED, doubtsAll: !others });
  for (const el of others ?? []) addMark(second.marks, el, OWN);
  return second.refresh(root, 0, 0);
}

const scrollOffset = () => mix(Math.round(scrollY), Math.round(scrollX) + 1);

/** @type {(root: Part | null, remembers: boolean) => Omit<Scan, 'cost' | 'knowsStyles'>} */
export function printed(root, remembers) {
  const printer = new Printer(remembers);
  if (root) printer.part(root, ROOT_KEY, false);
  const { text, lines, controls, look } = printer.print;
  return {
    root, text, lines, controls,
    notices: printer.noticeLines,
    look: isNoise(SCROLL_KEY) ? look : mix(look, scrollOffset()),
    fixed: printer.fixed.slice(0, 200),
    frames: printer.frames,
    embeds: printer.embeds.slice(0, 50),
    drawn: printer.canvases > 0,
    cut: (root?.size ?? 0) >= MAX_ELEMENTS,
  };
}

/** @param {Part} part */
function forgetPrints(part) {
  part.print = null;
  for (const kid of part.kids) if (typeof kid !== 'string') forgetPrints(kid);
}

/** @param {(root: ShadowRoot) => void} onShadowRoot */
export function scan(onShadowRoot) {
  const began = performance.now();
  const old = latestScan().root;
  const knowsStyles = (old?.size ?? document.all.length) >= sheetsPayFrom && readSheets();
  const root = refreshed(old, knowsStyles, onShadowRoot);
  beginComparison();
  if (old) compareParts(old, root ?? undefined, ROOT_KEY, 'unknown');
  if (old && scrollOffset() !== lastScroll) recordChange(SCROLL_KEY, 'unknown', document.documentElement);
  lastScroll = scrollOffset();
  endComparison();
  if (old && root && printedEdition !== noiseEdition()) forgetPrints(root);
  printedEdition = noiseEdition();
  keepScan({ ...printed(root, true), knowsStyles, cost: performance.now() - began });
}
