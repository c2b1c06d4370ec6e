// Sends out each text as it is put on show, because the document may be gone by the time that anyone asks.

import { closest, isShown, parentOf } from './dom.js';
import { isField } from './kinds.js';
import { PageText } from './pagetext.js';
import { styleOf } from './pass.js';
import { isConcealed, visibleText } from './visibility.js';

const JOURNAL_BATCH = 50;
const JOURNAL_TEXT = 2000;

/** @returns {((text: string) => void) | undefined} Only a page that keeps a journal has it. */
function journalWriter() {
  const write = Reflect.get(globalThis, 'webagentJournal');
  return typeof write === 'function' ? write : undefined;
}

export function startJournal() {
  // A message that came with the page may be gone before the page has settled.
  addEventListener('DOMContentLoaded', () => journalWriter()?.(new PageText().words), { once: true });
}

/** @param {MutationRecord[]} records */
export function journalMutations(records) {
  const write = journalWriter();
  if (!write || document.readyState === 'loading') return;
  /** @type {Set<Element>} */
  const blocks = new Set();
  for (const { type, target, addedNodes, attributeName } of records) {
    if (type === 'attributes' && !/^(class|style|hidden|open|data-.*)$/.test(attributeName ?? '')) continue;
    for (const node of type === 'childList' ? addedNodes : [target]) {
      if (blocks.size >= JOURNAL_BATCH) break;
      const el = node instanceof Element ? node : parentOf(node);
      const block = el?.isConnected && closest(el, each => styleOf(each).display !== 'inline');
      if (block) blocks.add(block);
    }
  }
  for (const block of blocks) {
    if (isField(block) || !isShown(block) || closest(block, each => isConcealed(each, styleOf(each), each.getBoundingClientRect()))) continue;
    const text = visibleText(block, JOURNAL_TEXT);
    // Text that was cut off must not end in half a word or number.
    if (text) write(text.length > JOURNAL_TEXT ? text.replace(/\S*$/, '') : text);
  }
}
