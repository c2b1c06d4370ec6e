// The in-page half of typing and uploading. The keys themselves come from the browser.

import { closest, focusedElement, isShown, within } from '../observe/dom.js';
import { editorFedBy, isCodeEditor } from '../observe/editors.js';
import { declaredRole, isEditor, NAMED_BY_LABEL, takesText } from '../observe/kinds.js';
import { mention } from '../observe/names.js';
import { nodeOf, noteTarget, resolve } from '../observe/refs.js';
import { Refusal } from '../observe/refusal.js';
import { controlRole, hasAny } from '../observe/roles.js';
import { fieldIn, isSegmented, segmentedFormat, segmentsOf } from '../observe/segments.js';
import { isDisabled, isPassword, markSecret, VALUE_FORMATS, valueOf } from '../observe/states.js';
import { visibleText } from '../observe/visibility.js';
import { focusBefore, noteWhereabouts } from './caret.js';

/** @type {Element | null} The field that keys are going to. */
let typingInto = null;

export const typingTarget = () => typingInto;

/** @param {Element} field */
export function setTypingTarget(field) {
  typingInto = field;
}

/** @param {string} ref */
export const describeField = ref => ({ ...fieldKind(fieldIn(resolve(ref))), origin: window.origin });

/** @type {(el: Element) => {kind: string, multiline?: boolean, opens?: boolean, several?: boolean, prose?: boolean}} How the element takes a value. */
function fieldKind(el) {
  const multiline = !(el instanceof HTMLInputElement);
  if (isDisabled(el)) throw new Refusal('disabled', `${mention(el)} is disabled. Something else on the page must be done first.`);
  if (el instanceof HTMLSelectElement) return { kind: 'select', multiline, several: el.multiple };
  if (isSegmented(el)) return { kind: 'segments' };
  if (isCodeEditor(el)) return { kind: el.hasAttribute('readonly') ? 'readonly' : 'code', multiline, prose: true };
  if (el instanceof HTMLInputElement) {
    if (el.type === 'file') return { kind: 'file', multiline };
    if (VALUE_FORMATS[el.type] || el.type === 'range') return { kind: 'value', multiline };
  }
  const role = controlRole(el);
  const opens = takesText(el) || role === 'combobox' || role === 'listbox' || declaredRole(el) === 'option' || !role || hasAny(el, 'aria-haspopup', 'aria-expanded', 'aria-controls') ||
    /select|drop|menu|picker|combo/i.test(`${el.getAttribute('class')} ${el.id} ${el.parentElement?.getAttribute('class')}`) || /[▾▼⌄]|^(choose|select|pick)/i.test(visibleText(el, 80));
  const suggests = el instanceof HTMLTextAreaElement && hasAny(el, 'aria-autocomplete', 'aria-haspopup') && /^.{0,200}$/.test(el.value);
  const prose = multiline && !suggests && declaredRole(el) !== 'searchbox' && !el.closest('[role=combobox]');
  if (takesText(el)) return { kind: el.hasAttribute('readonly') ? 'readonly' : codeBoxes(el).length > 1 ? 'boxes' : 'text', multiline, opens, prose };
  return { kind: role === 'slider' ? 'slider' : NAMED_BY_LABEL.has(role) ? 'custom' : 'none', multiline, opens };
}

/** @type {(el: Element) => HTMLInputElement[]} `el` and the boxes after it, if a code is split into one box a character. */
export function codeBoxes(el) {
  /** @type {(input: Element) => boolean} */
  const isBox = input => input instanceof HTMLInputElement && takesText(input) && isShown(input) &&
    (input.maxLength === 1 || (input.autocomplete === 'one-time-code' && input.offsetWidth < 70));
  if (!isBox(el)) return [];
  let levels = 4;
  const group = closest(el, each => levels-- <= 0 || each.querySelectorAll('input').length > 1) ?? el;
  const boxes = [...group.querySelectorAll('input')].filter(isBox);
  return boxes.slice(boxes.indexOf(/** @type {HTMLInputElement} */ (el)));
}

