// The whole frame as one text, with the way back from any stretch of it to the elements that draw it.

import { EVERYWHERE } from './bands.js';
import { areaOf, closest, eachChild, within } from './dom.js';
import { frameIdOf, holdsFrame } from './frames.js';
import { standsApart, standsApartFromMark } from './gaps.js';
import { declaredRole, isField } from './kinds.js';
import { contentName, NAME_LENGTH } from './names.js';
import { isPassword, valueOf } from './states.js';
import { fold } from './text.js';
import { steady } from './volatile.js';
import { ROW_HEIGHT, Walker } from './walk.js';
import { EXACT } from './wording.js';
/** @import { Control, Scope } from './walk.js' */
/** @import { Wording } from './wording.js' */
/** @import { Style } from './pass.js' */

/** @typedef {{from: number, node: Node, owner: Element, parted: boolean}} Piece It is parted if the layout sets it apart from the one before. */
/** @typedef {{el: Element, node: Node, exact: boolean, wraps: boolean}} Hit The smallest element around some text, and the node where it begins. */

const [NOTHING, GAP, END] = [0, 1, 2];
const MAX_RUN = 20;

export class PageText extends Walker {
  constructor() {
    super(EVERYWHERE);
    /** What a person can read. What was typed into a field is not part of it. */
    this.words = '';
    this.separator = '';
    /** What the layout has put between the last text and the next: nothing, a gap within the block, or its end. */
    this.parting = NOTHING;
    /** @type {{at: number, mark: string}[]} The separators that `blocks` has another character for. */
    this.marks = [];
    /** Where the latest block or cell with text ended. */
    this.lastBottom = Infinity;
    /** @type {string | null} */
    this.knownBlocks = null;
    /** @type {Text | null} */
    this.lastText = null;
    /** @type {Piece[]} */
    this.pieces = [];
    /** @type {Map<Element, {from: number, to: number}>} */
    this.spans = new Map();
    /** @type {Set<Element>} All that is drawn, in reading order. */
    this.elements = new Set();
    /** @type {Map<Element, Control & {whole: boolean}>} */
    this.controls = new Map();
    /** @type {Element[]} */
    this.frames = [];
    this.walk();
  }

  /** @type {(text: string, node: Node, owner: Element) => void} */
  put(text, node, owner) {
    const folded = fold(text).normalize();
    if (/^\s/.test(text)) this.separator ||= ' ';
    if (!folded) return;
    const mark = [this.separator, '\t', '\n'][this.parting];
    if (this.separator && mark !== this.separator) this.marks.push({ at: this.words.length, mark });
    this.words += this.separator;
    this.pieces.push({ from: this.words.length, node, owner, parted: this.parting !== NOTHING });
    [this.parting, this.lastBottom] = [NOTHING, Infinity];
    this.words += folded;
    this.separator = /\s$/.test(text) ? ' ' : '';
  }

  /** @type {(node: Text, owner: Element, scope: Scope) => void} */
  text(node, owner, scope) {
    if (!scope.legible) return;
    if (!this.separator && (standsApart(this.lastText, node) || standsApartFromMark(this.lastText, node))) this.leaveGap();
    this.put(node.data, node, owner);
    this.lastText = node;
  }

  /** @param {Scope} scope */
  endBlock(scope) {
    if (scope.joined) return this.leaveGap();
    [this.separator, this.parting] = ['\n', END];
  }

  leaveGap() {
    this.separator ||= ' ';
    this.parting = Math.max(this.parting, GAP);
  }

  /** @type {(el: Element, scope: Scope) => void} */
  visit(el, scope) {
    const before = this.parting;
    super.visit(el, scope);
    if (el.localName === 'br') this.parting = Math.max(before, GAP); // It ends a line, and not the block.
  }

  /** The same as `words`, with a tab at each gap, so that each line is a block. */
  get blocks() {
    return (this.knownBlocks ??= [{ at: -1, mark: '' }, ...this.marks].map(({ at, mark }, i) => mark + this.words.slice(at + 1, this.marks[i]?.at)).join(''));
  }

