// Counts whatever could change a screenshot, so that Go can use the last one again.

import { latestScan } from '../model/lastscan.js';

let changes = 0;

export function notePictureChange() {
  changes++;
}

/** @type {(roots: (Document | ShadowRoot)[]) => string} The same as last time only if a screenshot would be. Go adds what it knows of the network. */
export function pictureEdition(roots) {
  const moves = latestScan().drawn || roots.some(each => each.querySelector('video') || each.getAnimations().some(({ playState }) => playState === 'running'));
  if (moves) return `moving ${++changes}`;
  return [changes, innerWidth, innerHeight, ...[...document.styleSheets, ...document.adoptedStyleSheets].map(sheet => sheet.disabled)].join();
}