/**
 * Focuses the field and selects its content, so that the next key replaces it.
 * @param {string} ref
 * @param {number} box Which of a split code's boxes, from 0.
 * @returns {{filled: boolean} | null} Null when there is no such box.
 */
export function selectContent(ref, box) {
  const known = nodeOf(ref);
  const focused = focusedElement();
  let el = known?.isConnected ? fieldIn(known) : null;
  if (el && box) el = codeBoxes(el)[box];
  // Clicking a search box often opens another, which is then the one meant.
  else if (focused && takesText(focused) && focused !== focusBefore()) el = focused;
  if (box && !el) return null;
  if (!el || !takesText(el)) throw new Refusal('invalid', 'The element takes no text. Click it, and use what it opens.');
  /** @type {HTMLElement} */ (el).focus({ preventScroll: true });
  if (!within(focusedElement(), el)) throw new Refusal('disabled', `${mention(el)} does not take the focus, so nothing was typed.`);
  if (!box) typingInto = el;
  if (!valueOf(el)) markSecret(el, false);
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) el.select();
  else getSelection()?.selectAllChildren(el);
  return { filled: valueOf(el) !== '' };
}

/**
 * An editor with a model of its own garbles inserted line breaks, and Enter may send a message. All of them take a paste.
 * @type {(text: string, whole: boolean) => string | null} What the editor held before, if the page took the paste.
 */
export function pasteLines(text, whole) {
  if (!typingInto || !(isEditor(typingInto) || editorFedBy(typingInto))) return null;
  const before = valueOf(typingInto);
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  // Given plain text alone, some drop the blank lines. But paragraphs put into a text would take away the style of the one that is there.
  const paragraphs = text.split('\n').map(line => line.replaceAll('&', '&amp;').replaceAll('<', '&lt;') || '<br>');
  if (whole && isEditor(typingInto) && !/^[ \t]|\t| {2}/m.test(text)) clipboardData.setData('text/html', paragraphs.map(line => `<p>${line}</p>`).join(''));
  return typingInto.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true })) ? null : before;
}

/** @type {(ref: string) => Element} Takes no click, which in a text could follow a link or tick a box. */
export function focusEditor(ref) {
  typingInto = fieldIn(resolve(ref));
  if (!within(focusedElement(), typingInto)) focusRef(ref);
  noteTarget(typingInto);
  return typingInto;
}

/** @type {(el: Element) => string[]} What the fields after `el` in its group hold. A page may spread one value over several. */
function valuesAfter(el) {
  let levels = 3;
  const group = closest(el, each => levels-- <= 0 || each.querySelectorAll('input').length > 1);
  const inputs = [...group?.querySelectorAll('input') ?? []].filter(input => takesText(input) && isShown(input) && !isPassword(input));
  return inputs.slice(inputs.indexOf(/** @type {HTMLInputElement} */ (el)) + 1).slice(0, 30).map(input => input.value);
}

/** @returns {{value: string, position: string, hidden: boolean, after: string[], drawn: boolean} | null} Null when the field has gone. */
export function readBack() {
  const el = typingInto?.isConnected ? typingInto : focusedElement();
  if (!el || !(takesText(el) || el === typingInto)) return null;
  const boxes = codeBoxes(el);
  return {
    value: boxes.length > 1 ? boxes.map(box => box.value).join('') : valueOf(el), hidden: isPassword(el), drawn: isCodeEditor(el),
    position: controlRole(el) !== 'slider' ? '' : el instanceof HTMLInputElement ? el.value : el.ariaValueNow ?? '',
    after: el instanceof HTMLInputElement && boxes.length <= 1 && !isPassword(el) ? valuesAfter(el) : [],
  };
}

