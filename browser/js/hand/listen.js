// Listens to a person who works the page by hand, ahead of the page's own listeners.

import { elementAt } from '../observe/dom.js';
import { flushEdit, noteChoices, notePasswords, onEdit, onKeyDown, onKeyUp } from './fields.js';
import { forgetHovering, noteHovering } from './hover.js';
import { onPress } from './pointer.js';
import { isPersons } from './report.js';

/** @param {PointerEvent} event */
function onMove({ clientX, clientY }) {
  const under = elementAt(clientX, clientY);
  if (under) noteHovering(under);
}

/** @type {[string[], (event: any) => void][]} */
const LISTENERS = [
  [['pointerdown', 'keydown', 'keyup'], flushEdit],
  [['pointerdown', 'keydown'], notePasswords],
  [['pointerdown', 'keydown', 'focusin'], noteChoices],
  [['pointermove'], onMove],
  [['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'], onPress],
  [['keydown'], onKeyDown],
  [['keyup'], onKeyUp],
  [['input', 'change'], onEdit],
];

/** @param {Event} event */
function hear(event) {
  if (!isPersons(event)) return;
  for (const [types, listener] of LISTENERS) if (types.includes(event.type)) listener(event);
}

export function listenToPerson() {
  for (const type of new Set(LISTENERS.flatMap(([types]) => types))) addEventListener(type, hear, true);
  addEventListener('DOMContentLoaded', forgetHovering);
}
