// Turns the page into lines of text and controls, in reading order.

import { controlFor, namesItsField, paneFor } from './controls.js';
import { closest, eachChild, FAR, intersect, MAX_DEPTH, MAX_ELEMENTS, NEVER_DRAWN } from './dom.js';
import { frameIdOf, holdsFrame } from './frames.js';
import { declaredRole, isField } from './kinds.js';
import { latestScan } from './lastscan.js';
import { givenName, hintedName } from './names.js';
import { findHoverTriggers } from './roles.js';
import { valueOf } from './states.js';
import { mayHideShadow } from './suspects.js';
import { clip, fold } from './text.js';
import { backdropOf, isConcealed, isLegible } from './visibility.js';
/** @import { Box } from './dom.js' */
/** @import { State } from './states.js' */

/** @typedef {{el: Element, role: string, name?: string, note?: State}} Control */
/**
 * @typedef {object} Line
 * @property {(string | Control)[]} parts
 * @property {Element} owner An element whose place on the screen is the line's.
 * @property {Element | null} dialog
 * @property {boolean} near Whether it lies in the margin and not on the screen.
 * @property {{id: string, band: Box}} [frame]
 */
/**
 * What an element inherits on the way down.
 * @typedef {object} Scope
 * @property {Box} band The part of the screen that is wanted, as clipped by ancestors.
 * @property {Box} outer The band at the nearest positioned ancestor, which absolute children escape to.
 * @property {string} backdrop
 * @property {string} cursor
 * @property {boolean} legible
 * @property {boolean} preformatted
 * @property {boolean} partial Whether the parent reaches beyond the band.
 * @property {boolean} joined Whether blocks stay on the current line, as in a table row.
 * @property {boolean} quiet Whether text is already given as a control's name.
 * @property {boolean} inert
 * @property {boolean} delegated Whether the parent listens for clicks on behalf of its children.
 * @property {{bottom: number} | null} lane In a flex or grid parent: where the current row of children ends.
 * @property {Element | null} dialog
 * @property {number} depth
 */

/** @type {Box} */
export const EVERYWHERE = { left: -FAR, top: -FAR, right: FAR, bottom: FAR };
export const PANE_MARGIN = 100;
const ROW_HEIGHT = 120;

export class LineWriter {
  /** @param {Box} band */
  constructor(band) {
    this.band = band;
    this.whole = band.bottom >= FAR;
    /** @type {Line[]} */
    this.lines = [];
    /** @type {Line | null} */
    this.line = null;
    /** What goes before the next content, if any follows on this line. */
    this.separator = '';
    this.prefix = '';
    this.budget = MAX_ELEMENTS;
    /** @type {Element[]} Elements that may hold a closed shadow root written in markup. */
    this.suspects = [];
    /** @type {Set<Element>} Ancestors of fixed elements, which are on screen wherever those are. */
    this.anchors = new Set();
    for (const el of latestScan().fixed) closest(el, each => this.anchors.has(each) || !this.anchors.add(each));
  }

  /** @returns {Line[]} */
  write() {
    findHoverTriggers();
    const { band } = this;
    if (document.documentElement) {
      this.visit(document.documentElement, {
        band, outer: band, backdrop: 'rgb(255, 255, 255)', cursor: 'auto', legible: true, preformatted: false, partial: true,
        joined: false, quiet: false, inert: false, delegated: false, lane: null, dialog: null, depth: 0,
      });
    }
    return this.lines;
  }

  /** @type {(part: string | Control, owner: Element, scope: Scope) => void} */
  add(part, owner, scope) {
    if (!this.line) {
      if (typeof part === 'string' && !part.trim()) return;
      const box = this.whole ? null : owner.getBoundingClientRect();
      this.line = { parts: [''], owner, dialog: scope.dialog, near: !!box && (box.bottom < 0 || box.top > innerHeight) };
      this.lines.push(this.line);
      this.separator = this.prefix;
    }
    if (part === ' ' && this.separator) return;
    const { parts } = this.line;
    parts[parts.length - 1] += this.separator;
    this.separator = this.prefix = '';
    if (typeof part === 'string') parts[parts.length - 1] += part;
    else parts.push(part, '');
  }

  /** @param {Scope} scope */
  endBlock(scope) {
    if (scope.joined) this.separator ||= ' ';
    else this.line = null;
  }

  /** @type {(node: Text, owner: Element, scope: Scope) => void} */
  text(node, owner, scope) {
    if (!scope.legible || scope.quiet) return;
    if (!node.data.trim() && !scope.preformatted) return this.add(' ', owner, scope);
    const text = scope.partial && !this.whole ? textInBand(node, scope.band) : node.data;
    if (!scope.preformatted) return this.add(text, owner, scope);
    text.split('\n').forEach((piece, i) => {
      if (i) this.endBlock(scope);
      this.add(piece, owner, scope);
    });
  }

