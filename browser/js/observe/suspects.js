// Elements that may have a closed shadow root, for Go to ask the browser about.

import { shadowOf } from './dom.js';
/** @import { Style } from './pass.js' */

/** @type {Element[]} */
let suspects = [];
/** @type {WeakSet<Element>} */
const checkedHosts = new WeakSet();
/** @type {Set<string>} Custom elements that turned out to have no such root. */
const plainTags = new Set();

/**
 * A closed shadow root written in markup is made without the hook noticing, and only the browser can confirm one.
 * Its host is a custom element, or takes up room with nothing in it.
 * @type {(el: Element, style: Style, box: DOMRect) => boolean}
 */
export function mayHideShadow(el, style, box) {
  const tag = el.localName;
  if (box.height === 0 || checkedHosts.has(el) || shadowOf(el)) return false;
  if (tag.includes('-')) return !plainTags.has(tag);
  return /^(div|span|section|article|aside|main|nav|header|footer|p)$/.test(tag) && !el.firstElementChild && box.width > 30 && box.height > 12 &&
    !el.textContent?.trim() && style.backgroundImage === 'none';
}

/** @type {(found: Element[]) => number} How many of them are kept. */
export function keepSuspects(found) {
  suspects = found.slice(0, 30);
  return suspects.length;
}

/** @type {(i: number) => Element} It is not suspected again. */
export function shadowSuspect(i) {
  checkedHosts.add(suspects[i]);
  return suspects[i];
}

/** @param {number} i */
export function clearSuspect(i) {
  plainTags.add(suspects[i].localName);
}
