// Which of several like elements some text belongs to. Choosing none is better than choosing another row's.

import { closest, FAR, within } from './dom.js';
import { rowOf } from './names.js';
import { captionOf } from './pagetext.js';
import { surfaceOf } from './visibility.js';
import { EXACT } from './wording.js';
/** @import { Hit, PageText } from './pagetext.js' */
/** @import { Wording } from './wording.js' */

const ROWS = 'tr,li,article,[role=row],[role=listitem]';
const HEADINGS = 'h1,h2,h3,h4,h5,h6,[role=heading],legend,caption,summary,dt';
/** How an element and a text belong together, best first. */
const [SAME_ROW, SAME_LINE, UNDER_HEADING, CLOSE_BY] = [0, 1, 2, 3];
const CLOSE_PIXELS = 200;
const SMALL_BOX_TEXT = 400;
const MAX_ANCHORS = 100;

/** @type {(el: Element) => Element[]} `el` and what is around it, innermost first. */
function lineage(el) {
  /** @type {Element[]} */
  const all = [];
  closest(el, each => !all.push(each));
  return all;
}

/** @type {(node: Node) => DOMRect} */
function boxOf(node) {
  if (node instanceof Element) return surfaceOf(node).getBoundingClientRect();
  const range = document.createRange();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** @type {(pageText: PageText, el: Element) => Element | null} A table's row or a list's item, or else a card among its like. */
export function enclosingRow(pageText, el) {
  const row = closest(el, each => each.matches(ROWS));
  return row && pageText.textOf(row).length <= SMALL_BOX_TEXT ? row : rowOf(el);
}

/** @type {(pageText: PageText, el: Element) => string[]} */
export function neighboursOf(pageText, el) {
  const box = lineage(el).slice(1, 4).findLast(each => each !== document.body && pageText.spans.has(each) && pageText.textOf(each).length <= SMALL_BOX_TEXT);
  return box && !box.querySelector('label') ? pageText.textsIn(box, el) : [];
}

/** @type {(pageText: PageText, el: Element) => Element[]} The headings that `el` stands under, innermost first. */
export function headingsOver(pageText, el) {
  const headings = [];
  let level = FAR;
  for (const each of lineage(el)) {
    for (let before = each.previousElementSibling, budget = 200; before && budget-- > 0; before = before.previousElementSibling) {
      if (before.matches(ROWS) || (before.localName === each.localName && before.className === each.className && each.querySelector(HEADINGS))) continue;
      const heading = before.matches(HEADINGS) ? before : pageText.textOf(before).length < 120 ? before.querySelector(HEADINGS) : null;
      const own = Number(/^h(\d)$/.exec(heading?.localName ?? '')?.[1] ?? 7);
      if (heading && own < level && pageText.textOf(heading)) {
        headings.push(heading);
        level = own;
      }
    }
  }
  return headings;
}

/**
 * @type {(pageText: PageText, el: Element, anchor: Hit, around: Element[], box: DOMRect) => [tie: number, distance: number] | null}
 * `around` is the anchor's lineage, and `box` its place.
 */
function tieTo(pageText, el, anchor, around, box) {
  const own = lineage(el);
  const at = own.findIndex(each => around.includes(each));
  const [common, side, otherSide] = [own[at], own[at - 1], around[around.indexOf(own[at]) - 1]];
  if (side?.matches(ROWS) && otherSide?.matches(ROWS)) return null;
  const height = around.indexOf(common);
  const row = enclosingRow(pageText, el);
  const small = common !== document.body && pageText.textOf(common).length <= SMALL_BOX_TEXT;
  const twins = side && otherSide && side.localName === otherSide.localName && side.className === otherSide.className;
  const place = boxOf(el);
  const level = Math.min(place.bottom, box.bottom) - Math.max(place.top, box.top) > Math.min(place.height, box.height) / 2;
  if (row && within(common, row) && !(twins && side.childElementCount > 1 && otherSide.childElementCount > 1 && !level)) return [SAME_ROW, height];
  if (row && (side === row || twins)) return null;
  if (level && !row) return [small ? SAME_ROW : SAME_LINE, height];
  if (!row && small && !twins && anchor.exact && at <= 3 && height <= 3 && !anchor.el.closest(HEADINGS)) return [SAME_ROW, height + 0.5];
  if (headingsOver(pageText, el).some(heading => within(anchor.el, heading))) return [UNDER_HEADING, height];
  const gap = Math.hypot(Math.max(0, place.left - box.right, box.left - place.right), Math.max(0, place.top - box.bottom, box.top - place.bottom));
  return !row && gap <= CLOSE_PIXELS && (small || anchor.exact) ? [CLOSE_BY, Math.round(gap / 8)] : null;
}

/**
 * Keeps the candidates that belong best with some text. Each place that shows the text has its own.
 * @type {(pageText: PageText, candidates: Element[], wanted: Wording, options: {exact: boolean, rowOnly: boolean}) => Element[]}
 */
export function keepNear(pageText, candidates, wanted, { exact, rowOnly }) {
  const captions = [...pageText.elements].filter(el => (el.localName === 'input' || el.localName === 'img') && !candidates.includes(el))
    .map(el => ({ el, node: el, grade: wanted.grade(captionOf(el)) })).filter(({ grade }) => grade);
  const anchors = [...pageText.search(wanted), ...captions.map(({ el, grade }) => ({ el, node: el, exact: grade >= EXACT, wraps: false }))]
    .filter(anchor => anchor.exact || !exact).sort((a, b) => Number(b.exact) - Number(a.exact)).slice(0, MAX_ANCHORS);
  /** @type {Map<Element, number>} */
  const ranks = new Map();
  for (const anchor of anchors) {
    const [around, box] = [lineage(anchor.el), boxOf(anchor.node)];
    const ties = candidates.flatMap(el => {
      const tie = tieTo(pageText, el, anchor, around, box);
      // What is merely close to a heading may well end the section before it.
      const loose = exact && tie?.[0] === CLOSE_BY && anchor.el.closest(HEADINGS);
      return tie && !loose && (!rowOnly || tie[0] === SAME_ROW) ? { el, tie: tie[0], distance: tie[0] * 1000 + tie[1] } : [];
    });
    const least = ties.reduce((min, { distance }) => Math.min(min, distance), FAR);
    for (const { el, tie, distance } of ties) {
      if (distance === least) ranks.set(el, Math.min(ranks.get(el) ?? FAR, (tie === CLOSE_BY ? 10 : 0) + (anchor.exact ? 0 : 5) + tie));
    }
  }
  const best = [...ranks.values()].reduce((min, rank) => Math.min(min, rank), FAR);
  return candidates.filter(el => ranks.get(el) === best);
}
