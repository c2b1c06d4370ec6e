// Words that a style sheet writes before or after an element.

import { isStyledAs } from './sheets.js';
import { fold } from './text.js';

/** @type {(el: Element, part: '::before' | '::after') => string} */
export function generatedText(el, part) {
  const { content, display, visibility, opacity, fontSize, fontFamily } = getComputedStyle(el, part);
  // An icon font may draw a picture for a letter.
  if (display === 'none' || visibility !== 'visible' || opacity === '0' || parseFloat(fontSize) < 2 || /icon|symbol|awesome/i.test(fontFamily)) return '';
  const text = [...content.replace(/url\(.*?\)| \/ .*/g, '').matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(([, piece]) => piece.replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1')).join('');
  return /[\p{L}\p{N}]/u.test(text) ? text : '';
}

/** @type {(el: Element, text: string) => string} The element's own text with those words around it. */
export const withGenerated = (el, text) => (isStyledAs(el, 'writes', document) ? fold(`${generatedText(el, '::before')} ${text} ${generatedText(el, '::after')}`) : text);
