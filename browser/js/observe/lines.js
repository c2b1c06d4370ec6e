// Turns the page into lines of text and controls, in reading order.

import { EVERYWHERE, PANE_MARGIN, textInBand } from './bands.js';
import { paneFor } from './controls.js';
import { hasChildren } from './dom.js';
import { frameIdOf, holdsFrame } from './frames.js';
import { standsApart } from './gaps.js';
import { generatedText } from './generated.js';
import { declaredRole, isEditor, isField } from './kinds.js';
import { givenName, hintedName } from './names.js';
import { pageScroller } from './panes.js';
import { boxOf, styleOf } from './pass.js';
import { fallbackLines, pictureText } from './pictures.js';
import { assembleRows, isCellOf, keepsColumn, newCell, newRow, sortOrderOf } from './rows.js';
import { isStyledAs } from './sheets.js';
import { mayHideShadow } from './suspects.js';
import { asIndent } from './text.js';
import { ROW_HEIGHT, Walker } from './walk.js';
/** @import { Box } from './dom.js' */
/** @import { Row } from './rows.js' */
/** @import { Control, Scope } from './walk.js' */
/** @import { Style } from './pass.js' */

/**
 * @typedef {object} Line
 * @property {(string | Control)[]} parts
 * @property {Element} owner An element whose place on the screen is the line's.
 * @property {Element | null} dialog
 * @property {boolean} near Whether it lies in the margin and not on the screen.
 * @property {boolean} [remark] Whether the words are ours and not the page's.
 * @property {{id: string, band: Box}} [frame]
 */

const MAX_FALLBACK_LINES = 40;

export class LineWriter extends Walker {
  /** @param {Box} band */
  constructor(band) {
    super(band);
    /** @type {Line[]} */
    this.lines = [];
    /** @type {Line | null} */
    this.line = null;
    /** What goes before the next content, if any follows on this line. */
    this.separator = '';
    this.prefix = '';
    /** @type {string | null} The blanks that a block has begun with. Null once it has more than that. */
    this.indent = '';
    /** @type {Text | null} */
    this.lastText = null;
    this.added = 0;
    /** @type {Row[]} */
    this.rows = [];
    /** @type {{el: Element, lines: Line[]}[]} What scrolls, with its content. Only kept for the whole page. */
    this.panes = [];
    /** @type {Element[]} Elements that may hold a closed shadow root written in markup. */
    this.suspects = [];
  }

  /** @type {(root?: Element) => Line[]} */
  write(root) {
    this.walk(root);
    assembleRows(this.rows);
    return this.lines.filter(line => line.frame || line.parts.length > 1 || /[^\s|]/.test(/** @type {string} */ (line.parts[0])));
  }

  /** @type {(owner: Element, scope: Scope) => Line} */
  newLine(owner, scope) {
    const box = this.whole ? null : boxOf(owner);
    const line = { parts: [''], owner, dialog: scope.dialog, near: !!box && (box.bottom < 0 || box.top > innerHeight) };
    this.lines.push(line);
    return line;
  }

  /** @type {(part: string | Control, owner: Element, scope: Scope) => void} */
  add(part, owner, scope) {
    const blank = typeof part === 'string' && !part.trim();
    if (blank && (!this.line || this.separator)) return;
    if (!this.line) {
      this.line = this.newLine(owner, scope);
      this.separator = this.prefix;
    }
    const { parts } = this.line;
    parts[parts.length - 1] += this.separator + (blank ? '' : asIndent(this.indent ?? ''));
    this.separator = this.prefix = '';
    this.lastText = null;
    if (typeof part === 'string') parts[parts.length - 1] += part;
    else parts.push(part, '');
    if (blank) return;
    this.indent = null;
    this.added++;
  }

  /** @type {(words: string, owner: Element, scope: Scope) => void} */
  remark(words, owner, scope) {
    if (scope.joined) return this.add(` (${words}) `, owner, scope);
    Object.assign(this.newLine(owner, scope), { parts: [`(${words})`], remark: true });
    this.line = null;
  }

  /** @param {Scope} scope */
  endBlock(scope) {
    if (scope.joined) this.separator ||= ' ';
    else this.line = null;
    if (!scope.joined || this.indent !== null) this.indent = '';
  }

