// Lines as they go to Go, with a ref for each control.

import { givenName, hintedName, nameOf } from './names.js';
import { boxOf } from './pass.js';
import { describe, withRedraws } from './refs.js';
import { clip, fold } from './text.js';
import { visibleText } from './visibility.js';
/** @import { Box } from './dom.js' */
/** @import { Line } from './lines.js' */
/** @import { Described } from './refs.js' */
/** @import { Control } from './walk.js' */

/** @typedef {{parts: (string | Described)[], near?: boolean, remark?: boolean, frame?: {id: string, band: Box}}} WireLine */

/** So many small and nameless controls in a row are a picture, such as a heat map. */
const CROWD = 30;
const SMALL = 20;
const TELLING_LENGTH = 60;
const MAX_TWINS = 200;
const LONGEST_NAME = 2000;
const CARD_HEIGHT = 300;

/** @type {(part: string | Control) => boolean} */
function isSpeck(part) {
  if (typeof part === 'string' || part.el.firstElementChild || part.el.textContent?.trim() || !/^(clickable|cell|gridcell|img)$/.test(part.role)) return false;
  const box = boxOf(part.el);
  return Math.max(box.width, box.height) <= SMALL && !givenName(part.el) && !hintedName(part.el);
}

/** @type {(lines: Line[]) => Control[][]} Each run of specks that is long enough, with no word between them. */
function crowdsIn(lines) {
  /** @type {Control[][]} */
  const runs = [[]];
  for (const part of lines.flatMap(line => line.parts)) {
    if (isSpeck(part)) runs[runs.length - 1].push(/** @type {Control} */ (part));
    else if ((typeof part !== 'string' || /[\p{L}\p{N}]/u.test(part)) && runs[runs.length - 1].length) runs.push([]);
  }
  return runs.filter(run => run.length >= CROWD);
}

/** @type {(lines: Line[], instead: (crowd: Control[]) => (string | Control)[]) => Line[]} Puts something in the place of each crowd. */
export function withoutCrowds(lines, instead) {
  const crowds = crowdsIn(lines);
  if (!crowds.length) return lines;
  const firsts = new Map(crowds.map(crowd => [crowd[0], instead(crowd)]));
  const specks = new Set(crowds.flat());
  return lines.flatMap(line => {
    const parts = line.parts.flatMap((part, i) => {
      if (typeof part !== 'string') return specks.has(part) ? firsts.get(part) ?? [] : part;
      return specks.has(/** @type {Control} */ (line.parts[i - 1])) && !/[\p{L}\p{N}]/u.test(part) ? [] : part;
    });
    return line.frame || parts.some(part => typeof part !== 'string' || part.trim()) ? { ...line, parts } : [];
  });
}

/** @type {(el: Element) => boolean} Whether the pointer is in the same row or card. */
const isBesidePointer = el => (el.closest(':hover')?.getBoundingClientRect().height ?? Infinity) <= CARD_HEIGHT;

/** @type {(control: Control) => Described} */
function described({ el, role, name, note, spread }) {
  const result = describe(el, role, name);
  if (isBesidePointer(el)) result.besidePointer = true;
  if (note) result.states = [note];
  if (name !== undefined) result.states = result.states.filter(([state]) => state !== 'text'); // It follows anyway.
  if (spread) result.states = [['editor'], ...result.states.filter(([state]) => state !== 'value' && state !== 'text')];
  return result;
}

/** @type {(all: Map<Control, Described>) => void} Where names were cut before they differ, adds the part that tells them apart. */
function tellApart(all) {
  const cut = [...all].filter(([control, { name }]) => name.endsWith('…') && control.name === undefined);
  for (const twins of Map.groupBy(cut, ([, { name }]) => name).values()) {
    const texts = twins.length > 1 && twins.length <= MAX_TWINS ? twins.map(([{ el }]) => givenName(el) || visibleText(el, LONGEST_NAME) || hintedName(el)) : [];
    twins.forEach(([, result], i) => {
      const shared = Math.max(0, ...texts.filter(other => other !== texts[i]).map(other => sharedStart(other, texts[i])));
      const from = texts[i]?.lastIndexOf(' ', shared) + 1;
      if (shared && texts[i].length > from) result.states.unshift(['rest', '…' + clip(texts[i].slice(Math.max(from, shared - 20)).toWellFormed(), TELLING_LENGTH)]);
    });
  }
}

/** @type {(a: string, b: string) => number} */
function sharedStart(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** @type {(lines: Line[], isView: boolean) => WireLine[]} */
export const withRefs = (lines, isView) => withRedraws(lines, isView, () => {
  /** @type {Map<Control, Described>} */
  const all = new Map();
  const shown = withoutCrowds(lines, crowd => [...Map.groupBy(crowd, ({ el, role }) => role + nameOf(el, role)).values()].map(([first, ...others]) => {
    all.set(first, { ...described(first), alike: others.map(other => described(other).ref) });
    return first;
  }));
  for (const part of shown.flatMap(line => line.parts)) if (typeof part !== 'string' && !all.has(part)) all.set(part, described(part));
  tellApart(all);
  return shown.map(({ parts, near, remark, frame }) => ({
    near, remark, frame,
    parts: parts.map((part, i) => {
      if (typeof part !== 'string') return /** @type {Described} */ (all.get(part));
      // A tag with a button in it has its whole text for a name.
      return fold(part) === /** @type {Control | undefined} */ (parts[i - 1])?.name ? '' : fold(part);
    }),
  }));
});
