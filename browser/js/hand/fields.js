// Follows what a person types, chooses and presses.

import { closest, focusedElement } from '../observe/dom.js';
import { isEditor, takesText } from '../observe/kinds.js';
import { isPassword, valueOf } from '../observe/states.js';
import { flushClick, togglePointing } from './pointer.js';
import { holdBack, report } from './report.js';

/** @type {Record<string, string>} */
const SECRET_NAMES = { 'current-password': 'PASSWORD', 'new-password': 'PASSWORD', 'one-time-code': 'ONE_TIME_CODE', 'cc-number': 'CARD_NUMBER', 'cc-csc': 'CARD_CODE' };
const WINDOWS_OWN = /^(F\d+|Alt\+.*|(Control|Meta)\+(Shift\+.*|Tab|Page.*|[-+=0lntwrfp]))$/;
/** Long enough for a page to have sent a message and emptied its box. */
const SENDING_TIME = 50;

/** @type {WeakSet<Element>} A button may show a password as plain text. */
const passwords = new WeakSet();
/** @type {Map<HTMLSelectElement, boolean[]>} What was chosen in a list before the person opened it. */
const choices = new Map();
/** @type {Set<string>} */
const heldKeys = new Set();
let textAtKey = '';
/** @type {Element | null} A field whose new text is yet to be reported. */
let edited = null;

/** @type {(event: Event) => Element | null} */
const fieldOf = event => closest(event.composedPath()[0] === event.target ? focusedElement() ?? null : /** @type {Element} */ (event.composedPath()[0]), el => takesText(el) || el.matches('input,select'));

export function notePasswords() {
  for (const el of document.querySelectorAll('input[type=password]')) passwords.add(el);
}

/** @param {Element} el */
function reportText(el) {
  if (isPassword(el)) passwords.add(el);
  const secret = passwords.has(el) ? 'PASSWORD' : SECRET_NAMES[el.getAttribute('autocomplete')?.split(' ').at(-1) ?? ''];
  flushClick();
  report('type', el, { text: el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el.value : valueOf(el), secret });
}

/** @param {Event} event Whoever caused it. */
export function noteChoices(event) {
  const el = event.composedPath()[0];
  const list = el instanceof Element ? el.closest('select') : null;
  if (list) choices.set(list, [...list.options].map(option => option.selected));
}

/** @param {HTMLSelectElement} list Its choice is undone, for Go to make again. */
function reportChoice(list) {
  const before = choices.get(list) ?? [];
  const changed = [...list.options].filter((option, i) => option.selected !== !!before[i] && (list.multiple || option.selected)).map(option => ({ text: option.label, deselect: !option.selected }));
  [...list.options].forEach((option, i) => (option.selected = !!before[i]));
  flushClick();
  for (const each of changed) report('select', list, each);
}

/** @param {Event} event An input or a change. */
export function onEdit(event) {
  const target = event.composedPath()[0];
  const el = target instanceof HTMLInputElement || target instanceof HTMLSelectElement ? target : fieldOf(event);
  if (el instanceof HTMLSelectElement) {
    holdBack(event);
    if (event.type === 'input') reportChoice(el);
  } else if (el && event.type === 'input' && !el.matches('[type=checkbox],[type=radio],[type=file]')) {
    if (edited !== el) flushEdit();
    edited = el;
    // A date field's script, for one, rewrites what has been typed into its parts.
    if (isEditor(el)) setTimeout(flushEdit);
    else flushEdit();
  }
}

export function flushEdit() {
  if (edited) reportText(edited);
  edited = null;
}

/** @param {HTMLInputElement} input One whose file chooser has opened. It may be outside the document. */
export function watchChooser(input) {
  input.addEventListener('input', () => report('upload', input, { count: input.files?.length }), { once: true, capture: true });
}

/** @type {(event: KeyboardEvent) => string} */
const chordOf = ({ key, ctrlKey, metaKey, altKey, shiftKey }) =>
  [ctrlKey && 'Control', metaKey && 'Meta', altKey && 'Alt', shiftKey && (key.length > 1 || ctrlKey || metaKey) && 'Shift', key === ' ' ? 'Space' : key].filter(Boolean).join('+');

/** @type {(chord: string, field: Element) => boolean} */
function isForTheField(chord, field) {
  if (field instanceof HTMLSelectElement || field.matches('[type=range],[type=date],[type=time],[type=number]')) return chord !== 'Escape' && (chord !== 'Enter' || field instanceof HTMLSelectElement);
  if (!takesText(field)) return false;
  return !/^(Escape|(Control|Meta)\+(Enter|s|k))$/.test(chord) && (!(field instanceof HTMLInputElement) || !/^(Enter|ArrowUp|ArrowDown)$/.test(chord));
}

/** @param {KeyboardEvent} event */
export function onKeyDown(event) {
  const [chord, field] = [chordOf(event), fieldOf(event)];
  if (event.isComposing || /^(Control|Meta|Alt|AltGraph|Shift|CapsLock|Dead|Process|Unidentified)$/.test(event.key)) return;
  flushClick();
  textAtKey = field && isEditor(field) ? valueOf(field) : '';
  if (chord === 'F2') {
    holdBack(event);
    togglePointing();
  } else if (event.key === 'Tab' && !WINDOWS_OWN.test(chord)) report('pressed', null, { text: chord });
  else if (field && chord === 'Enter' && isForTheField(chord, field) && takesText(field)) {
    const before = valueOf(field).trim();
    setTimeout(() => before && (!field.isConnected || !valueOf(field).trim() || (event.defaultPrevented && !isEditor(field))) && report('pressed', null, { text: chord }), SENDING_TIME);
  } else if (!WINDOWS_OWN.test(chord) && !(field && isForTheField(chord, field))) {
    holdBack(event);
    heldKeys.add(event.code);
    const focused = focusedElement();
    report('press', focused && focused !== document.body ? focused : null, { text: chord });
  }
}

/** @param {KeyboardEvent} event Some editors change their text by themselves, with no input event. */
export function onKeyUp(event) {
  const field = fieldOf(event);
  if (heldKeys.delete(event.code)) holdBack(event);
  else if (field && isEditor(field) && event.key !== 'Tab' && valueOf(field) !== textAtKey && (event.key !== 'Enter' || valueOf(field).trim())) reportText(field);
}