  /** @type {(el: Element, style: Style, box: DOMRect, scope: Scope, inner: Scope) => void} */
  element(el, style, box, scope, inner) {
    const { display } = style;
    if (declaredRole(el) === 'row') inner.lane = /column/.test(style.flexDirection) ? null : { bottom: 0 };
    else if (display === 'contents') inner.lane = null;
    else inner.joined ||= display === 'table-row' && box.height <= ROW_HEIGHT * 2;
    const cell = display === 'table-cell' || (scope.lane !== null && box.height > 0 && box.height <= ROW_HEIGHT && style.position !== 'absolute');
    const inRow = cell && (scope.lane ? !scope.joined : scope.joined);
    const block = !inRow && !/^(inline|contents|ruby|math)/.test(display) && !(style.float !== 'none' && box.height <= 40);
    const separate = () => {
      if (block) this.endBlock(scope);
      else if (display !== 'inline' && display !== 'contents') this.leaveGap();
    };
    const [stacks, from] = [box.height > 0 && !/^(inline|contents|ruby|math)/.test(display), this.words.length];
    separate();
    // The children of a grid are cells only while they stand side by side.
    if (stacks && box.top >= this.lastBottom - 1) this.parting = END;
    if (!(style.visibility === 'visible' && this.present(el, style, box, scope, inner))) this.children(el, style, inner);
    separate();
    if (stacks && this.words.length > from) this.lastBottom = box.bottom;
  }

  /** @type {(el: Element, style: Style, inner: Scope) => void} */
  children(el, style, inner) {
    if (style.contentVisibility === 'hidden') return;
    const from = this.words.length;
    eachChild(el, child => {
      if (child instanceof Text) this.text(child, el, inner);
      else if (child instanceof Element) this.visit(child, inner);
    });
    this.spans.set(el, { from, to: this.words.length });
    if (this.words.length > from && style.visibility === 'visible') this.elements.add(el);
  }

  /** @type {(el: Element, style: Style, box: DOMRect, scope: Scope, inner: Scope) => boolean} */
  present(el, style, box, scope, inner) {
    if (areaOf(box) > 0 || el.firstChild && style.display === 'contents') this.elements.add(el);
    if (holdsFrame(el)) return box.width < 4 || box.height < 4 || !!this.frames.push(el);
    const found = this.controlAt(el, style, box, scope, inner);
    if (found) {
      this.controls.set(found.control.el, { ...found.control, whole: found.whole });
      this.elements.add(found.control.el);
    }
    if (el instanceof HTMLInputElement && /^(button|submit|reset)$/.test(el.type)) {
      const from = this.words.length;
      this.put(contentName(el, 'button'), el, el);
      this.spans.set(el, { from, to: this.words.length });
    }
    return isField(el) || /^(iframe|canvas|video|audio|progress|meter|object)$/.test(el.localName);
  }

  /** @type {(el: Element) => string} */
  textOf(el) {
    const span = this.spans.get(el);
    return span ? this.words.slice(span.from, span.to).trim() : '';
  }

  /** @type {(el: Element) => string} */
  blocksOf(el) {
    const span = this.spans.get(el);
    return span ? this.blocks.slice(span.from, span.to).trim() : '';
  }

  /** @type {(i: number) => boolean} Whether a piece reads on from the one before it, as a surname does from a first name. */
  readsOn(i) {
    const [before, piece] = [this.pieces[i - 1], this.pieces[i]];
    if (!before || !piece || piece.parted) return false;
    const [a, b] = [before.owner, piece.owner];
    if (a.closest('a,button') !== b.closest('a,button')) return false;
    if ([a, b].some(el => el.closest('mark,b,strong,em,i,u'))) return true;
    const [x, y] = [getComputedStyle(a), getComputedStyle(b)];
    return x.color === y.color && x.fontSize === y.fontSize && !isBadge(a, b) && !isBadge(b, a);
  }

  /** @type {(first: number, last: number) => string} */
  textOfPieces(first, last) {
    return this.words.slice(this.pieces[first].from, this.pieces[last + 1]?.from).trim();
  }

