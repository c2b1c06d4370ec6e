// The three ways of reading a frame: what is on screen, what matches some text, and all of it.

import { areaOf, closest, focusedElement, intersect, isShown, parentOf, shadowOf, viewport, within } from './dom.js';
import { latestScan } from './lastscan.js';
import { EVERYWHERE, LineWriter, PANE_MARGIN } from './lines.js';
import { givenName, nameOf, rowOf } from './names.js';
import { hiddenExtent, pageScroller } from './panes.js';
import { describe } from './refs.js';
import { isPassword, tickOf, valueOf } from './states.js';
import { keepSuspects } from './suspects.js';
import { clip, fold } from './text.js';
import { compile } from './wording.js';
/** @import { Box } from './dom.js' */
/** @import { Control, Line } from './lines.js' */
/** @import { Described } from './refs.js' */
/** @import { Matcher } from './wording.js' */

/** @typedef {{parts: (string | Described)[], near?: boolean, frame?: {id: string, band: Box}}} WireLine */

const MAX_VIEW_LINES = 1200;
const MAX_MATCHES = 20;

/** @type {(line: Line) => WireLine} */
function withRefs({ parts, near, frame }) {
  return {
    near, frame,
    parts: parts.map((part, i) => {
      // A tag with a button in it has its whole text for a name.
      if (typeof part === 'string') return fold(part) === /** @type {Control | undefined} */ (parts[i - 1])?.name ? '' : fold(part);
      const described = describe(part.el, part.role, part.name);
      if (part.note) described.states = [part.note];
      return described;
    }),
  };
}

/** @type {(line: Line) => string} */
export function plainText({ parts }) {
  return fold(parts.map(part => {
    if (typeof part === 'string') return part;
    if (part.name !== undefined && !givenName(part.el)) return ' '; // Its content follows anyway.
    const value = isPassword(part.el) ? '' : valueOf(part.el) || tickOf(part.el);
    return ` ${part.name ?? nameOf(part.el, part.role)}${value && ': ' + value} `;
  }).join(''));
}

/** @returns {Element | undefined} A layer that keeps the pointer from the whole page. */
export function findBlocker() {
  const screen = viewport();
  const layers = latestScan().fixed.filter(el => el.isConnected && isShown(el));
  const modals = layers.filter(el => el.matches(':modal'));
  if (modals.length) return modals.findLast(el => within(focusedElement(), el)) ?? modals.at(-1);
  const sheets = layers.filter(el => areaOf(intersect(el.getBoundingClientRect(), screen)) > areaOf(screen) * 0.9);
  if (!sheets.length) return undefined;
  return stackAt(2, innerHeight / 2).concat(stackAt(innerWidth / 2, innerHeight / 2)).find(el => sheets.includes(el));
}

/** @type {(x: number, y: number, root?: Document | ShadowRoot) => Element[]} Everything under a point, topmost first. */
function stackAt(x, y, root = document) {
  return root.elementsFromPoint(x, y).filter(el => el.getRootNode() === root).flatMap(el => {
    const shadow = shadowOf(el);
    return shadow ? [...stackAt(x, y, shadow), el] : el;
  });
}

/** @type {(el: Element, blocker: Element) => boolean} */
export function isBehind(el, blocker) {
  if (within(el, blocker)) return false;
  if (blocker.matches(':modal')) return true;
  // Content that is scrolled out of a dialog shares the dialog's place in front.
  let layer = closest(el, each => latestScan().fixed.includes(each)) ?? el;
  // A menu may share one layer with its backdrop, and then the middle of that says nothing about it.
  if (within(blocker, layer) && !within(blocker, el)) {
    layer = closest(el, each => within(blocker, parentOf(each) ?? each)) ?? el;
    if (areaOf(layer.getBoundingClientRect()) === 0) layer = el;
  }
  const box = intersect(layer.getBoundingClientRect(), viewport());
  if (areaOf(box) === 0) return true;
  const top = stackAt((box.left + box.right) / 2, (box.top + box.bottom) / 2).find(each => each === blocker || (each !== layer || !within(blocker, layer)) && within(each, layer) && !within(each, blocker));
  return top === undefined || top === blocker;
}

