// Where the focus, the caret, the selection and the panes around them are. Moving them is all that some actions do.

import { closest, focusedElement, parentOf, within } from '../observe/dom.js';
import { editorFedBy } from '../observe/editors.js';
import { holdsFrame } from '../observe/frames.js';
import { takesText } from '../observe/kinds.js';
import { mention } from '../observe/names.js';
import { isPassword, VALUE_LENGTH } from '../observe/states.js';
import { clip, fold } from '../observe/text.js';
import { surfaceOf } from '../observe/visibility.js';

/** @typedef {{focus: Element | null, selected: string, caret: unknown[]}} Whereabouts */

/** @type {(el: Element | null) => unknown[]} Differs whenever the caret has moved. */
function caretIn(el) {
  if (!el || !takesText(el)) return [];
  const { selectionStart, selectionEnd } = Reflect.get(el, 'editContext') ?? el;
  const { focusNode, focusOffset } = getSelection() ?? {};
  // A code editor carries its field along with the caret.
  return [selectionStart, selectionEnd, focusNode, focusOffset, editorFedBy(el) && JSON.stringify(el.getBoundingClientRect())];
}

/** @type {(el: Element) => number} */
const offsetOf = el => Math.round(el.scrollTop) * 1e5 + Math.round(el.scrollLeft);

/** @type {(focus: Element | null) => Map<Element, number>} A key scrolls what has the focus, or else what was last clicked. */
function offsetsAround(focus) {
  const offsets = new Map();
  const clicked = getSelection()?.anchorNode;
  for (const start of [focus, clicked && parentOf(clicked), document.scrollingElement]) closest(start ?? null, el => offsets.has(el) || !offsets.set(el, offsetOf(el)));
  return offsets;
}

/** @type {Map<Element, number>} When the action began. */
let offsetsBefore = new Map();

/** Whether one of those panes has moved, which is known here before any scroll event comes. */
export const hasScrolled = () => offsetsBefore.entries().some(([el, offset]) => el.isConnected && offsetOf(el) !== offset);

/** @returns {Whereabouts} */
function whereabouts() {
  const focus = focusedElement();
  const selected = focus && isPassword(focus) ? '' : clip(fold(getSelection()?.toString().slice(0, 2000)), VALUE_LENGTH);
  return { focus, selected, caret: caretIn(focus) };
}

/** @type {Whereabouts} When the action began. */
let before = { focus: null, selected: '', caret: [] };

export function noteWhereabouts() {
  before = whereabouts();
  offsetsBefore = offsetsAround(before.focus);
}

export const focusBefore = () => before.focus;

/** @type {(el: Element) => string} Where in a field the caret is, if that can be told. */
function caretPlace(el) {
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) || editorFedBy(el)) return '';
  if (isPassword(el) || el.selectionStart === null || !el.value) return '';
  if (el.selectionStart === 0) return 'at the start';
  return el.selectionStart === el.value.length ? 'at the end' : `after character ${el.selectionStart} of ${el.value.length}`;
}

/**
 * What has moved since the action began. A click always puts the focus on what it hits, which is news only in a field.
 * @type {(clicked: Element | null) => {focus?: string, field?: boolean, place?: string, selected?: string, unselected?: boolean} | null}
 */
export function movedWhereabouts(clicked) {
  const now = whereabouts();
  const { focus } = now;
  if (now.selected !== before.selected && now.selected) return { selected: now.selected, focus: focus !== before.focus && focus && takesText(focus) ? mention(focus) : '' };
  if (!focus || focus === document.body || holdsFrame(focus) || !document.hasFocus()) {
    const left = !clicked && before.focus && before.focus !== focus && before.focus !== document.body && before.focus.isConnected && !holdsFrame(before.focus) && !(focus && holdsFrame(focus));
    return left ? { focus: 'nothing on the page' } : before.selected && !now.selected ? { unselected: true } : null;
  }
  const moved = now.caret.some((part, i) => part !== before.caret[i]);
  if (takesText(focus) && (focus !== before.focus || moved)) return { focus: mention(focus), field: true, place: caretPlace(focus) };
  if (focus !== before.focus && !(clicked && (within(clicked, surfaceOf(focus)) || within(focus, clicked)))) return { focus: mention(focus) };
  return before.selected && !now.selected ? { unselected: true } : null;
}
