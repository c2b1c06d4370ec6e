// Tells Go what a person does in the window. browser/gestures.go says what each field means.

import { describe } from '../observe/refs.js';
import { Refusal } from '../observe/refusal.js';

/** @type {Element[]} Those that a gesture has named, by their number less one. */
const named = [];
let lettingThrough = false;

/** @returns {((payload: string) => void) | undefined} Only a page that is worked by hand has it. */
function gestureBinding() {
  const send = Reflect.get(globalThis, 'webagentGesture');
  return typeof send === 'function' ? send : undefined;
}

/** @type {(el: Element | null | undefined) => number} A ref can be given only during a call, so a number stands in until then. */
export const numberOf = el => (el ? named.indexOf(el) + 1 || named.push(el) : 0);

/** @type {(kind: string, el: Element | null, more?: object) => void} */
export const report = (kind, el, more) => gestureBinding()?.(JSON.stringify({ kind, element: numberOf(el), ...more }));

/** @param {boolean} on The input that follows is Go's own. */
export function letThrough(on) {
  lettingThrough = on;
}

/** @type {(event: Event) => boolean} */
export const isPersons = event => event.isTrusted && !lettingThrough;

/** @param {Event} event Go does it in the person's place, once it has named the element on the page as it still is. */
export function holdBack(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @type {(el: Element) => string} */
function selectorOf(el) {
  if (el.id && !/\d{3}|:/.test(el.id)) return '#' + CSS.escape(el.id);
  if (!el.parentElement || el === document.body) return el.localName;
  let place = 1;
  for (let before = el.previousElementSibling; before; before = before.previousElementSibling) place += Number(before.localName === el.localName);
  return `${selectorOf(el.parentElement)} > ${CSS.escape(el.localName)}:nth-of-type(${place})`;
}

/** @type {(number: number) => Element} */
export const numbered = number => named[number - 1];

/** @param {number} number */
export function describeNumbered(number) {
  const el = numbered(number);
  if (!el?.isConnected) throw new Refusal('stale', 'The element has gone.');
  return { element: describe(el), selector: selectorOf(el) };
}
