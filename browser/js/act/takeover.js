// Keeps track of the fields that a person types in during a take-over, so that they can be hidden afterwards.

import { focusedElement } from '../observe/dom.js';
import { markSecret } from '../observe/states.js';

/** @type {Set<Element>} */
const typedIn = new Set();

/** @param {Event} event */
function noteField(event) {
  const field = focusedElement();
  if (event.isTrusted && field) typedIn.add(field);
}

export function watchTyping() {
  addEventListener('beforeinput', noteField, true);
}

/** @type {() => {unmasked: string[]}} A longer field may hold much that the person did not type. */
export const typedByPerson = () => ({ unmasked: [...typedIn].flatMap(field => (field instanceof HTMLInputElement ? field.value : [])) });

export function concealTyped() {
  removeEventListener('beforeinput', noteField, true);
  for (const field of typedIn) markSecret(field, true);
  typedIn.clear();
}
