// Grids, virtual lists and editors place their rows by position, so the order in the markup says nothing.

import { boxOf, styleOf } from './pass.js';
/** @import { Style } from './pass.js' */

/** Siblings beyond this many are laid out by the browser, not by a script. */
const MAX_SORTED = 2000;

/** @type {(style: Style, first: Element) => boolean} Whether children can lie in another order than they are written. */
function mayReorder(style, first) {
  if (/flex|grid/.test(style.display) || (style.display === 'table' && first.parentElement?.querySelector(':scope > tfoot'))) return true;
  return [first, first.nextElementSibling ?? first, first.parentElement?.lastElementChild ?? first].some(child => {
    const { position, transform, translate } = styleOf(child);
    return position === 'absolute' || transform !== 'none' || translate !== 'none';
  });
}

/** @type {(el: Element, style: Style, count: number) => boolean} Whether its `count` child elements are put in order. */
export const isSorted = (el, style, count) => count > 1 && count <= MAX_SORTED && mayReorder(style, /** @type {Element} */ (el.firstElementChild));

/**
 * Sorts like elements that stand one above the other, among the places that they have in the markup.
 * @type {(el: Element, style: Style, children: Node[]) => Node[]}
 */
export function inScreenOrder(el, style, children) {
  if (style.flexDirection === 'row-reverse' && style.flexWrap === 'nowrap' && style.display.endsWith('flex')) return children.toReversed();
  const oneStack = style.display === 'table' || (style.display.endsWith('flex') && style.flexDirection === 'column-reverse' && style.flexWrap === 'nowrap');
  /** @type {Map<string, {at: number, top: number}[]>} */
  const stacks = new Map();
  children.forEach((child, at) => {
    const box = child instanceof Element ? boxOf(child) : null;
    if (!box?.height) return;
    // Lines of code are as wide as their text, so only where they start counts.
    const key = oneStack ? '' : child.nodeName + Math.round(style.direction === 'rtl' ? box.right : box.left);
    const stack = stacks.get(key) ?? [];
    stack.push({ at, top: Math.round(box.top) });
    stacks.set(key, stack);
  });
  const sorted = [...children];
  for (const all of stacks.values()) {
    if (all.every(({ top }, i) => !i || all[i - 1].top <= top)) continue;
    // What stays put while the rest scrolls has no place in their order.
    const stack = all.filter(({ at }) => !/fixed|sticky/.test(styleOf(/** @type {Element} */ (children[at])).position));
    stack.toSorted((a, b) => a.top - b.top).forEach(({ at }, i) => (sorted[stack[i].at] = children[at]));
  }
  return sorted;
}
