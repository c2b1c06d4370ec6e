// The in-page half of choosing an option, in a native list or a custom one.

import { EVERYWHERE } from '../observe/bands.js';
import { stateClassOf } from '../observe/chosen.js';
import { childrenOf, closest, focusedElement, isShown, within } from '../observe/dom.js';
import { declaredRole } from '../observe/kinds.js';
import { LineWriter } from '../observe/lines.js';
import { NAME_LENGTH, nameOf, referenced } from '../observe/names.js';
import { partlyDrawnIn } from '../observe/read.js';
import { describe, nodeOf, resolve } from '../observe/refs.js';
import { Refusal } from '../observe/refusal.js';
import { roleOf } from '../observe/roles.js';
import { fieldIn } from '../observe/segments.js';
import { LISTED_OPTIONS, optionList, tickOf, valueOf } from '../observe/states.js';
import { fold } from '../observe/text.js';
import { visibleText } from '../observe/visibility.js';
import { matchOptions } from '../observe/wording.js';
import { announceChange, setTypingTarget } from './fields.js';
import { Sweep } from './sweep.js';
/** @import { Line } from '../observe/lines.js' */
/** @import { Described } from '../observe/refs.js' */
/** @import { Matcher } from '../observe/wording.js' */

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

/** @type {{select: HTMLSelectElement, option: HTMLOptionElement, wanted: boolean, changed: boolean} | null} */
let choice = null;

/**
 * Moves a native list to the option next to the wanted one, so that one real arrow key makes the choice.
 * @type {(ref: string, asked: Matcher, exact: boolean, byKey: boolean, undo: boolean) => {label: string, key: string, joins?: boolean}}
 */
export function beginChoice(ref, asked, exact, byKey, undo) {
  const select = /** @type {HTMLSelectElement} */ (fieldIn(resolve(ref)));
  const options = [...select.options].filter(option => !option.matches(':disabled') && !option.hidden);
  const found = matchOptions(options, option => [option.label, option.value], asked, exact);
  if (found.length !== 1) throw noSuchOption(asked.text, found.map(option => option.label), optionList(select));
  const [option] = found;
  const mine = (choice = { select, option, wanted: !undo, changed: option.selected !== undo });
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
  const { select, option, wanted, changed } = choice;
  choice = null;
  if (!changed) {
    option.selected = wanted;
    announceChange(select);
  }
  return option.selected === wanted || !option.isConnected ? null : valueOf(select);
}

/** @type {Set<Element>} */
let offeredBefore = new Set();
/** @type {Element | null} The custom list that a choice is being made in. */
let chooser = null;

/** How long a list that draws only the options in sight is scrolled through, in milliseconds. */
const SWEEP_LIMIT = 10000;

/** @type {(lines: Line[]) => Element[]} */
const shownIn = lines => lines.filter(line => !line.remark).flatMap(line => {
  const controls = line.parts.flatMap(part => (typeof part === 'string' ? [] : part.el));
  return controls.length ? controls : line.owner;
});

/** @type {(ref: string) => boolean} Notes what is shown, and says whether the custom list still has to be opened. */
export function beforeOpening(ref) {
  const given = resolve(ref);
  // An open list may cover its button, so that only its options are in the view.
  const el = (chooser = declaredRole(given) === 'option' ? closest(given, each => declaredRole(each) === 'listbox') ?? given : given);
  offeredBefore = new Set(shownIn(new LineWriter(EVERYWHERE).write()));
  const open = el.getAttribute('aria-expanded') === 'true' || /^(listbox|option)$/.test(declaredRole(el));
  if (open) for (const each of offeredBefore) if (floatsBeside(each, el)) offeredBefore.delete(each);
  return !open;
}

/** @type {(el: Element, button: Element) => boolean} Whether it is in a layer, or in the next element, right under or over the button. */
function floatsBeside(el, button) {
  const list = closest(el, each => within(button, each) || each === button.nextElementSibling || /absolute|fixed/.test(getComputedStyle(each).position));
  if (!list || within(button, list)) return false;
  const [a, b] = [list.getBoundingClientRect(), button.getBoundingClientRect()];
  return a.left < b.right && b.left < a.right && a.top < b.bottom + 40 && b.top < a.bottom + 40;
}

/** @returns {boolean} Whether the click on the custom list took options away and brought none. */
export function hasClosed() {
  const shown = new Set(shownIn(new LineWriter(EVERYWHERE).write()));
  const besides = (/** @type {Element} */ el) => !!chooser && !within(el, chooser);
  const closed = [...offeredBefore.difference(shown)].some(besides) && ![...shown.difference(offeredBefore)].some(besides) && chooser?.ariaExpanded !== 'true';
  if (closed) offeredBefore = shown;
  return closed;
}

