// Walks what is drawn within a band. What to make of each element is left to a subclass.

import { bandWithin, cutExtent, isOutside } from './bands.js';
import { controlFor, holdsItems, namesItsField } from './controls.js';
import { closest, eachChild, FAR, intersect, MAX_DEPTH, MAX_ELEMENTS, NEVER_DRAWN, shadowOf } from './dom.js';
import { codeEditorsIn } from './editors.js';
import { declaredRole } from './kinds.js';
import { TEXTBOX } from '../model/facts.js';
import { elementsWith, latestScan } from '../model/lastscan.js';
import { childrenNear } from './longlists.js';
import { inScreenOrder, isSorted } from './order.js';
import { overflowOf } from './panes.js';
import { boxOf, styleOf } from './pass.js';
import { forgetRules } from './sheets.js';
import { backdropOf, isConcealed, isLegible } from './visibility.js';
/** @import { Box } from './dom.js' */
/** @import { Row } from './rows.js' */
/** @import { State } from './states.js' */
/** @import { Style } from './pass.js' */

/**
 * @typedef {object} Control
 * @property {Element} el
 * @property {string} role
 * @property {string} [name] Given if its content follows it, and is not its name.
 * @property {State} [note] Stands in for its states.
 * @property {boolean} [spread] Whether it is an editor whose text follows it, and is not its value.
 */
/**
 * What an element inherits on the way down.
 * @typedef {object} Scope
 * @property {Box} band The part of the screen that is wanted, as clipped by ancestors.
 * @property {Box} outer The band at the nearest positioned ancestor, which absolute children escape to.
 * @property {{band: Box, told: boolean} | null} cut The band as it would be, had an ancestor not cut its content off.
 * @property {string} backdrop
 * @property {string} cursor
 * @property {boolean} legible
 * @property {boolean} preformatted
 * @property {boolean} partial Whether the parent reaches beyond the band.
 * @property {boolean} joined Whether blocks stay on the current line, as in a table row.
 * @property {boolean} quiet Whether text is already given as a control's name.
 * @property {boolean} inert
 * @property {boolean} delegated Whether the parent listens for clicks on behalf of its children.
 * @property {boolean} heard Whether something around it listens for clicks, other than the whole app.
 * @property {{bottom: number} | null} lane In a flex or grid parent: where the current row of children ends.
 * @property {Row | null} row The table row whose cells are due.
 * @property {Element | null} dialog
 * @property {number} depth
 */

/** A flex or grid item that is no taller than this is read as a cell of its row. */
export const ROW_HEIGHT = 120;

export class Walker {
  /** @param {Box} band */
  constructor(band) {
    this.band = band;
    this.whole = band.bottom >= FAR;
    /** Whether the far parts of a long list are passed over without a look. */
    this.skips = !this.whole;
    this.budget = MAX_ELEMENTS;
    /** @type {Map<Element, Element>} The frame of each code editor, and its field. */
    this.codeEditors = new Map(codeEditorsIn(document, this.whole ? null : elementsWith(TEXTBOX)));
    /** @type {Set<Element>} Ancestors of fixed elements, which are on screen wherever those are. */
    this.anchors = new Set();
    for (const el of latestScan().fixed) closest(el, each => this.anchors.has(each) || !this.anchors.add(each));
  }

  /** @param {Element | null} root */
  walk(root = document.documentElement) {
    forgetRules();
    const { band } = this;
    if (!root) return;
    this.visit(root, {
      band, outer: band, cut: null, backdrop: root === document.documentElement ? 'rgb(255, 255, 255)' : '', cursor: 'auto', legible: true,
      preformatted: false, partial: true, joined: false, quiet: false, inert: false, delegated: false, heard: false, lane: null, row: null, dialog: null, depth: 0,
    });
  }

  /** @type {(el: Element, style: Style, box: DOMRect, scope: Scope, inner: Scope) => void} */
  element() {}

  /** @type {(scope: Scope) => void} */
  endBlock() {}

  /** @type {(el: Element, scope: Scope) => boolean} Whether to go on with content that an ancestor has no room for. */
  wantsCutOff() {
    return false;
  }

