// Sends out each text as it is put on show, because the document may be gone by the time that anyone asks.

import { closest, isShown, parentOf } from './dom.js';
import { isField } from './kinds.js';
import { PageText } from './pagetext.js';
import { styleOf } from './pass.js';
import { fold } from './text.js';
import { isConcealed, visibleText } from './visibility.js';

const JOURNAL_BATCH = 50;
const JOURNAL_TEXT = 2000;
/** A block that was only restyled, or written into, may have shown its text before. */
const [WRITTEN, SHOWN] = ['+', '='];

/** @returns {((text: string) => void) | undefined} Only a page that keeps a journal has it. */
function journalWriter() {
  const write = Reflect.get(globalThis, 'webagentJournal');
  return typeof write === 'function' ? write : undefined;
}

export function startJournal() {
  // A message that came with the page may be gone before the page has settled.
  addEventListener('DOMContentLoaded', () => journalWriter()?.(WRITTEN + new PageText().blocks), { once: true });
}

/** @param {MutationRecord[]} records */
export function journalMutations(records) {
  const write = journalWriter();
  if (!write || document.readyState === 'loading') return;
  /** @type {Set<Element>} */
  const blocks = new Set();
  /** @type {Map<Node, Element>} Each with its block. */
  const written = new Map();
  for (const { type, target, addedNodes, attributeName } of records) {
    if (type === 'attributes' && !/^(class|style|hidden|open|data-.*)$/.test(attributeName ?? '')) continue;
    for (const node of type === 'childList' ? addedNodes : [target]) {
      if (blocks.size >= JOURNAL_BATCH) break;
      const el = node instanceof Element ? node : parentOf(node);
      const block = el?.isConnected && closest(el, each => styleOf(each).display !== 'inline');
      if (block) blocks.add(block);
      if (block && type !== 'attributes' && written.size < JOURNAL_BATCH) written.set(node, block);
    }
  }
  for (const block of blocks) {
    if (isField(block) || !isShown(block) || closest(block, each => isConcealed(each, styleOf(each), each.getBoundingClientRect()))) continue;
    const text = visibleText(block, JOURNAL_TEXT);
    if (!text) continue;
    // A block counts as written if most of its text is, as when a framework fills in a message piece by piece.
    const own = [...written.keys()].filter(node => written.get(node) === block);
    const whole = own.length > 0 && fold(own.map(node => node.textContent).join('')).length * 2 > fold(block.textContent).length;
    write((whole ? WRITTEN : SHOWN) + withWholeWords(inLines(block, text)));
    for (const piece of whole ? [] : own.map(node => fold(node.textContent))) if (piece && text.includes(piece)) write(WRITTEN + piece);
  }
}

/** @type {(block: Element, text: string) => string} The same text with a line for each block in it, where the browser agrees on what it says. */
function inLines(block, text) {
  const lines = block instanceof HTMLElement && block.childElementCount > 1 && text.length < JOURNAL_TEXT && !block.querySelector('br') ? block.innerText : '';
  return fold(lines) === text ? lines : text;
}

/** @type {(text: string) => string} Text that was cut off must not end in half a word or number. */
const withWholeWords = text => (text.length > JOURNAL_TEXT ? text.slice(0, JOURNAL_TEXT).replace(/\S*$/, '') : text);