  /** @type {(el: Element, scope: Scope) => void} */
  visit(el, scope) {
    const tag = el.localName;
    if (NEVER_DRAWN.has(tag) || scope.depth > MAX_DEPTH || this.budget-- <= 0) return;
    if (tag === 'br') return this.endBlock(scope);
    const box = el.getBoundingClientRect();
    // Column headings are wanted wherever their table is.
    if (tag === 'thead') scope = { ...scope, band: { ...scope.band, top: -FAR } };
    if (isOutside(el, box, scope.outer) && tag !== 'thead' && isOutside(el, box, scope.band) && !this.anchors.has(el)) return;
    const style = getComputedStyle(el);
    const { display, position } = style;
    if (display === 'none' || isConcealed(el, style, box)) return;
    const band = position === 'fixed' ? this.band : position === 'absolute' ? scope.outer : scope.band;
    if (isOutside(el, box, band) && !this.anchors.has(el)) return;

    const inner = this.scopeOf(el, style, box, { ...scope, band });
    const block = !/^(inline|contents|ruby|math)/.test(display) && !(style.float !== 'none' && box.height <= 40);
    const cell = display === 'table-cell' || (scope.lane !== null && box.height > 0 && box.height <= ROW_HEIGHT && position !== 'absolute');
    const inRow = cell && (scope.lane ? !scope.joined : scope.joined);
    if (inRow) this.beginCell(box, scope, inner);
    else if (block) this.endBlock(scope);
    else if (display !== 'inline' && display !== 'contents') this.separator ||= ' ';
    if (/^h[1-6]$/.test(tag) && !this.line) this.prefix = '#'.repeat(Number(tag[1])) + ' ';

    if (!(style.visibility === 'visible' && this.present(el, style, box, scope, inner))) this.children(el, style, inner);
    this.prefix = '';
    if (block && !inRow) this.endBlock(scope);
    else if (display !== 'inline' && display !== 'contents') this.separator ||= ' ';
  }

  /** @type {(box: DOMRect, scope: Scope, inner: Scope) => void} */
  beginCell(box, scope, inner) {
    if (scope.lane) {
      if (box.top >= scope.lane.bottom - 2) this.line = null;
      scope.lane.bottom = box.bottom;
      inner.joined = true;
      this.separator = ' | ';
    } else if (this.line) {
      // An empty cell keeps its place, so that the columns still line up.
      if (this.separator === ' | ') this.line.parts[this.line.parts.length - 1] += ' |';
      this.separator = ' | ';
    }
  }

  /** @type {(el: Element, style: CSSStyleDeclaration, box: DOMRect, scope: Scope) => Scope} */
  scopeOf(el, style, box, scope) {
    const backdrop = backdropOf(style, scope.backdrop);
    const role = declaredRole(el);
    const band = el === document.documentElement || el === document.body ? scope.band : this.clipped(scope.band, style, box);
    const row = (style.display === 'table-row' || role === 'row') && box.height <= ROW_HEIGHT * 2;
    const lanes = role === 'row' || /flex|grid/.test(style.display);
    return {
      band, backdrop,
      outer: style.position === 'static' ? scope.outer : band,
      cursor: style.cursor,
      legible: isLegible(style, backdrop),
      preformatted: style.whiteSpaceCollapse !== 'collapse',
      partial: box.top < band.top || box.bottom > band.bottom || el.scrollHeight > box.height + 1,
      joined: scope.joined || (row && !lanes),
      quiet: scope.quiet || (el instanceof HTMLLabelElement && namesItsField(el)),
      inert: scope.inert || el.hasAttribute('inert'),
      delegated: scope.delegated && el.localName === 'tbody',
      lane: lanes && !/column/.test(style.flexDirection) ? { bottom: -FAR } : null,
      dialog: scope.dialog ?? (el.localName === 'dialog' || /dialog$/.test(role) ? el : null),
      depth: scope.depth + 1,
    };
  }

  /** @type {(band: Box, style: CSSStyleDeclaration, box: DOMRect) => Box} */
  clipped(band, style, box) {
    if (style.overflow === 'visible' || style.display === 'inline' || style.display === 'contents') return band;
    /** @type {(overflow: string) => number} */
    const reach = overflow => (/hidden|clip/.test(overflow) ? -1 : this.whole || overflow === 'visible' ? FAR : PANE_MARGIN);
    const x = reach(style.overflowX);
    const y = reach(style.overflowY);
    return intersect(band, { left: box.left - x, right: box.right + x, top: box.top - y, bottom: box.bottom + y });
  }