/** @param {Box | null} band In this frame's own coordinates; null for the top frame. */
export function view(band) {
  const writer = new LineWriter(band ?? { left: -PANE_MARGIN, top: -PANE_MARGIN, right: innerWidth + 400, bottom: innerHeight + 400 });
  const all = writer.write().slice(0, MAX_VIEW_LINES);
  const blocker = findBlocker();
  const front = blocker ? all.filter(line => !isBehind(line.owner, blocker)) : all;
  // An empty layer, such as a spinner's veil, leaves nothing better to show than what it covers.
  const lines = front.length ? front : all;
  const scroller = pageScroller();
  return {
    lines: [...lines.filter(line => line.dialog), ...lines.filter(line => !line.dialog)].map(withRefs),
    covered: front.length < all.length,
    more: scroller && lines.length === all.length ? hiddenExtent(scroller, band ? 8 : PANE_MARGIN, band ? 8 : 400) : '',
    suspects: keepSuspects(writer.suspects),
  };
}

/**
 * Lines that hold the text, or failing that, all of its words.
 * @param {Matcher} asked
 */
export function find(asked) {
  const lines = new LineWriter(EVERYWHERE).write();
  const wanted = fold(asked.text).toLowerCase();
  const texts = lines.map(line => (line.frame ? '' : plainText(line).toLowerCase()));
  const bare = texts.map(each => each.replaceAll(' | ', ' '));
  const whole = compile(asked);
  /** @type {(test: (line: string) => boolean) => number[]} */
  const where = test => bare.flatMap((each, i) => (each && (test(each) || test(texts[i])) ? i : []));
  let matches = [...new Set([...where(each => whole.test(each)), ...where(each => each.includes(wanted))])];
  if (!matches.length) matches = where(each => wanted.split(' ').every(word => each.includes(word)));
  return {
    total: matches.length,
    lines: matches.slice(0, MAX_MATCHES).map(i => withRefs(aroundMatch(withItsCard(lines, i), wanted))),
    frames: lines.flatMap(line => line.frame?.id ?? []),
  };
}

/** @type {(lines: Line[], i: number) => Line} A card's title, price and button are separate lines but one result. */
function withItsCard(lines, i) {
  const card = rowOf(lines[i].owner);
  let [from, to] = [i, i + 1];
  if (card) {
    while (from > 0 && i - from < 6 && within(lines[from - 1].owner, card)) from--;
    while (to < lines.length && to - i < 6 && within(lines[to].owner, card)) to++;
  }
  if (to - from > 5) [from, to] = [i, i + 1];
  // A heading or a term says little without what follows it.
  if (to - from === 1 && lines[to] && lines[i].owner.closest('dt,h1,h2,h3,h4,h5,h6')) to++;
  return { ...lines[i], parts: lines.slice(from, to).filter(line => !line.frame).flatMap((line, n) => (n ? ['|', ...line.parts] : line.parts)) };
}

/** @type {(line: Line, wanted: string) => Line} */
function aroundMatch(line, wanted) {
  const parts = line.parts.map(part => {
    if (typeof part !== 'string' || part.length < 500) return part;
    const text = fold(part);
    const from = Math.max(0, text.toLowerCase().indexOf(wanted) - 200);
    return (from ? '…' : '') + clip(text.slice(from), 500);
  });
  const match = parts.findIndex(part => plainText({ ...line, parts: [part] }).toLowerCase().includes(wanted));
  return { ...line, parts: parts.slice(Math.max(0, match - 12), Math.max(0, match) + 24) };
}

/** @returns {WireLine[]} */
export function read() {
  return new LineWriter(EVERYWHERE).write().map(line => ({ parts: [plainText(line)], frame: line.frame }));
}
