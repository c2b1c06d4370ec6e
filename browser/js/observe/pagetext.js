// The whole frame as one text, with the way back from any stretch of it to the elements that draw it.

import { EVERYWHERE } from './bands.js';
import { areaOf, closest, eachChild, within } from './dom.js';
import { frameIdOf, holdsFrame } from './frames.js';
import { standsApart } from './gaps.js';
import { declaredRole, isField } from './kinds.js';
import { contentName, NAME_LENGTH } from './names.js';
import { isPassword, valueOf } from './states.js';
import { fold } from './text.js';
import { ROW_HEIGHT, Walker } from './walk.js';
import { EXACT } from './wording.js';
/** @import { Control, Scope } from './walk.js' */
/** @import { Wording } from './wording.js' */
/** @import { Style } from './pass.js' */

/** @typedef {{from: number, node: Node, owner: Element}} Piece */
/** @typedef {{el: Element, node: Node, exact: boolean, wraps: boolean}} Hit The smallest element around some text, and the node where it begins. */

export class PageText extends Walker {
  constructor() {
    super(EVERYWHERE);
    /** What a person can read. What was typed into a field is not part of it. */
    this.words = '';
    this.separator = '';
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
    this.words += this.separator;
    this.pieces.push({ from: this.words.length, node, owner });
    this.words += folded;
    this.separator = /\s$/.test(text) ? ' ' : '';
  }

  /** @type {(node: Text, owner: Element, scope: Scope) => void} */
  text(node, owner, scope) {
    if (!scope.legible) return;
    if (!this.separator && standsApart(this.lastText, node)) this.separator = ' ';
    this.put(node.data, node, owner);
    this.lastText = node;
  }

  /** @param {Scope} scope */
  endBlock(scope) {
    this.separator = scope.joined ? this.separator || ' ' : '\n';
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
      else if (display !== 'inline' && display !== 'contents') this.separator ||= ' ';
    };
    separate();
    if (!(style.visibility === 'visible' && this.present(el, style, box, scope, inner))) this.children(el, style, inner);
    separate();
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

  /** @type {(wanted: Wording) => Hit[]} */
  search(wanted) {
    return [...this.words.matchAll(wanted.everywhere)].flatMap(match => {
      if (!match[0]) return [];
      const { node, owner } = this.pieces[this.pieceAt(match.index)];
      const el = closest(owner, each => (this.spans.get(each)?.to ?? 0) >= match.index + match[0].length) ?? owner;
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
    const others = [...row.querySelectorAll('input,img')].slice(0, 10).filter(el => el !== except && this.elements.has(el)).map(captionOf);
    return [...texts, ...others].filter(text => text && text.length <= NAME_LENGTH);
  }
}

/** @type {(el: Element) => string} What stands for text in a field or a picture. */
export const captionOf = el => fold(el instanceof HTMLInputElement ? (isPassword(el) ? '' : valueOf(el)) : el.getAttribute('alt'));

export function wholeText() {
  const pageText = new PageText();
  return { url: location.href, title: fold(document.title), text: pageText.words, frames: pageText.frames.map(el => frameIdOf(el)) };
}
