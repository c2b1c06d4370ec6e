// Refs: each names one node, for as long as that node means the same thing.

import { firstText, givenName, mention, nameOf, rowOf } from './names.js';
import { Refusal } from './refusal.js';
import { controlRole, roleOf } from './roles.js';
import { statesOf } from './states.js';
/** @import { State } from './states.js' */

/** @typedef {{node: WeakRef<Element>, ref: number, name: string, row: string}} Referent */
/** @typedef {{ref: string, role: string, name: string, row: string, states: State[], form?: string, submits?: boolean}} Described */

/** @type {Map<number, Referent>} */
const referents = new Map();
/** @type {WeakMap<Element, Referent>} */
const referentOf = new WeakMap();
/** The session hands out the numbers, so that no two frames or documents share one. */
let nextRef = 0;
/** @type {WeakRef<Element> | undefined} */
let lastTarget;
let sweepAt = 5000;

export const nextFreeRef = () => nextRef;

/** @param {number} firstFree */
export function skipRefsBefore(firstFree) {
  nextRef = Math.max(nextRef, firstFree);
}

export function forgetRefs() {
  referents.clear();
}

/** @type {(el: Element) => boolean} */
export const hasRef = el => referentOf.has(el);

/** @type {(ref: string) => Element | undefined} The node, whether or not it still means the same. */
export const nodeOf = ref => referents.get(Number(ref.slice(1)))?.node.deref();

/** @param {Element} el What is being acted on keeps its ref, though that may change its label. */
export function noteTarget(el) {
  lastTarget = new WeakRef(el);
}

/** @type {(el: Element) => string} */
export function rowText(el) {
  const row = rowOf(el);
  return row ? firstText(row, el) : '';
}

/**
 * Lists and frameworks reuse a node for other data, and a ref must not follow it there.
 * A label may still change with its own use, grow or shrink, or carry a count.
 * @type {(el: Element, known: Referent, name: string, row: string) => boolean}
 */
function meansTheSame(el, known, name, row) {
  if (lastTarget?.deref() === el) return true;
  /** @type {(before: string, now: string) => boolean} */
  const alike = (before, now) => !before || !now || ` ${before} `.includes(` ${now} `) || ` ${now} `.includes(` ${before} `) ||
    (before.replace(/\d+/g, '') === now.replace(/\d+/g, '') && !isInList(el));
  return alike(known.name, name) && alike(known.row, row);
}

/** @type {(el: Element) => boolean} */
const isInList = el => {
  const row = rowOf(el) ?? el;
  return [...(row.parentElement?.children ?? [])].slice(0, 20).filter(other => other.localName === row.localName).length > 4;
};

/** @type {(el: Element, role?: string, name?: string) => Described} */
export function describe(el, role = roleOf(el), name = nameOf(el, role)) {
  const row = rowText(el);
  const own = identityName(el);
  let known = referentOf.get(el);
  if (!known || !referents.has(known.ref) || !meansTheSame(el, known, own, row)) {
    if (known) referents.delete(known.ref);
    known = { node: new WeakRef(el), ref: nextRef++, name: own, row };
    referents.set(known.ref, known);
    referentOf.set(el, known);
  }
  Object.assign(known, { name: own, row });
  if (referents.size > sweepAt) sweepRefs();
  return { ref: 'e' + known.ref, role, name, row, states: statesOf(el, name), ...formOf(el, known.ref) };
}

/** @type {WeakMap<HTMLFormElement, string>} A form is known by the first ref that was given out in it. */
const formNames = new WeakMap();

/** @type {(el: Element, ref: number) => {form?: string, submits?: boolean}} */
function formOf(el, ref) {
  const { form, type } = /** @type {HTMLInputElement} */ (el);
  if (!(form instanceof HTMLFormElement)) return {};
  if (!formNames.has(form)) formNames.set(form, 'f' + ref);
  return { form: formNames.get(form), submits: type === 'submit' || type === 'image' };
}

/** @type {(el: Element) => string} A pane or a board stays itself while its content changes. */
const identityName = el => (el.childElementCount > 3 && !controlRole(el) ? givenName(el) : nameOf(el, roleOf(el)));

function sweepRefs() {
  for (const [ref, { node }] of referents) if (!node.deref()?.isConnected) referents.delete(ref);
  sweepAt = referents.size + 5000;
}

/** @type {(ref: string) => Element} */
export function resolve(ref) {
  const known = referents.get(Number(ref.slice(1)));
  const el = known?.node.deref();
  if (!known || !el?.isConnected) throw new Refusal('stale', `${ref} is no longer on the page.`).advise('Use a ref from the current page.');
  if (!meansTheSame(el, known, identityName(el), rowText(el))) {
    throw new Refusal('stale', `${ref} now shows something else: ${mention(el)}.`).advise('Use a ref from the current page.');
  }
  return el;
}
