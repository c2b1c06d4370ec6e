// Words for what is drawn and is not a text of the page: pictures, gauges and canvases.

import { childrenOf, NEVER_DRAWN } from './dom.js';
import { declaredRole } from './kinds.js';
import { givenName } from './names.js';
import { valueOf } from './states.js';
import { CELL_BREAK, clip, fold } from './text.js';

/** @type {(el: Element) => string} */
export function pictureText(el) {
  if (el instanceof HTMLProgressElement) return el.position < 0 ? 'loading' : `progress ${Math.round(el.position * 100)}%`;
  if (el instanceof HTMLMeterElement) return `meter ${el.value} of ${el.max}`;
  const role = declaredRole(el);
  if (role === 'progressbar') return el.hasAttribute('aria-valuenow') ? `progress ${valueOf(el)}` : 'loading';
  if (el.localName === 'canvas') return el.closest('[aria-hidden=true]') ? '' : fold('canvas ' + givenName(el));
  const name = el.localName === 'img' || role === 'img' ? givenName(el) || fold(el.getAttribute('alt')) : '';
  return name && 'image: ' + clip(name, 100);
}

/** @type {(canvas: Element) => string[]} The lines that a canvas offers to screen readers in its place. */
export function fallbackLines(canvas) {
  /** @type {(node: Node) => string} */
  const textOf = node => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data.replace(/\s+/g, ' ') : '';
    if (NEVER_DRAWN.has(node.localName) || node.hasAttribute('hidden') || node.ariaHidden === 'true') return '';
    if (node.matches('tr,[role=row]')) return `\n${childrenOf(node).map(cell => fold(textOf(cell))).join(` ${CELL_BREAK} `)}\n`;
    const text = [...node.childNodes].map(textOf).join('');
    return node.matches('p,div,li,br,caption,h1,h2,h3,h4,h5,h6') ? `\n${text}\n` : text;
  };
  return [...canvas.childNodes].map(textOf).join('').split('\n').map(fold).filter(Boolean);
}