  /** @type {(offset: number) => number} */
  pieceAt(offset) {
    let [low, high] = [0, this.pieces.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.pieces[middle].from <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** @type {(from: number, step: 1 | -1) => boolean} Whether further words read on from a piece, in one direction. */
  goesOn(from, step) {
    const end = this.endOfRun(from, step);
    return end !== from && /[\p{L}\p{N}]/u.test(this.textOfPieces(Math.min(from + step, end), Math.max(from + step, end)));
  }

  /** @type {(from: number, step: 1 | -1) => number} The furthest piece that reads on from one. */
  endOfRun(from, step) {
    let end = from;
    while (Math.abs(end - from) < MAX_RUN && this.readsOn(step > 0 ? end + 1 : end)) end += step;
    return end;
  }

  /** @type {(row: Element, except: Element) => string[]} What a row says, with the pieces joined that read on. */
  cellsIn(row, except) {
    const span = this.spans.get(row) ?? { from: 0, to: 0 };
    const cells = [];
    for (let first = this.pieceAt(span.from); this.pieces[first]?.from < span.to && cells.length < 30; first++) {
      const { from, owner } = this.pieces[first];
      const last = this.endOfRun(first, 1);
      if (from >= span.from && !within(owner, except) && !owner.closest('button')) cells.push(fold(this.textOfPieces(first, last)));
      first = last;
    }
    return [...cells, ...this.captionsIn(row, except)].filter(text => text && text.length <= NAME_LENGTH);
  }

  /** @type {(row: Element, except: Element) => string[]} */
  captionsIn(row, except) {
    return [...row.querySelectorAll('input,img')].slice(0, 10).filter(el => el !== except && this.elements.has(el)).map(captionOf);
  }

  /** @type {(wanted: Wording) => Hit[]} */
  search(wanted) {
    return [...(wanted.strict ? this.blocks : this.words).matchAll(wanted.everywhere)].flatMap(match => {
      if (!match[0]) return [];
      const [first, last] = [this.pieceAt(match.index), this.pieceAt(match.index + match[0].length - 1)];
      const { node, owner } = this.pieces[first];
      const el = closest(owner, each => (this.spans.get(each)?.to ?? 0) >= match.index + match[0].length) ?? owner;
      if (wanted.steady) {
        const cell = steady(el.parentElement ?? el, this.textOfPieces(this.endOfRun(first, -1), this.endOfRun(last, 1)));
        return wanted.grade(cell) >= EXACT ? { el, node, exact: true, wraps: false } : [];
      }
      if (wanted.whole) {
        const whole = wanted.grade(this.textOfPieces(first, last)) >= EXACT && !this.goesOn(first, -1) && !this.goesOn(last, 1);
        return whole ? { el, node, exact: true, wraps: false } : [];
      }
      const own = this.textOf(el);
      const exact = (own.length < match[0].length + 8 && wanted.grade(own) >= EXACT) || (node instanceof Text && wanted.grade(node.data) >= EXACT);
      return { el, node, exact, wraps: match[0].includes('\n') };
    });
  }

  /** @type {(row: Element, except: Element) => string[]} What a row says, piece by piece, and what its fields hold. */
  textsIn(row, except) {
    const span = this.spans.get(row) ?? { from: 0, to: 0 };
    const texts = [];
    for (let i = this.pieceAt(span.from); this.pieces[i]?.from < span.to && texts.length < 30; i++) {
      const { from, node, owner } = this.pieces[i];
      if (from >= span.from && node instanceof Text && !within(owner, except) && !owner.closest('button')) texts.push(fold(node.data));
    }
    return [...texts, ...this.captionsIn(row, except)].filter(text => text && text.length <= NAME_LENGTH);
  }
}

/** @type {(el: Element, other: Element) => boolean} A highlight has a background too, but no box. */
function isBadge(el, other) {
  const { backgroundColor, paddingLeft, borderRadius } = getComputedStyle(el);
  return !within(other, el) && backgroundColor !== 'rgba(0, 0, 0, 0)' && parseFloat(paddingLeft) + parseFloat(borderRadius) > 2;
}

/** @type {(el: Element) => string} What stands for text in a field or a picture. */
export const captionOf = el => fold(el instanceof HTMLInputElement ? (isPassword(el) ? '' : valueOf(el)) : el.getAttribute('alt'));

export function wholeText() {
  const pageText = new PageText();
  return { url: location.href, title: fold(document.title), text: pageText.words, blocks: pageText.blocks, frames: pageText.frames.map(el => frameIdOf(el)) };
}
