// The page as it is drawn: shadow trees and slots included.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/** Further than any distance, index or time. */
export const FAR = 1e9;
export const MAX_DEPTH = 400;
export const NEVER_DRAWN = new Set(['script', 'style', 'noscript', 'template', 'head', 'title', 'desc', 'defs', 'metadata', 'datalist']);

/** @type {(el: Element) => ShadowRoot | undefined} */
export const shadowOf = el => el.shadowRoot ?? closedRoots.get(el);

/** @type {(el: Element) => boolean} */
export const hasClosedRoot = el => closedRoots.has(el);

/** @param {ShadowRoot} root */
export function registerClosedRoot(root) {
  closedRoots.set(root.host, root);
}

/** @type {(el: Element, visit: (child: Node) => void) => void} */
export function eachChild(el, visit) {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned.forEach(visit);
  }
  const folded = el instanceof HTMLDetailsElement && !el.open;
  for (let child = (shadowOf(el) ?? el).firstChild; child; child = child.nextSibling) {
    if (!folded || child.nodeName === 'SUMMARY') visit(child);
  }
}

/** @type {(el: Element | null | undefined, limit?: number) => Element[]} In a form, `children` may be a field of that name. */
export function childrenOf(el, limit = Infinity) {
  const children = [];
  for (let child = el?.firstElementChild; child && children.length < limit; child = child.nextElementSibling) children.push(child);
  return children;
}

/** @type {(el: Element | null | undefined, count: number) => boolean} `childElementCount` would go through every row of a long list. */
export const hasChildren = (el, count) => childrenOf(el, count).length === count;

/** @type {(node: Node) => Element | null} */
export function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll('slot');
  return (slots && [...slots].find(slot => slot.assignedNodes().includes(node))) ?? parent;
}

/** @type {(el: Element | null, test: (el: Element) => unknown) => Element | null} Starts with `el` itself. */
export function closest(el, test) {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

/** @type {(el: Element | null, ancestor: Element) => boolean} */
export const within = (el, ancestor) => closest(el, each => each === ancestor) !== null;

/** @type {(x: number, y: number) => Element | null} */
export function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  for (let inner; el && (inner = shadowOf(el)?.elementFromPoint(x, y)) && inner !== el && within(inner, el); ) el = inner;
  return el;
}

/** @returns {Element | null} */
export function focusedElement() {
  let el = document.activeElement;
  for (let inner; el && (inner = shadowOf(el)?.activeElement); ) el = inner;
  return el;
}

/** @type {(el: Element) => boolean} */
export const isShown = el => el.checkVisibility({ visibilityProperty: true });

/** @returns {Box} */
export const viewport = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

/** @type {(a: Box, b: Box) => Box} */
export const intersect = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @type {(box: Box) => number} */
export const areaOf = box => Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);

export const MAX_ELEMENTS = 500000;
