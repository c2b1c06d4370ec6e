// Keeps secrets out of sight. This frame is never told one that it does not already hold.

import { areaOf, eachChild, FAR, focusedElement, intersect, MAX_DEPTH, NEVER_DRAWN, viewport, within } from '../observe/dom.js';
import { frameIdOf, holdsFrame } from '../observe/frames.js';
import { isField } from '../observe/kinds.js';
import { Refusal } from '../observe/refusal.js';
import { holdsSecret, markSecret, valueOf } from '../observe/states.js';
import { nextPaint } from '../settle/timing.js';
import { codeBoxes, typingTarget } from './fields.js';
import { showLayer, unwatched } from './marks.js';

/** @param {string} text */
export function insertSecret(text) {
  const el = focusedElement();
  const field = typingTarget();
  if (!el || !field || !(within(el, field) || codeBoxes(field).some(box => box === el))) {
    throw new Refusal('disabled', 'The field lost the focus, so the secret was not typed.');
  }
  markSecret(el, true);
  markSecret(field, true);
  document.execCommand('insertText', false, text);
}

/** @type {{node: Node, from: number}[]} Where each node's text begins in the latest drawnText. */
let drawnPieces = [];
let drawnWhole = '';
/** @type {HTMLElement | null} */
let coverLayer = null;

/** @type {(el: Element, beyondWindow: boolean) => string} What an element draws besides its children. */
function ownDrawnText(el, beyondWindow) {
  if (isField(el)) return `${el instanceof HTMLSelectElement ? el.textContent : el.value}\n${el.getAttribute('placeholder') ?? ''}`;
  if (!beyondWindow && !areaOf(intersect(el.getBoundingClientRect(), viewport()))) return '';
  const generated = ['::before', '::after'].map(part => getComputedStyle(el, part).content).filter(content => content.length > 2 && content.includes('"'));
  return [el.getAttribute('alt') ?? '', ...generated].join('');
}

/** @type {(beyondWindow: boolean) => {unmasked: string}} */
export function drawnText(beyondWindow) {
  drawnPieces = [];
  drawnWhole = '';
  /** @type {(node: Node, depth: number) => void} */
  const gather = (node, depth) => {
    if (node instanceof Element && (NEVER_DRAWN.has(node.localName) || depth > MAX_DEPTH)) return;
    const own = node instanceof Element ? ownDrawnText(node, beyondWindow) : '';
    drawnPieces.push({ node, from: drawnWhole.length });
    drawnWhole += node instanceof Text ? node.data : own && `\n${own}\n`;
    if (node instanceof Element) eachChild(node, child => gather(child, depth + 1));
  };
  if (document.documentElement) gather(document.documentElement, 0);
  return { unmasked: drawnWhole };
}

/** @type {(start: number, end: number) => DOMRect[]} */
function boxesOfDrawn(start, end) {
  let [low, high] = [0, drawnPieces.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (drawnPieces[middle].from <= start) low = middle;
    else high = middle - 1;
  }
  const boxes = [];
  for (let i = low; drawnPieces[i]?.from < end; i++) {
    const { node, from } = drawnPieces[i];
    if (node instanceof Text) {
      const range = document.createRange();
      range.setStart(node, Math.min(node.length, Math.max(0, start - from)));
      range.setEnd(node, Math.min(node.length, end - from));
      boxes.push(...range.getClientRects());
    } else if (node instanceof Element && (drawnPieces[i + 1]?.from ?? FAR) > from) boxes.push(boxOfOwnText(node));
  }
  return boxes;
}

/** @type {(el: Element) => DOMRect} Generated text has no box to ask for: it spills over its element's, or is placed anywhere. */
function boxOfOwnText(el) {
  const box = el.getBoundingClientRect();
  const generated = ['::before', '::after'].map(part => getComputedStyle(el, part)).filter(style => style.content.includes('"'));
  if (generated.some(style => style.position !== 'static')) return new DOMRect(0, 0, innerWidth, innerHeight);
  const spill = Math.max(0, ...generated.map(style => parseFloat(style.fontSize)));
  return new DOMRect(box.left - spill, box.top - spill, box.width + 2 * spill, box.height + 2 * spill);
}

/**
 * @param {string[]} echoes Pieces of the latest drawnText.
 * @param {string[]} searched The frames that cover their own. Any other is covered whole.
 * @returns {DOMRect[]}
 */
export function secretBoxes(echoes, searched) {
  const boxes = drawnPieces.flatMap(({ node }) => {
    if (!(node instanceof Element)) return [];
    const unknown = (node instanceof HTMLIFrameElement || holdsFrame(node)) && !searched.includes(frameIdOf(node) ?? '');
    return unknown || (holdsSecret(node) && valueOf(node)) ? node.getBoundingClientRect() : [];
  });
  for (const echo of echoes) {
    for (let at = drawnWhole.indexOf(echo); at >= 0; at = drawnWhole.indexOf(echo, at + echo.length)) boxes.push(...boxesOfDrawn(at, at + echo.length));
  }
  return boxes.filter(areaOf);
}

/** @type {(echoes: string[], searched: string[]) => Promise<string>} Returns where the covers are. */
export async function drawCovers(echoes, searched) {
  const shown = secretBoxes(echoes, searched).filter(box => areaOf(intersect(box, viewport())));
  clearCovers();
  if (!shown.length) return '';
  coverLayer = showLayer(layer => {
    for (const box of shown) {
      layer.appendChild(document.createElement('div')).style.cssText =
        `position:fixed;background:#000;left:${box.left - 1}px;top:${box.top - 1}px;width:${box.width + 2}px;height:${box.height + 2}px`;
    }
  });
  // A cross-site frame is painted apart from the tab.
  if (window !== top) await nextPaint().then(nextPaint);
  return JSON.stringify(shown);
}

export function clearCovers() {
  unwatched(() => coverLayer?.remove());
  coverLayer = null;
}
