// The whole frame as plain text.

import { EVERYWHERE } from './bands.js';
import { areaOf, viewport } from './dom.js';
import { withGenerated } from './generated.js';
import { isEditor, isField, NAMED_BY_LABEL } from './kinds.js';
import { LineWriter } from './lines.js';
import { givenName, nameOf } from './names.js';
import { pageScroller, scrollsAlong } from './panes.js';
import { isSegmented, segmentedFormat } from './segments.js';
import { isPassword, tickOf, valueOf } from './states.js';
import { asIndent, fold } from './text.js';
import { isPartlyDrawn, lacksColumns, lacksRows } from './virtual.js';
import { visibleText } from './visibility.js';
import { withoutCrowds } from './wire.js';
/** @import { Line } from './lines.js' */
/** @import { Control } from './walk.js' */
/** @import { WireLine } from './wire.js' */

const LONGEST_CONTROL_TEXT = 100000;

/** @type {(control: Control) => string} Its name, and what it shows if that is more. */
function wordsOf({ el, role, name: headline, spread }) {
  if (headline !== undefined) return givenName(el) && headline; // Its content follows anyway.
  const name = nameOf(el, role);
  const value = isPassword(el) || spread ? '' : valueOf(el) || tickOf(el);
  const mayShowMore = name.endsWith('…') || el.firstElementChild || el.hasAttribute('aria-label') || el.hasAttribute('aria-labelledby');
  const shown = mayShowMore && !isField(el) && !isEditor(el) && !spread && !NAMED_BY_LABEL.has(role) ? withGenerated(el, visibleText(el, LONGEST_CONTROL_TEXT)) : '';
  const words = name.toLowerCase().includes(shown.toLowerCase()) ? name : shown.includes(name.replace(/…$/, '')) ? shown : `${name} (${shown})`;
  const placeholder = !value && (isField(el) ? fold(el.getAttribute('placeholder')) : isSegmented(el) && segmentedFormat(el));
  return words + (value && ': ' + value.replace(/\n([ \t]*)/g, (_, blanks) => '\n' + asIndent(blanks))) + (placeholder && placeholder !== name ? ` (${placeholder})` : '');
}

/** @type {(el: Element) => string} Where a link leads, or ''. */
export function addressOf(el) {
  const link = el.closest('a[href]');
  const written = link?.getAttribute('href')?.trim() ?? '';
  const address = written && written !== '#' ? URL.parse(written, el.baseURI) : null;
  return address && !/^(javascript|data):/.test(address.protocol) ? address.href : '';
}

/** @type {(line: Line, links?: boolean) => string} It has line breaks only where a field's value does. */
export function plainText({ parts }, links = false) {
  return parts.map(part => {
    if (typeof part === 'string') return part.replace(/\s+/g, ' ');
    const address = links && part.role === 'link' && addressOf(part.el);
    return ` ${wordsOf(part)} ${address ? `(${address}) ` : ''}`;
  }).join('').split('\n').map(fold).join('\n');
}

/**
 * @typedef {object} PartlyDrawn A list or a code editor that draws only what is in sight.
 * @property {Element} el
 * @property {Line[]} lines
 * @property {boolean} byWheel Whether it moves its content by its own means, so that only a wheel scrolls it.
 */

/** @type {(writer: LineWriter) => PartlyDrawn[]} Innermost first. */
export function partlyDrawnIn(writer) {
  /** @type {PartlyDrawn[]} */
  const found = [];
  for (const { el, lines } of writer.panes) {
    if (found.some(inner => el.contains(inner.el))) continue;
    if (writer.codeEditors.has(el)) {
      if (fillsItsFrame(el, lines)) found.push({ el, lines, byWheel: true });
    } else if ((el === pageScroller() || scrollsAlong(el, { dx: 0, dy: 1 })) && isPartlyDrawn(el, lines)) found.push({ el, lines, byWheel: false });
  }
  return found;
}

/** @type {(frame: Element, lines: Line[]) => boolean} If an editor's lines do not, there are no more of them. */
function fillsItsFrame(frame, lines) {
  const own = frame.getBoundingClientRect();
  const boxes = lines.slice(1).map(line => line.owner.getBoundingClientRect());
  const hasScrollBar = [...frame.querySelectorAll('[class*=slider],[class*=thumb]')].some(el => el.getBoundingClientRect().top > own.top + 4 && el.clientHeight > el.clientWidth);
  return boxes.length > 1 && (hasScrollBar || boxes.some(box => box.top < own.top - 4 || box.bottom > own.bottom - box.height * 2));
}

/** @returns {{rows: boolean, columns: boolean, canvas: boolean}} What else the page holds that no text of it shows. */
export const undrawn = () => ({
  rows: [...document.querySelectorAll('[aria-rowcount]')].some(grid => grid.checkVisibility() && lacksRows(grid)),
  columns: [...document.querySelectorAll('[aria-colcount]')].some(grid => grid.checkVisibility() && lacksColumns(grid)),
  canvas: [...document.querySelectorAll('canvas')].some(el => el.checkVisibility() && areaOf(el.getBoundingClientRect()) > areaOf(viewport()) / 20),
});

/** @type {(root: Element | undefined, links: boolean) => WireLine[]} Without a root, the whole frame. */
export function read(root, links) {
  const writer = new LineWriter(EVERYWHERE);
  const lines = writer.write(root);
  const all = new Set(lines);
  const notes = new Map(partlyDrawnIn(writer).map(({ lines: own, byWheel }) => [
    own.findLast(line => all.has(line)),
    `(Only ${byWheel ? 'the lines in sight of this editor' : 'the rows in sight of this list'} are drawn. There may be more before and after them: use find, or scroll.)`,
  ]));
  const noted = lines.flatMap(line => (notes.has(line) ? [line, { ...line, frame: undefined, parts: [notes.get(line) ?? ''] }] : line));
  const wire = withoutCrowds(noted, crowd => [` (${crowd.length} small shapes with no text) `])
    .flatMap(line => (line.frame ? { parts: [plainText(line)], frame: line.frame } : plainText(line, links).split('\n').map(text => ({ parts: [text] }))));
  return undrawn().columns ? [...wire, { parts: ['(Only the columns in sight of a grid are drawn. Scroll it sideways for the others.)'] }] : wire;
}