/** @type {(ref: string) => {several?: boolean, inPlace?: boolean, undeclared?: boolean, chosen?: boolean}} */
export function optionState(ref) {
  const el = nodeOf(ref);
  if (!el?.isConnected || !isShown(el) || !chooser) return {};
  const box = el.matches('[type=checkbox]') ? el : el.querySelector('[type=checkbox]');
  const several = !!box || declaredRole(el) === 'menuitemcheckbox' || !!closest(el, each => each.ariaMultiSelectable === 'true');
  const marked = { checked: true, unchecked: false }[tickOf(box ?? el)] ?? { true: true, false: false }[el.ariaSelected ?? ''];
  // Some lists call the option under the pointer selected. Their field shows which ones really are.
  const hovered = /highlight/i.test(el.getAttribute('class') ?? '');
  const shown = () => visibleText(chooser?.closest('[role=combobox]') ?? el, 2000, each => within(el, each)).includes(visibleText(el, NAME_LENGTH));
  // With no state in the markup, a class is all that there is, and nothing says whether the list takes several choices.
  if (marked === undefined && !hovered && !several) return { undeclared: true, chosen: stateClassOf(el) === 'checked' || undefined };
  return { several, inPlace: declaredRole(chooser) === 'listbox', chosen: hovered ? shown() : marked };
}

/** @returns {string} What the custom list's own field shows. */
export const shownChoice = () => (chooser?.isConnected ? valueOf(chooser) || visibleText(chooser, NAME_LENGTH) : '');

/** @type {(ref: string) => {itself: boolean, rival: string}} Whether the list's field shows this option, or else which other it shows. */
export function choiceBeside(ref) {
  const [el, shown] = [resolve(ref), shownChoice()];
  const itself = textsOf(el).includes(shown);
  return { itself, rival: !itself && childrenOf(el.parentElement, 500).some(other => textsOf(other).includes(shown)) ? shown : '' };
}

/** @type {(el: Element) => string} */
const label = el => nameOf(el, roleOf(el));

/** @type {(el: Element) => string[]} */
const textsOf = el => [label(el), visibleText(el, NAME_LENGTH)];

/** @type {(el: Element) => boolean} */
const isOption = el => /^(option|menuitem|treeitem)/.test(declaredRole(el));

/** @type {(shown: Element[]) => Element[]} Those of the list that the chooser names as its own, or else of the one that has just opened. */
function optionsAmong(shown) {
  const lists = !chooser ? [] : declaredRole(chooser) === 'listbox' ? [chooser] : [...referenced(chooser, 'aria-controls'), ...referenced(chooser, 'aria-owns')];
  const own = shown.filter(el => lists.some(list => list !== el && within(el, list)));
  if (own.some(isOption)) return own;
  const fresh = shown.filter(el => !offeredBefore.has(el));
  return fresh.some(isOption) ? fresh : [...new Set([...fresh, ...shown.filter(isOption)])];
}

/** @type {(asked: Matcher, exact: boolean) => Promise<Described>} The option of a custom list. */
export async function findOption(asked, exact) {
  const writer = new LineWriter(EVERYWHERE);
  const shown = shownIn(writer.write());
  const options = optionsAmong(shown);
  const list = partlyDrawnIn(writer).find(({ el }) => el !== document.scrollingElement && options.some(option => within(option, el)));
  // Part of an option's text may be the whole of one that is not drawn yet.
  const found = matchOptions(options, textsOf, asked, exact || !!list);
  if (found.length === 1) return describe(found[0]);
  if (list) return describe(await sweepForOption(new Sweep(list), asked, exact));
  throw noSuchOption(asked.text, found.map(label), listed(options.map(label)));
}

/** @type {(labels: string[]) => string} */
const listed = labels => [...labels.slice(0, LISTED_OPTIONS), ...(labels.length > LISTED_OPTIONS ? [`and ${labels.length - LISTED_OPTIONS} more`] : [])].join(' | ');

/** @type {(sweep: Sweep, asked: Matcher, exact: boolean) => Promise<Element>} */
async function sweepForOption(sweep, asked, exact) {
  const deadline = performance.now() + SWEEP_LIMIT;
  /** @type {Map<string, number>} Where each option was seen. */
  const places = new Map();
  /** @type {(whole: boolean) => Element | undefined} */
  const inSight = whole => matchOptions(shownIn(sweep.lines), textsOf, asked, whole)[0];
  const ended = await sweep.run(lines => {
    for (const el of shownIn(lines)) places.set(label(el), sweep.position);
    return !!inSight(true);
  }, () => deadline);
  const partial = ended ? matchOptions([...places.keys()], each => [each], asked, exact) : [];
  if (partial.length === 1) await sweep.moveTo(places.get(partial[0]) ?? 0);
  const option = inSight(partial.length !== 1);
  if (option) return option;
  await sweep.moveTo(sweep.origin);
  if (ended) throw noSuchOption(asked.text, partial, listed([...places.keys()]));
  throw new Refusal('invalid', `${JSON.stringify(asked.text)} is not among the first ${places.size} options, and the list goes on.`).advise('Type into it to narrow it down, or scroll it.');
}