  /** @type {(node: Text, owner: Element, scope: Scope) => void} */
  text(node, owner, scope) {
    if (!scope.legible || scope.quiet) return;
    const blank = !node.data.trim();
    // Editors indent with spaces that do not break.
    const indents = scope.preformatted || (this.indent !== null && node.data.startsWith('\u00a0\u00a0'));
    if (blank && !indents) return this.add(' ', owner, scope);
    if (standsApart(this.lastText, node)) this.separator ||= ' ';
    const text = scope.partial && !this.whole && !blank ? textInBand(node, scope.band) : node.data;
    (scope.preformatted ? text.split('\n') : [text]).forEach((piece, i) => {
      if (i) this.endBlock(scope);
      const blanks = indents && this.indent !== null ? /^[ \t\u00a0]*/.exec(piece)?.[0] ?? '' : '';
      if (blanks) this.indent += blanks;
      this.add(piece.slice(blanks.length), owner, scope);
    });
    this.lastText = node;
  }

  /** @type {(el: Element, style: Style, box: DOMRect, scope: Scope, inner: Scope) => void} */
  element(el, style, box, scope, inner) {
    if (this.isRow(el, style, box, scope)) this.row(el, style, box, scope, inner);
    else if (scope.row && isCellOf(el, style.display, scope.row)) this.cell(el, style, box, scope, inner);
    else this.block(el, style, box, scope, inner);
  }

  /** @type {(el: Element, scope: Scope) => boolean} A view says that there is more, and a reading has it. */
  wantsCutOff(el, scope) {
    // The cells of a row are cut off by the edge of the grid, and nobody takes them for hidden.
    if (scope.row || !scope.cut) return this.whole;
    if (!el.textContent?.trim()) return false;
    if (!scope.cut.told) this.remark(this.whole ? 'some of what follows is cut off on the screen' : 'more is cut off here: use read', el.parentElement ?? el, scope);
    scope.cut.told = true;
    return this.whole;
  }

  /** @type {(el: Element, style: Style, box: DOMRect, scope: Scope) => boolean} A tall row with no headings only lays the page out. */
  isRow(el, style, box, scope) {
    if (scope.joined || /^(presentation|none)$/.test(declaredRole(el)) && el.querySelector('tr') || (style.display !== 'table-row' && declaredRole(el) !== 'row')) return false;
    return box.height <= ROW_HEIGHT * 2 || (el.closest('table')?.querySelector('th') && !el.querySelector('table,h1,h2,h3')) === true;
  }

  /** @type {(el: Element, style: Style, box: DOMRect, scope: Scope, inner: Scope) => void} */
  row(el, style, box, scope, inner) {
    this.line = this.newLine(el, scope);
    this.separator = '';
    const row = newRow(el, this.line);
    this.rows.push(row);
    this.content(el, style, box, scope, Object.assign(inner, { row, joined: true, lane: null }));
    this.endBlock(scope);
  }

  /** @type {(el: Element, style: Style, box: DOMRect, scope: Scope, inner: Scope) => void} */
  cell(el, style, box, scope, inner) {
    const row = /** @type {Row} */ (scope.row);
    this.line = { ...row.line, parts: [''] };
    [this.separator, this.indent] = ['', ''];
    row.cells.push(newCell(el, box, styleOf(row.el).direction === 'rtl', this.line));
    this.content(el, style, box, scope, Object.assign(inner, { row: null }));
    this.line = row.line;
  }

  /** @type {(el: Element, style: Style, box: DOMRect, scope: Scope, inner: Scope) => void} */
  block(el, style, box, scope, inner) {
    const { display } = style;
    const block = !/^(inline|contents|ruby|math)/.test(display) && !(style.float !== 'none' && box.height <= 40);
    const apart = display !== 'inline' && display !== 'contents';
    const lane = !scope.joined && box.height <= ROW_HEIGHT && box.width + box.height > 0 && style.position !== 'absolute' && scope.lane && !el.querySelector('tr,[role=row]') ? scope.lane : null;
    if (lane && box.height) this.beginLaneCell(box, lane, inner);
    else if (block && !lane) this.endBlock(scope);
    else if (apart) this.separator ||= ' ';
    // The first day of a month is placed in its column with nothing before it.
    const skipped = lane && !this.line && hasChildren(el.parentElement, 7) ? Number(style.gridColumnStart) - 1 : 0;
    for (let i = 0; i < Math.min(skipped, 12); i++) this.skipColumn(el, scope);
    if (/^h[1-6]$/.test(el.localName) && !this.line) this.prefix = '#'.repeat(Number(el.localName[1])) + ' ';
    // An editor's line numbers would else take a line each.
    if (el.ariaHidden === 'true' && el.nextElementSibling && isEditor(el.nextElementSibling)) inner.joined = true;
    const added = this.added;
    this.content(el, style, box, scope, inner);
    this.prefix = '';
    if (lane && added === this.added) this.emptyLaneCell(el, box, scope);
    if (block && !lane) this.endBlock(scope);
    else if (apart) this.separator ||= ' ';
  }