/** @param {Element} el */
export function announceChange(el) {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * Sets a date, time, colour or range. Keys would have to follow the layout of the browser's locale.
 * @type {(ref: string, text: string, secret: boolean) => void}
 */
export function setValue(ref, text, secret) {
  const el = /** @type {HTMLInputElement} */ (fieldIn(resolve(ref)));
  const probe = Object.assign(document.createElement('input'), { type: el.type });
  probe.value = text = text.trim();
  const valid = el.type === 'range' ? /^-?[\d.]+$/.test(text) : el.type === 'color' ? /^#[\da-f]{6}$/i.test(text) : probe.value !== '' || !text;
  if (!valid) throw new Refusal('invalid', `${mention(el)} takes ${VALUE_FORMATS[el.type] ? 'the form ' + VALUE_FORMATS[el.type] : 'a number'}.`);
  if (el.readOnly) throw new Refusal('disabled', `${mention(el)} is read-only.`);
  el.focus({ preventScroll: true });
  const before = el.value;
  el.value = text;
  if (secret) markSecret(el, true);
  typingInto = el;
  if (el.type !== 'range' || el.value !== before) announceChange(el);
}

/**
 * Puts a range one step short of a value, and returns the key for that step, or '' if there is none.
 * Some sliders, such as React Aria's, tell their app of a value only after a key or a drag.
 * @type {(ref: string, text: string) => string}
 */
export function approachValue(ref, text) {
  const el = /** @type {HTMLInputElement} */ (fieldIn(resolve(ref)));
  if (el.type !== 'range' || el.readOnly || el.step.toLowerCase() === 'any' || !/^-?[\d.]+$/.test(text.trim())) return '';
  const probe = /** @type {HTMLInputElement} */ (el.cloneNode());
  probe.value = text.trim();
  const goal = probe.value;
  el.focus({ preventScroll: true });
  if (goal === el.value || focusedElement() !== el || getComputedStyle(el).writingMode !== 'horizontal-tb') return '';
  const rises = Number(goal) > Number(el.value);
  probe.stepUp(rises ? -1 : 1);
  el.value = probe.value;
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  return rises ? 'ArrowUp' : 'ArrowDown';
}

/** @type {(ref: string) => {value: number, min: number, max: number, vertical: boolean}} Focuses a custom slider too. */
export function sliderState(ref) {
  const el = /** @type {HTMLElement} */ (resolve(ref));
  noteTarget(el);
  typingInto = el;
  el.focus({ preventScroll: true });
  // Keys must not go to what had the focus before.
  if (!within(focusedElement(), el)) /** @type {HTMLElement | null} */ (focusedElement())?.blur();
  return { value: Number(el.ariaValueNow), min: Number(el.ariaValueMin), max: Number(el.ariaValueMax), vertical: el.ariaOrientation === 'vertical' };
}

/** @param {string} ref */
export function focusRef(ref) {
  const el = /** @type {HTMLElement} */ (fieldIn(resolve(ref)));
  noteTarget(el);
  el.focus();
  noteWhereabouts();
  if (!within(focusedElement(), el)) throw new Refusal('invalid', `${mention(el)} does not take the focus. Click it, or press the key without a ref.`);
}

/** @type {(ref: string, index: number) => void} */
export function focusSegment(ref, index) {
  const field = fieldIn(resolve(ref));
  setTypingTarget(field);
  const segment = segmentsOf(field)[index];
  segment?.focus({ preventScroll: true });
  if (focusedElement() !== segment) throw new Refusal('disabled', `${mention(field)} does not take the focus. Click it to see whether it opens a picker.`);
}

/** @type {(ref: string, text: string) => string[]} What to type into each segment. */
export function splitForSegments(ref, text) {
  const el = fieldIn(resolve(ref));
  const segments = segmentsOf(el);
  if (!text.trim()) return segments.map(() => '');
  const pieces = text.match(/\d+|\p{L}+/gu) ?? [];
  // A number that is too large would spill into the next segment and make another date.
  if (pieces.length !== segments.length || pieces.some((piece, i) => Number(piece) > Number(segments[i].ariaValueMax ?? Infinity))) {
    throw new Refusal('invalid', `${mention(el)} takes the form ${segmentedFormat(el)}.`);
  }
  return pieces;
}
