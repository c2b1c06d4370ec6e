// What the page wanted on paper. Pages often print a frame or a window that they close at once, or change for that moment only.

const LONGEST_PRINT = 2000000;

/** @typedef {{text: string, own: boolean}} Print It is this document's own, or was handed over by a frame or a window. */

/** @type {Print | null} */
let wanted = null;

const printedText = () => document.body?.innerText.slice(0, LONGEST_PRINT).toWellFormed() ?? '';

/** @param {string} text */
export function takeOverPrint(text) {
  wanted = { text, own: false };
}

export function notePrint() {
  wanted = { text: printedText(), own: true };
  for (const other of [top, opener]) {
    try {
      if (other && other !== window) other[Symbol.for('webagent')]?.takeOverPrint(wanted.text);
    } catch {
      // It is another origin's.
    }
  }
}

export function forgetPrint() {
  wanted = null;
}

/** @returns {{text: string, current: boolean} | null} It is current if the tab still shows just that. */
export function takePrint() {
  const taken = wanted;
  wanted = null;
  return taken && { text: taken.text, current: taken.own && window === top && taken.text === printedText() };
}