  /** @type {(el: Element, style: CSSStyleDeclaration, inner: Scope) => void} */
  children(el, style, inner) {
    if (style.contentVisibility === 'hidden') return;
    const struck = style.textDecorationLine === 'line-through' && inner.legible && !inner.quiet && el.textContent?.trim();
    if (struck) this.add('~~', el, inner);
    eachChild(el, child => {
      if (child instanceof Text) this.text(child, el, inner);
      else if (child instanceof Element) this.visit(child, inner);
    });
    if (struck && this.line) this.add('~~', el, inner);
  }

  /**
   * Writes what the element is, if it is more than a container.
   * @type {(el: Element, style: CSSStyleDeclaration, box: DOMRect, scope: Scope, inner: Scope) => boolean}
   * @returns Whether that covers its content too.
   */
  present(el, style, box, scope, inner) {
    if (el instanceof HTMLIFrameElement || el.localName === 'frame' || holdsFrame(el)) return this.frame(el, box, inner);
    if (mayHideShadow(el, style, box)) this.suspects.push(el);
    const control = inner.inert ? null : controlFor(el, style, box, scope, inner);
    if (control) {
      this.add(control.control, el, inner);
      if (control.whole) return true;
    }
    const pane = inner.inert || this.whole ? null : paneFor(el, style);
    if (pane) {
      this.line = null;
      this.add(pane, el, inner);
      this.line = null;
    }
    const picture = pictureText(el);
    if (picture && !inner.quiet) this.add(` (${picture}) `, el, inner);
    return isField(el) || /^(img|canvas|video|audio|progress|meter|object)$/.test(el.localName);
  }

  /** @type {(el: Element, box: DOMRect, scope: Scope) => true} */
  frame(el, box, scope) {
    const id = frameIdOf(el);
    if (!id || box.width < 4 || box.height < 4) return true;
    const scale = box.height / /** @type {HTMLElement} */ (el).offsetHeight;
    const top = Math.max(-PANE_MARGIN, (scope.band.top - box.top) / scale);
    const bottom = Math.min(el.clientHeight + PANE_MARGIN * 4, (scope.band.bottom - box.top) / scale);
    const band = this.whole ? EVERYWHERE : { left: 0, right: el.clientWidth + PANE_MARGIN * 4, top, bottom };
    this.lines.push({ parts: [givenName(el) || hintedName(el)], owner: el, dialog: scope.dialog, near: false, frame: { id, band } });
    this.line = null;
    return true;
  }
}

/** @type {(el: Element, box: DOMRect, band: Box) => boolean} Content may overflow down and to the right. */
function isOutside(el, box, band) {
  if (box.width === 0 && box.height === 0) return false;
  if (box.top > band.bottom || box.left > band.right) return true;
  const overflows = () => el.firstElementChild !== null && getComputedStyle(el).overflow === 'visible';
  if (box.bottom < band.top) return box.top + el.scrollHeight < band.top || !overflows();
  return box.right < band.left && (box.left + el.scrollWidth < band.left || !overflows());
}

/** @type {(node: Text, band: Box) => string} */
function textInBand(node, band) {
  const range = document.createRange();
  range.selectNodeContents(node);
  const box = range.getBoundingClientRect();
  if (box.bottom < band.top || box.top > band.bottom) return '';
  if (node.length < 500) return node.data;
  /** @type {(y: number) => number} The first character below `y`. */
  const offsetAt = y => {
    let [low, high] = [0, node.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      range.setStart(node, middle);
      range.setEnd(node, Math.min(node.length, middle + 40));
      if (range.getBoundingClientRect().top < y) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const [from, to] = [box.top < band.top ? offsetAt(band.top) : 0, box.bottom > band.bottom ? offsetAt(band.bottom) : node.length];
  return (from ? '…' : '') + node.data.slice(from, to) + (to < node.length ? '…' : '');
}

/** @type {(el: Element) => string} */
function pictureText(el) {
  if (el instanceof HTMLProgressElement) return el.position < 0 ? 'loading' : `progress ${Math.round(el.position * 100)}%`;
  if (el instanceof HTMLMeterElement) return `meter ${el.value} of ${el.max}`;
  const role = declaredRole(el);
  if (role === 'progressbar') return el.hasAttribute('aria-valuenow') ? `progress ${valueOf(el)}` : 'loading';
  if (el.localName === 'canvas') return fold('canvas ' + givenName(el));
  const name = el.localName === 'img' || role === 'img' ? givenName(el) || fold(el.getAttribute('alt')) : '';
  return name && 'image: ' + clip(name, 100);
}
