// The files of this folder are joined into one closure that runs in an isolated world of every frame.
// This one holds the page as it is drawn: shadow trees and slots included.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakMap<Element, string>} The browser's id for the frame in each frame element. */
const frameIds = new WeakMap();

const MAX_DEPTH = 400;
const NEVER_DRAWN = new Set(['script', 'style', 'noscript', 'template', 'head', 'title', 'desc', 'defs', 'metadata', 'datalist']);

/** Something that the model should be told, as opposed to a fault of ours. */
class Refusal extends Error {
  /**
   * @param {string} cause One of the causes in errors.go.
   * @param {string} message
   * @param {Element} [cover] What is in the way.
   */
  constructor(cause, message, cover) {
    super(message);
    this.kind = cause;
    this.cover = cover;
  }
}

/** @type {(el: Element) => ShadowRoot | undefined} */
const shadowOf = el => el.shadowRoot ?? closedRoots.get(el);

/** @type {(el: Element, visit: (child: Node) => void) => void} */
function eachChild(el, visit) {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned.forEach(visit);
  }
  const folded = el instanceof HTMLDetailsElement && !el.open;
  for (let child = (shadowOf(el) ?? el).firstChild; child; child = child.nextSibling) {
    if (!folded || child.nodeName === 'SUMMARY') visit(child);
  }
}

/** @type {(node: Node) => Element | null} */
function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll('slot');
  return (slots && [...slots].find(slot => slot.assignedNodes().includes(node))) ?? parent;
}

/** @type {(el: Element | null, test: (el: Element) => unknown) => Element | null} Starts with `el` itself. */
function closest(el, test) {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

/** @type {(el: Element | null, ancestor: Element) => boolean} */
const within = (el, ancestor) => closest(el, each => each === ancestor) !== null;

/** @type {(x: number, y: number) => Element | null} */
function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  for (let inner; el && (inner = shadowOf(el)?.elementFromPoint(x, y)) && inner !== el && within(inner, el); ) el = inner;
  return el;
}

/** @returns {Element | null} */
function focusedElement() {
  let el = document.activeElement;
  for (let inner; el && (inner = shadowOf(el)?.activeElement); ) el = inner;
  return el;
}

/** @type {(el: Element) => boolean} */
const isShown = el => el.checkVisibility({ visibilityProperty: true });

/** @returns {Box} */
const viewport = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

/** @type {(a: Box, b: Box) => Box} */
const intersect = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @type {(box: Box) => number} */
const areaOf = box => Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);

/** @type {(text: string | null | undefined) => string} */
const fold = text => (text ?? '').replace(/[\u200b\ufeff\u00ad]/g, '').replace(/\s+/g, ' ').trim();

/** @type {(text: string, length: number) => string} */
const clip = (text, length) => (text.length > length ? text.slice(0, length).toWellFormed().trimEnd() + '…' : text);

/** @type {(hash: number, value: number) => number} Stays a small integer, which a Map stores unboxed. */
function mix(hash, value) {
  const mixed = Math.imul(hash ^ value, 0x5bd1e995);
  return (mixed ^ (mixed >>> 15)) >> 1;
}

/** @type {(text: string) => number} */
function hashText(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return mix(hash, text.length);
}

/** A letter or digit of a script that puts spaces between its words. */
const WORD_PART = String.raw`[[\p{L}\p{N}]--[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Thai}]]`;

/** @type {(text: string, flags?: string) => RegExp} Finds `text` where it is not part of a longer word. */
function wholeWords(text, flags = '') {
  const before = new RegExp('^' + WORD_PART, 'v').test(text) ? `(?<!${WORD_PART})` : '';
  const after = new RegExp(WORD_PART + '$', 'v').test(text) ? `(?!${WORD_PART})` : '';
  return new RegExp(before + text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&') + after, 'v' + flags);
}
