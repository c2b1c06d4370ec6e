// What has to be read again in the next scan.

/** Something inside the element has changed; its attributes or its styling; its list of children; or all of it. */
export const [INSIDE, OWN, CHILDREN, WHOLE] = [1, 2, 4, 8];
const MAX_MARKS = 100000;

/** @typedef {Map<Element, number>} Marks */

/** @type {Marks | null} Null if the whole frame is stale. */
let marks = null;

export function markAll() {
  marks = null;
}

/** @type {(el: Element, what: number) => void} */
export function markStale(el, what) {
  if (marks) addMark(marks, el, what);
  if (marks && marks.size > MAX_MARKS) markAll();
}

/** @type {(node: Node | null) => Element | null} */
const elementOf = node => (node instanceof ShadowRoot ? node.host : node instanceof Element ? node : null);

/** @type {(to: Marks, el: Element, what: number) => void} Marks the way down to the element too. */
export function addMark(to, el, what) {
  for (let each = /** @type {Element | null} */ (el); each; each = elementOf(each.parentNode), what = INSIDE) {
    const known = to.get(each) ?? 0;
    to.set(each, known | what);
    if (known) return;
  }
}

/** @param {MutationRecord[]} records */
export function markMutations(records) {
  for (const { type, target, addedNodes } of marks ? records : []) {
    const el = elementOf(type === 'characterData' ? target.parentNode : target);
    if (el) markStale(el, type === 'attributes' ? OWN : CHILDREN);
    // Nobody was listening while it was out of the document.
    for (const node of type === 'childList' ? addedNodes : []) if (node instanceof Element) markStale(node, WHOLE);
  }
}

/** @type {(el: Element) => boolean} Whether it, or anything in it, has changed since the last scan. */
export const isStale = el => marks?.has(el) ?? true;

/** @returns {Marks | null} */
export function takeMarks() {
  const taken = marks;
  marks = new Map();
  return taken;
}
