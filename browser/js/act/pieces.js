// The whole text of a field or an editor, and the selection of a piece of it.

import { EVERYWHERE } from '../observe/bands.js';
import { eachChild, MAX_DEPTH, NEVER_DRAWN } from '../observe/dom.js';
import { editorFedBy, isCodeEditor } from '../observe/editors.js';
import { isEditor, isField, takesText } from '../observe/kinds.js';
import { LineWriter } from '../observe/lines.js';
import { partlyDrawnIn } from '../observe/read.js';
import { resolve } from '../observe/refs.js';
import { fieldIn } from '../observe/segments.js';
import { isPassword, valueOf } from '../observe/states.js';
import { focusEditor } from './fields.js';

/** What a rich text can lose. Go has the words for each. */
const FORMATS = {
  heading: 'h1,h2,h3,h4,h5,h6', link: 'a', bold: 'b,strong,[style*="font-weight: bold"]', italic: 'i,em,[style*="font-style: italic"]',
  item: 'li', quote: 'blockquote', code: 'code,pre', picture: 'img:not([alt=""]),video,iframe', table: 'table',
  styled: 'u,s,del,sub,sup,mark,[style*="color:"],[style*="text-decoration"]',
};

/** @typedef {{node: Text, from: number}} Run Where a text node begins in the whole text. */

/** @type {(editor: Element) => {text: string, runs: Run[]}} Each character of a node is one of the text, so that offsets lead back. */
function mapText(editor) {
  let [text, blockEnded] = ['', false];
  /** @type {Run[]} */
  const runs = [];
  /** @type {(parent: Element, depth: number) => void} */
  const gather = (parent, depth) => {
    const collapses = getComputedStyle(parent).whiteSpaceCollapse === 'collapse';
    eachChild(parent, node => {
      if (node instanceof Text && node.data && !(collapses && (blockEnded || !text) && !/[^ \t\n]/.test(node.data))) {
        if (blockEnded && text) text += '\n';
        blockEnded = false;
        runs.push({ node, from: text.length });
        text += node.data.replace(collapses ? /\s/g : /\u00a0/g, ' ');
      } else if (node instanceof Element && depth < MAX_DEPTH && !NEVER_DRAWN.has(node.localName)) {
        const { display } = getComputedStyle(node);
        const breaks = node.localName === 'br' || !/^(inline|contents|none|ruby)/.test(display);
        blockEnded ||= breaks;
        if (display !== 'none') gather(node, depth + 1);
        blockEnded ||= breaks;
      }
    });
  };
  gather(editor, 0);
  return { text, runs };
}

/** @type {(el: Element) => string} A code editor gives its selection to a copy event, or keeps it selected in its unseen field. */
function copiedFrom(el) {
  const clipboardData = new DataTransfer();
  el.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true, composed: true }));
  const kept = el instanceof HTMLTextAreaElement ? el.value.slice(el.selectionStart, el.selectionEnd) : '';
  return (clipboardData.getData('text/plain') || kept).replaceAll('\r\n', '\n');
}

/** @type {(ref: string) => 'code' | 'text' | 'other'} */
export function textKind(ref) {
  const el = fieldIn(resolve(ref));
  return isCodeEditor(el) ? 'code' : takesText(el) ? 'text' : 'other';
}

/** @type {(ref: string) => {unmasked: string}} */
export const selectedCode = ref => ({ unmasked: copiedFrom(fieldIn(resolve(ref))) });

/** @type {(el: Element) => boolean} */
function drawsAllItsLines(el) {
  const writer = new LineWriter(EVERYWHERE);
  writer.write(editorFedBy(el)?.frame.parentElement ?? undefined);
  return !partlyDrawnIn(writer).length;
}

/**
 * In a code editor, everything has to be selected first.
 * @type {(ref: string) => {unmasked: string, secret?: boolean, partial?: boolean, formats?: Record<string, number>}}
 */
export function heldText(ref) {
  const el = fieldIn(resolve(ref));
  if (isPassword(el)) return { unmasked: '', secret: valueOf(el) !== '' };
  if (isCodeEditor(el)) {
    const [drawn, copied] = [valueOf(el), copiedFrom(el)];
    // With nothing to select, an editor copies its one empty line.
    if (copied.trim() || !drawn) return { unmasked: drawn || copied.trim() ? copied : '' };
    return { unmasked: drawn, partial: !drawsAllItsLines(el) };
  }
  if (!isEditor(el)) return { unmasked: valueOf(el) };
  return { unmasked: mapText(el).text, formats: Object.fromEntries(Object.entries(FORMATS).map(([name, selector]) => [name, el.querySelectorAll(selector).length])) };
}

/**
 * Focuses a text area or a rich editor, and selects from one offset of its held text to another.
 * @type {(ref: string, from: number, to: number) => boolean} Whether a text typed over it would end up in the wrong element.
 */
export function selectPiece(ref, from, to) {
  const el = focusEditor(ref);
  if (isField(el)) {
    /** @type {HTMLTextAreaElement} */ (el).setSelectionRange(from, to);
    return false;
  }
  const { runs } = mapText(el);
  // A line break is in no run. A piece that begins with one begins in the run before it, and one that ends with one ends in the next.
  const last = runs.find(run => run.from + run.node.length >= to) ?? runs.at(-1);
  const first = from === to ? last : runs.findLast(run => run.from <= from);
  if (!first || !last) return false; // The focus has put the caret in the empty editor.
  /** @type {(run: Run, offset: number) => number} */
  const within = (run, offset) => Math.max(0, Math.min(run.node.length, offset - run.from));
  getSelection()?.setBaseAndExtent(first.node, within(first, from), last.node, within(last, to));
  first.node.parentElement?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const link = first.node.parentElement?.closest('a');
  // Once a node's own text has gone, what is typed joins its neighbour. A space that is left alone does not keep the node.
  const empties = from === first.from && !last.node.data.slice(within(last, to)).trim();
  return empties || (!!link && link.contains(last.node) && (from === first.from || to === last.from + last.node.length));
}

/** @param {string} ref A rich text may end in a picture or an empty line, where no offset leads. */
export function moveToEnd(ref) {
  const el = focusEditor(ref);
  if (el instanceof HTMLTextAreaElement) return el.setSelectionRange(el.value.length, el.value.length);
  getSelection()?.collapse(el, 0);
  getSelection()?.modify('move', 'forward', 'documentboundary');
}
