// A choice that only the style shows. It is told as what it is, a class or a look, and never as a state that the page declared.

import { childrenOf, hasChildren } from './dom.js';
/** @import { State } from './states.js' */

const STATE_CLASS = /(?:^|[\s_-]|is)(active|selected|current|checked|chosen|unread|starred|completed|disabled)(?=$|\s)/i;
/** "inactive" and "not-selected" say the opposite, and "hover:bg-active" or "text-disabled" only name a colour. */
const NO_STATE_CLASS = /\S*(?:(?:^|\s|\b)(?:not?|non|un|in|has|text|bg|color|border)[-_]|:|focus|hover|ripple|enter|leave|transition)\S*/gi;
const MAX_COMPARED = 60;

/** @type {(el: Element) => string} */
export function stateClassOf(el) {
  const classes = el.getAttribute('class')?.replace(NO_STATE_CLASS, ' ').split(/\s+/) ?? [];
  // "tab-active" beside "tab" is a state. "delete-selected" alone says what the button does.
  /** @type {(name: string) => boolean} */
  const namesAction = name => /^(?!is-)[a-z]+-[a-z]+$/.test(name) && !classes.some(other => other !== name && other.startsWith(name.split('-')[0]));
  return STATE_CLASS.exec(classes.filter(name => !namesAction(name)).join(' '))?.[1].toLowerCase() ?? '';
}

/** @type {(el: Element) => Element[]} The control, and the wrapper that holds nothing else, such as a list item. */
function withWrapper(el) {
  const parent = el.parentElement;
  return parent && parent !== document.body && !hasChildren(parent, 2) ? [el, parent] : [el];
}

/** @type {(el: Element) => string} */
function lookOf(el) {
  const { backgroundColor, borderBottomColor, fontWeight } = getComputedStyle(el);
  return backgroundColor + borderBottomColor + fontWeight;
}

/** @type {(el: Element) => boolean} Whether it alone, of three or more of its kind, has other classes and another look. */
function isOddOneOut(el) {
  const all = childrenOf(el.parentElement, MAX_COMPARED + 1);
  if (all.length < 3 || all.length > MAX_COMPARED) return false;
  const others = all.filter(other => other !== el && other.localName === el.localName);
  /** @type {(each: Element) => string} */
  const markup = each => `${each.getAttribute('class')} ${each.getAttribute('style')}`;
  const usual = others[0];
  if (others.length < 2 || markup(usual) === markup(el) || others.some(other => markup(other) !== markup(usual))) return false;
  const [own, theirs] = [el.getBoundingClientRect(), usual.getBoundingClientRect()];
  return Math.abs(own.height - theirs.height) < 4 && !!el.textContent?.trim() && others.every(other => lookOf(other) !== lookOf(el));
}

/** @type {(el: Element, declared: State[]) => State[]} */
export function styledStates(el, declared) {
  if (declared.some(([name]) => /^(checked|unchecked|selected|pressed|current|expanded|value|empty)$/.test(name))) return [];
  if (el.hasAttribute('aria-selected') || el.hasAttribute('aria-pressed')) return [];
  const word = withWrapper(el).map(stateClassOf).find(Boolean);
  if (word) return declared.some(([name]) => name === word) ? [] : [['class', word]];
  return !declared.length && withWrapper(el).some(isOddOneOut) ? [['highlighted']] : [];
}
