// Finds the lines that hold some text, also in rows that a list has not drawn.

import { EVERYWHERE } from '../observe/bands.js';
import { within } from '../observe/dom.js';
import { LineWriter } from '../observe/lines.js';
import { rowOf } from '../observe/names.js';
import { addressOf, partlyDrawnIn, plainText, undrawn } from '../observe/read.js';
import { nodeOf } from '../observe/refs.js';
import { clip, fold, unmarked } from '../observe/text.js';
import { withRefs } from '../observe/wire.js';
import { compile } from '../observe/wording.js';
import { Sweep } from './sweep.js';
/** @import { Line } from '../observe/lines.js' */
/** @import { PartlyDrawn } from '../observe/read.js' */
/** @import { WireLine } from '../observe/wire.js' */
/** @import { Matcher } from '../observe/wording.js' */

const MAX_MATCHES = 20;
/** How long lists are scrolled through, in milliseconds: while nothing has been found, and once something has. */
const [SEARCH_LIMIT, COUNT_LIMIT] = [10000, 2000];

/** @type {(lines: Line[], asked: Matcher, loosely: boolean) => number[]} Whole words come first. Loosely, a line needs only hold each word. */
function matchesIn(lines, asked, loosely) {
  const wanted = unmarked(asked.text).toLowerCase();
  const texts = lines.map(line => (line.frame || line.remark ? '' : unmarked(plainText(line)).replaceAll('~~', '').toLowerCase()));
  const whole = compile(asked);
  /** @type {(test: (line: string) => boolean) => number[]} */
  const where = test => texts.flatMap((each, i) => (each && test(each) ? i : []));
  const matches = [...new Set([...where(each => whole.test(each)), ...where(each => each.includes(wanted))])];
  if (matches.length || !loosely) return matches;
  const scattered = where(each => wanted.split(' ').every(word => each.includes(word)));
  // A highlight with some padding parts a word. Numbers that stand apart are not one number.
  const parted = scattered.length || /\d/.test(wanted) ? scattered : where(each => each.replaceAll(' ', '').includes(wanted.replaceAll(' ', '')));
  return parted.length ? parted : runningOn(texts, wanted);
}

/** @type {(texts: string[], wanted: string) => number[]} The line in which a phrase begins that runs on over the next ones. */
function runningOn(texts, wanted) {
  let before = texts.filter(Boolean).join(' ').indexOf(wanted);
  return before < 0 ? [] : [texts.findIndex(each => each && (before -= each.length + 1) < 0)];
}

/**
 * Scrolls through the lists. One that holds a match is left at its first, unless one was in sight already.
 * @type {(lists: PartlyDrawn[], asked: Matcher, found: boolean) => Promise<{lines: Map<string, Line & {text: string}>, complete: boolean, moved: boolean}>}
 */
async function searchLists(lists, asked, found) {
  const began = performance.now();
  /** @type {Map<string, Line & {text: string}>} Rows that read alike are told apart by their places. */
  const matches = new Map();
  let [complete, moved] = [true, false];
  for (const list of lists) {
    const sweep = new Sweep(list);
    const inSight = matchesIn(list.lines, asked, false).length > 0;
    let place = inSight ? sweep.origin : NaN;
    const ended = await sweep.run(lines => {
      for (const i of matchesIn(lines, asked, false)) {
        const text = plainText(lines[i]);
        matches.set(text + sweep.placeOf(lines[i]), { ...lines[i], text, parts: [plainText(aroundMatch(lines[i], asked))] });
        if (Number.isNaN(place)) place = sweep.position;
      }
      return matches.size > MAX_MATCHES;
    }, () => began + (found || matches.size ? COUNT_LIMIT : SEARCH_LIMIT));
    complete &&= ended;
    moved ||= !inSight && !Number.isNaN(place);
    await sweep.moveTo(Number.isNaN(place) ? sweep.origin : place);
  }
  return { lines: matches, complete, moved };
}

/**
 * @param {Matcher} asked
 * @param {<T>(work: () => Promise<T>) => Promise<T>} asAction Scrolling changes the page, and that is not the page's own doing.
 */
export async function find(asked, asAction) {
  const writer = new LineWriter(EVERYWHERE);
  let lines = writer.write();
  const lists = partlyDrawnIn(writer);
  const swept = lists.length ? await asAction(() => searchLists(lists, asked, matchesIn(lines, asked, false).length > 0)) : null;
  if (swept) lines = new LineWriter(EVERYWHERE).write();
  const matches = matchesIn(lines, asked, !swept?.lines.size);
  const drawn = Map.groupBy(swept ? matches : [], i => plainText(lines[i]));
  const others = [...swept?.lines.values() ?? []].filter(({ text }) => drawn.get(text)?.pop() === undefined);
  const shown = matches.slice(0, MAX_MATCHES).map(i => aroundMatch(withItsCard(lines, i), asked));
  return {
    total: matches.length + others.length,
    lines: withRefs([...shown, ...others].slice(0, MAX_MATCHES), false).map(withAddresses),
    frames: lines.flatMap(line => line.frame?.id ?? []),
    doubts: { swept: !!swept, moved: !!swept?.moved, unfinished: swept?.complete === false, outOfSight: others.length > 0, ...undrawn() },
  };
}

/** @type {(line: WireLine) => WireLine} */
function withAddresses(line) {
  const links = line.parts.filter(part => typeof part !== 'string').filter(part => part.role === 'link');
  // A menu bar's worth of addresses would crowd out the other matches.
  for (const link of links.length <= 2 ? links : []) {
    const address = addressOf(/** @type {Element} */ (nodeOf(link.ref)));
    if (address) link.states.push(['href', address.startsWith(location.origin + '/') ? address.slice(location.origin.length) : address]);
  }
  return line;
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

/** @type {(line: Line, asked: Matcher) => Line} */
function aroundMatch(line, asked) {
  const wanted = fold(asked.text).toLowerCase();
  const parts = line.parts.map(part => {
    if (typeof part !== 'string' || part.length < 500) return part;
    const text = fold(part);
    const from = Math.max(0, text.toLowerCase().indexOf(wanted) - 200);
    return (from ? '…' : '') + clip(text.slice(from), 500);
  });
  const match = parts.findIndex(part => plainText({ ...line, parts: [part] }).toLowerCase().includes(wanted));
  return { ...line, parts: parts.slice(Math.max(0, match - 12), Math.max(0, match) + 24) };
}
