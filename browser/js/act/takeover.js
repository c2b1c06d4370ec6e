// Keeps track of the fields that a person types in during a take-over, so that they can be hidden afterwards.

import { focusedElement } from '../observe/dom.js';
import { takesText } from '../observe/kinds.js';
import { markSecret } from '../observe/states.js';

/** @type {Set<Element>} */
const typedIn = new Set();

/** @param {Event} event */
function noteField(event) {
  const field = focusedElement();
  if (event.isTrusted && field) typedIn.add(field);
}

/** A field that sets its own value from the keys has no beforeinput. @param {KeyboardEvent} event */
function noteKey(event) {
  const field = focusedElement();
  if ([...event.key].length === 1 && field && takesText(field)) noteField(event);
}

export function watchTyping() {
  addEventListener('beforeinput', noteField, true);
  addEventListener('keydown', noteKey, true);
}

/** @type {() => {unmasked: string[]}} A longer field may hold much that the person did not type. */
export const typedByPerson = () => ({ unmasked: [...typedIn].flatMap(field => (field instanceof HTMLInputElement ? field.value : [])) });

export function concealTyped() {
  removeEventListener('beforeinput', noteField, true);
  removeEventListener('keydown', noteKey, true);
  for (const field of typedIn) markSecret(field, true);
  typedIn.clear();
}