  /** @type {(el: Element, scope: Scope) => void} */
  visit(el, scope) {
    const tag = el.localName;
    if (NEVER_DRAWN.has(tag) || scope.depth > MAX_DEPTH || this.budget-- <= 0) return;
    if (tag === 'br') return this.endBlock(scope);
    const box = boxOf(el);
    // Column headings are wanted wherever their table is.
    if (tag === 'thead') scope = { ...scope, band: { ...scope.band, top: -FAR } };
    if (isOutside(el, box, scope.outer) && tag !== 'thead' && isOutside(el, box, scope.cut?.band ?? scope.band) && !this.anchors.has(el)) return;
    const style = styleOf(el);
    const { display, position } = style;
    if (display === 'none' || isConcealed(el, style, box)) return;
    let band = position === 'fixed' ? this.band : position === 'absolute' ? scope.outer : scope.band;
    if (isOutside(el, box, band) && !this.anchors.has(el)) {
      // What is placed outside on purpose, such as a closed drawer, has not been cut off.
      const placed = (/absolute|fixed/.test(position) || style.transform !== 'none') && !scope.row;
      if (!scope.cut || placed || isOutside(el, box, scope.cut.band) || !this.wantsCutOff(el, scope)) return;
      band = scope.cut.band;
    }
    this.element(el, style, box, scope, this.scopeOf(el, style, box, { ...scope, band }));
  }

  /** @type {(el: Element, style: Style, inner: Scope) => Node[]} */
  childrenToVisit(el, style, inner) {
    const count = el.childElementCount;
    const sorted = isSorted(el, style, count);
    const near = this.skips && !sorted && childrenNear(el, style, inner.band, this.anchors, count);
    if (near) return near;
    /** @type {Node[]} */
    const children = [];
    eachChild(el, child => void children.push(child));
    return sorted ? inScreenOrder(el, style, children) : children;
  }

  /** @type {(el: Element, style: Style, box: DOMRect, scope: Scope) => Scope} */
  scopeOf(el, style, box, scope) {
    const backdrop = backdropOf(style, scope.backdrop);
    const role = declaredRole(el);
    const clips = style.overflow !== 'visible' && el !== document.documentElement && el !== document.body && !/^(inline|contents)$/.test(style.display);
    const band = clips ? bandWithin(scope.band, overflowOf(el, style), box, this.whole) : scope.band;
    const extent = clips && !this.codeEditors.has(el) && cutExtent(el, box, style);
    const lanes = /flex|grid/.test(style.display) && !/column/.test(style.flexDirection);
    return {
      band, backdrop,
      outer: style.position === 'static' && style.transform === 'none' ? scope.outer : band,
      cut: extent ? { band: intersect(scope.cut?.band ?? scope.band, extent), told: false } : clips || style.position === 'fixed' ? null : scope.cut,
      cursor: style.cursor,
      legible: isLegible(style, backdrop),
      preformatted: style.whiteSpaceCollapse !== 'collapse',
      partial: box.top < band.top || box.bottom > band.bottom || el.scrollHeight > box.height + 1,
      joined: scope.joined,
      quiet: scope.quiet || (el instanceof HTMLLabelElement && namesItsField(el)),
      inert: scope.inert || el.hasAttribute('inert'),
      delegated: scope.delegated && holdsItems(el),
      heard: scope.heard,
      lane: lanes ? { bottom: -FAR } : style.display === 'contents' ? scope.lane : null,
      row: scope.row,
      dialog: scope.dialog ?? (el.localName === 'dialog' || /dialog$/.test(role) ? el : null),
      depth: scope.depth + 1,
    };
  }

  /** @type {(el: Element, style: Style, box: DOMRect, scope: Scope, inner: Scope) => ReturnType<typeof controlFor>} */
  controlAt(el, style, box, scope, inner) {
    const root = shadowOf(el);
    if (root) for (const [frame, field] of codeEditorsIn(root)) this.codeEditors.set(frame, field);
    const field = this.codeEditors.get(el);
    return field ? { control: { el: field, role: 'textbox', spread: true }, whole: false } : controlFor(el, style, box, scope, inner);
  }
}