  /** @type {(box: DOMRect, lane: {bottom: number}, inner: Scope) => void} */
  beginLaneCell(box, lane, inner) {
    if (box.top >= lane.bottom - 2) this.line = null;
    lane.bottom = box.bottom;
    inner.joined = true;
    [this.separator, this.indent] = [' | ', ''];
  }

  /** @type {(el: Element, box: DOMRect, scope: Scope) => void} It keeps its place, so that the columns still line up. */
  emptyLaneCell(el, box, scope) {
    if (!scope.quiet && el.nextElementSibling && keepsColumn(el, box)) this.skipColumn(el, scope);
  }

  /** @type {(el: Element, scope: Scope) => void} */
  skipColumn(el, scope) {
    if (this.line) this.line.parts[this.line.parts.length - 1] += ' |';
    else this.line = this.newLine(el, scope);
  }

  /** @type {(el: Element, style: Style, box: DOMRect, scope: Scope, inner: Scope) => void} */
  content(el, style, box, scope, inner) {
    const from = this.lines.length;
    if (!(style.visibility === 'visible' && this.present(el, style, box, scope, inner))) this.children(el, style, inner);
    const order = (scope.row || el.hasAttribute('aria-sort')) && sortOrderOf(el);
    if (order) this.add(` (sorted ${order}) `, el, inner);
    if (!this.whole || (style.overflowY === 'visible' && el !== pageScroller() && !this.codeEditors.has(el))) return;
    if (el.scrollHeight > el.clientHeight + 8 || this.codeEditors.has(el)) this.panes.push({ el, lines: this.lines.slice(from) });
  }

  /** @type {(el: Element, style: Style, inner: Scope) => void} */
  children(el, style, inner) {
    if (style.contentVisibility === 'hidden') return;
    const speaks = inner.legible && !inner.quiet;
    const struck = speaks && style.textDecorationLine === 'line-through' && el.textContent?.trim();
    const writes = speaks && isStyledAs(el, 'writes', document);
    if (struck) this.add('~~', el, inner);
    if (writes) this.add(generatedText(el, '::before') + ' ', el, inner);
    for (const child of this.childrenToVisit(el, style, inner)) {
      if (child instanceof Text) this.text(child, el, inner);
      else if (child instanceof Element) this.visit(child, inner);
    }
    if (writes) this.add(' ' + generatedText(el, '::after'), el, inner);
    if (struck && this.line) this.add('~~', el, inner);
  }

  /**
   * Writes what the element is, if it is more than a container.
   * @type {(el: Element, style: Style, box: DOMRect, scope: Scope, inner: Scope) => boolean}
   * @returns Whether that covers its content too.
   */
  present(el, style, box, scope, inner) {
    if (el instanceof HTMLIFrameElement || el.localName === 'frame' || holdsFrame(el)) return this.frame(el, box, inner);
    if (mayHideShadow(el, style, box)) this.suspects.push(el);
    const found = inner.inert ? null : this.controlAt(el, style, box, scope, inner);
    if (found) {
      this.add(found.control, el, inner);
      if (found.whole) return true;
      if (found.control.spread) this.endBlock(Object.assign(inner, { joined: !!scope.row }));
    }
    const pane = inner.inert || this.whole ? null : paneFor(el, style);
    if (pane) {
      this.endBlock(inner);
      this.add(pane, el, inner);
      this.endBlock(inner);
    }
    const picture = pictureText(el);
    if (picture && !inner.quiet) this.add(` (${picture}) `, el, inner);
    if (el.localName === 'canvas') this.fallback(el, inner);
    return isField(el) || /^(img|canvas|video|audio|progress|meter|object)$/.test(el.localName);
  }

  /** @type {(canvas: Element, scope: Scope) => void} */
  fallback(canvas, scope) {
    const lines = fallbackLines(canvas);
    if (!lines.length) return;
    this.remark('what the canvas offers to screen readers, which may be only a part:', canvas, scope);
    for (const text of lines.slice(0, this.whole ? undefined : MAX_FALLBACK_LINES)) {
      this.add(text, canvas, scope);
      this.endBlock(scope);
    }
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
