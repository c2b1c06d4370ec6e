// A date or time field drawn as a group of spin buttons is one field to a person, so it is one here.

import { closest, isShown, shadowOf } from './dom.js';
import { declaredRole, isEditor, isField, takesText } from './kinds.js';
import { fold } from './text.js';
import { isFormMirror } from './visibility.js';

/** @type {(el: Element) => HTMLElement[]} Empty unless `el` is such a field. */
export function segmentsOf(el) {
  if (declaredRole(el) !== 'group' || el.querySelector('[role=group]')) return [];
  const segments = [.../** @type {NodeListOf<HTMLElement>} */ (el.querySelectorAll('[role=spinbutton]:not(input)'))];
  const text = segments.length > 1 ? segmentedText(segments) : '';
  // Any more text than separators, and these are fields with labels of their own.
  return text && text.length <= segments.reduce((sum, each) => sum + fold(each.textContent).length + 3, 0) ? segments : [];
}

/** @type {(el: Element) => boolean} */
export const isSegmented = el => segmentsOf(el).length > 0;

/** @type {(segments: Element[]) => string} */
function segmentedText(segments) {
  const range = document.createRange();
  range.setStartBefore(segments[0]);
  range.setEndAfter(segments[segments.length - 1]);
  return fold(range.toString().replace(/\p{Cf}/gu, ''));
}

/** @type {(el: Element) => string} */
export function segmentedValue(el) {
  const segments = segmentsOf(el);
  return segments.some(each => /\d/.test(each.textContent ?? '')) ? segmentedText(segments) : '';
}

/** @type {(el: Element) => string} The placeholder while there is one, else the parts by name. */
export function segmentedFormat(el) {
  const segments = segmentsOf(el);
  return segmentedValue(el) ? segments.map(each => fold(each.ariaLabel).split(',')[0]).join(' ') : segmentedText(segments);
}

/** @type {(el: Element) => Element} A wrapper or a label stands for the one field that it holds. */
export function fieldIn(el) {
  if (isField(el) || takesText(el) || isSegmented(el)) return el;
  if (el instanceof HTMLLabelElement && el.control) return el.control;
  const inner = [...(shadowOf(el) ?? el).querySelectorAll('input,textarea,select,[contenteditable]')].filter(each => isShown(each) && !isFormMirror(each));
  return inner.length === 1 ? inner[0] : closest(el, isEditor) ?? el;
}
