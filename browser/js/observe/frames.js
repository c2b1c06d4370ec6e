// Which frame element holds which of the browser's frames. Only the browser knows, so Go tells us.

/** @type {WeakMap<Element, string>} */
const frameIds = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const frameElements = new Map();

/** @type {(el: Element, id: string) => void} */
export function registerFrame(el, id) {
  frameIds.set(el, id);
  frameElements.set(id, new WeakRef(el));
}

/** @type {(el: Element) => string | undefined} */
export const frameIdOf = el => frameIds.get(el);

/** @type {(el: Element) => boolean} */
export const holdsFrame = el => frameIds.has(el);

/** @type {(id: string) => Element | undefined} */
export const frameElementOf = id => frameElements.get(id)?.deref();
