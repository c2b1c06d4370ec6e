// The in-page half of choosing an option, in a native list or a custom one.

import { focusedElement } from '../observe/dom.js';
import { declaredRole } from '../observe/kinds.js';
import { EVERYWHERE, LineWriter } from '../observe/lines.js';
import { NAME_LENGTH, nameOf } from '../observe/names.js';
import { describe, resolve } from '../observe/refs.js';
import { Refusal } from '../observe/refusal.js';
import { roleOf } from '../observe/roles.js';
import { fieldIn } from '../observe/segments.js';
import { LISTED_OPTIONS, optionList, valueOf } from '../observe/states.js';
import { fold } from '../observe/text.js';
import { visibleText } from '../observe/visibility.js';
import { compile } from '../observe/wording.js';
import { announceChange, setTypingTarget } from './fields.js';
/** @import { Described } from '../observe/refs.js' */
/** @import { Matcher } from '../observe/wording.js' */

/**
 * @template T
 * @param {T[]} options
 * @param {(option: T) => string[]} textsOf
 * @param {Matcher} asked
 * @param {boolean} exact
 * @returns {T[]} The exact matches, or else those that hold the text.
 */
export function matchOptions(options, textsOf, asked, exact) {
  const wanted = fold(asked.text).toLowerCase();
  const words = compile(asked);
  const [head, tail] = wanted.split('…'); // As the view shortens a long label.
  /** @type {((texts: string[], asShown: string) => boolean)[]} */
  const tests = [
    ([label]) => label === wanted,
    texts => texts.includes(wanted),
    ([label], asShown) => !exact && wanted !== '' && (words.test(asShown.normalize()) || (tail !== undefined && label.startsWith(head) && label.endsWith(tail))),
  ];
  const texts = options.map(option => textsOf(option).map(fold));
  for (const test of tests) {
    const found = options.filter((_, i) => test(texts[i].map(each => each.toLowerCase()), texts[i][0]));
    if (found.length) return test === tests[2] ? found : found.slice(0, 1);
  }
  return [];
}

/** @type {(text: string, found: string[], all: string) => Refusal} */
const noSuchOption = (text, found, all) => new Refusal('invalid', found.length
  ? `Several options hold ${JSON.stringify(text)}: ${found.slice(0, 10).join(' | ')}. Give one in full.`
  : `There is no option ${JSON.stringify(text)}. ${all ? 'The options: ' + all : 'No list of options opened.'}`);

/** @type {(ref: string) => string | null} Empties a list that takes several choices, and gives what it shows if the page undid that. */
export function clearChoices(ref) {
  const select = /** @type {HTMLSelectElement} */ (fieldIn(resolve(ref)));
  if (!select.selectedOptions.length) return null;
  setTypingTarget(select);
  select.focus({ preventScroll: true });
  select.selectedIndex = -1;
  announceChange(select);
  return valueOf(select) || null;
}

/** @type {{select: HTMLSelectElement, option: HTMLOptionElement, changed: boolean} | null} */
let choice = null;

/**
 * Moves a native list to the option next to the wanted one, so that one real arrow key makes the choice.
 * @type {(ref: string, asked: Matcher, exact: boolean, byKey: boolean) => {label: string, key: string, joins?: boolean}}
 */
export function beginChoice(ref, asked, exact, byKey) {
  const select = /** @type {HTMLSelectElement} */ (fieldIn(resolve(ref)));
  const options = [...select.options].filter(option => !option.matches(':disabled') && !option.hidden);
  const found = matchOptions(options, option => [option.label, option.value], asked, exact);
  if (found.length !== 1) throw noSuchOption(asked.text, found.map(option => option.label), optionList(select));
  const [option] = found;
  const mine = (choice = { select, option, changed: option.selected });
  setTypingTarget(select);
  select.focus({ preventScroll: true });
  const at = options.indexOf(option);
  const neighbour = options[at - 1] ?? options[at + 1];
  if (select.multiple) return { label: fold(option.label), key: '', joins: [...select.selectedOptions].some(each => each !== option) };
  if (option.selected || !byKey || !neighbour || focusedElement() !== select) return { label: fold(option.label), key: '' };
  neighbour.selected = true;
  select.addEventListener('input', () => (mine.changed = option.selected), { once: true, capture: true });
  select.addEventListener('change', () => (mine.changed ||= option.selected), { once: true, capture: true });
  return { label: fold(option.label), key: at ? 'ArrowDown' : 'ArrowUp' };
}

/** @returns {string | null} Makes the choice directly if no key did, and gives what the list shows if the page undid it. */
export function finishChoice() {
  if (!choice?.select.isConnected) return null;
  const { select, option, changed } = choice;
  choice = null;
  if (!changed) {
    option.selected = true;
    announceChange(select);
  }
  return option.selected || !option.isConnected ? null : valueOf(select);
}

/** @type {WeakSet<Element>} */
let offeredBefore = new WeakSet();

/** @returns {Element[]} */
const shownControls = () => new LineWriter(EVERYWHERE).write().flatMap(line => {
  const controls = line.parts.flatMap(part => (typeof part === 'string' ? [] : part.el));
  return controls.length ? controls : line.owner;
});

/** @type {(ref: string) => boolean} Notes what is shown, and says whether the custom list still has to be opened. */
export function beforeOpening(ref) {
  const el = resolve(ref);
  offeredBefore = new WeakSet(shownControls());
  return el.getAttribute('aria-expanded') !== 'true' && declaredRole(el) !== 'listbox';
}

/** @type {(asked: Matcher, exact: boolean) => Described} The option of a custom list: one that says so, or that has just appeared. */
export function findOption(asked, exact) {
  const shown = shownControls();
  const declared = shown.filter(el => /^(option|menuitem|treeitem)/.test(declaredRole(el)));
  const options = [...new Set([...shown.filter(el => !offeredBefore.has(el)), ...declared])];
  /** @type {(el: Element) => string} */
  const label = el => nameOf(el, roleOf(el));
  const found = matchOptions(options, el => [label(el), visibleText(el, NAME_LENGTH)], asked, exact);
  if (found.length !== 1) throw noSuchOption(asked.text, found.map(label), options.slice(0, LISTED_OPTIONS).map(label).join(' | '));
  return describe(found[0]);
}
