// The page cannot change while a view is written, so within that time nothing need be asked of it twice.

/** @type {Map<Element, unknown>[]} */
const memories = [];
let inPass = false;

/** @type {<T>(work: () => T) => T} */
export function inOnePass(work) {
  inPass = true;
  try {
    return work();
  } finally {
    inPass = false;
    for (const memory of memories) memory.clear();
  }
}

/** @type {<T>(ask: (el: Element) => T, otherwise?: (el: Element) => T) => (el: Element) => T} `otherwise` answers outside a pass. */
export function remembered(ask, otherwise = ask) {
  const memory = new Map();
  memories.push(memory);
  return el => {
    if (!inPass) return otherwise(el);
    let answer = memory.get(el);
    if (answer === undefined) memory.set(el, (answer = ask(el)));
    return answer;
  };
}

const PROPERTIES = /** @type {const} */ ([
  'backgroundColor', 'backgroundImage', 'clip', 'clipPath', 'color', 'columnCount', 'columnWidth', 'contentVisibility', 'cursor', 'direction', 'display',
  'flexDirection', 'flexWrap', 'float', 'fontSize', 'gridAutoFlow', 'gridColumnStart', 'left', 'opacity', 'overflow', 'overflowX', 'overflowY', 'position',
  'textDecorationLine', 'textIndent', 'textShadow', 'top', 'transform', 'translate', 'visibility', 'webkitTextSecurity', 'whiteSpaceCollapse', 'writingMode',
]);

/** @typedef {Record<typeof PROPERTIES[number], string>} Style */

/** @type {(el: Element) => Style} */
const liveStyle = el => /** @type {any} */ (getComputedStyle(el));

/** Each read of a computed style crosses into the browser, and those reads are most of a view's time. */
class KeptStyle {
  /** @param {Element} el */
  constructor(el) {
    this.live = getComputedStyle(el);
    /** @type {(string | undefined)[]} */
    this.values = new Array(PROPERTIES.length);
  }
}

PROPERTIES.forEach((name, i) => {
  const written = name.replace(/[A-Z]|^webkit/g, '-$&').toLowerCase();
  Object.defineProperty(KeptStyle.prototype, name, {
    /** @this {KeptStyle} */
    get() {
      return (this.values[i] ??= this.live.getPropertyValue(written));
    },
  });
});

export const styleOf = remembered(el => /** @type {Style} */ (/** @type {unknown} */ (new KeptStyle(el))), liveStyle);

export const boxOf = remembered(el => el.getBoundingClientRect());
