// The in-page half of dropping something: finding the place, and seeing whether it takes a file.

import { EVERYWHERE } from '../observe/bands.js';
import { childrenOf } from '../observe/dom.js';
import { LineWriter } from '../observe/lines.js';
import { plainText } from '../observe/read.js';
import { describe } from '../observe/refs.js';
import { Refusal } from '../observe/refusal.js';
import { unmarked } from '../observe/text.js';
import { visibleText } from '../observe/visibility.js';
/** @import { Described } from '../observe/refs.js' */

/** @type {(text: string) => Described} A drop target often has a title but nothing to make it a control. */
export function elementShowing(text) {
  const wanted = unmarked(text).toLowerCase();
  const lines = new LineWriter(EVERYWHERE).write().map(line => ({ owner: line.owner, text: unmarked(plainText(line)).toLowerCase().replace(/^#+ /, '') }));
  const whole = lines.find(line => line.text === wanted);
  if (whole) return describe(whole.owner);
  /** @type {(el: Element) => string} */
  const shown = el => visibleText(el, 2000).toLowerCase();
  /** @type {(el: Element) => Element[]} */
  const innermost = el => {
    const inner = childrenOf(el, 200).filter(child => shown(child).includes(wanted));
    return inner.length ? inner.flatMap(innermost) : [el];
  };
  const holders = [...new Set(lines.filter(line => wanted && line.text.includes(wanted)).slice(0, 20).flatMap(line => innermost(line.owner)))];
  const exact = holders.filter(el => shown(el) === wanted);
  const found = exact.length ? exact : holders;
  if (found.length === 1) return describe(found[0]);
  throw new Refusal('invalid', `${JSON.stringify(text)} is ${found.length ? 'in several places' : 'nowhere'} on the page.`).advise('Give a ref, or a text that only the place to drop on shows.');
}

/** @type {Event | null} */
let latestDragOver = null;
let watching = new AbortController();

/** @param {Event} event If the page leaves a dropped file unhandled, the browser would open it. */
function keepFromOpening(event) {
  if (/** @type {HTMLElement} */ (event.composedPath()[0]).isContentEditable) return;
  for (const target of event.composedPath()) {
    target.addEventListener('drop', () => (event.cancelBubble || target === window) && event.preventDefault(), { signal: watching.signal });
  }
}

export function watchDrop() {
  watching.abort();
  watching = new AbortController();
  latestDragOver = null;
  addEventListener('dragover', event => (latestDragOver = event), { capture: true, signal: watching.signal });
  addEventListener('drop', keepFromOpening, { capture: true, signal: watching.signal });
}

/** @returns {boolean} Whether the page has said that it would take what is being dragged. */
export const welcomesDrop = () => !!latestDragOver && (latestDragOver.defaultPrevented || /** @type {HTMLElement} */ (latestDragOver.target).isContentEditable);
