// Refs: each names one control. It stays with its node while that means the same thing, and follows a redraw that leaves no doubt.

import { EVERYWHERE } from './bands.js';
import { childrenOf } from './dom.js';
import { Identities, neighbourOf, wordsAround } from './identity.js';
import { isEditor } from './kinds.js';
import { LineWriter } from './lines.js';
import { firstText, givenName, mention, nameOf, rowOf } from './names.js';
import { Refusal } from './refusal.js';
import { controlRole, roleOf } from './roles.js';
import { statesOf } from './states.js';
/** @import { Identity } from './identity.js' */
/** @import { Line } from './lines.js' */
/** @import { State } from './states.js' */

/**
 * @typedef {object} Referent
 * @property {WeakRef<Element>} node
 * @property {number} ref
 * @property {string} name
 * @property {string} row
 * @property {string[]} [around] The words of its row and of the next.
 * @property {boolean} [scrolls] A pane stays itself whatever it shows.
 * @property {Identity} [identity] Gone once no other node may take its place.
 */
/** @typedef {{ref: string, role: string, name: string, row: string, states: State[], form?: string, submits?: boolean, rich?: boolean, alike?: string[], besidePointer?: boolean}} Described */

/** @type {Map<number, Referent>} */
const referents = new Map();
/** @type {WeakMap<Element, Referent>} */
const referentOf = new WeakMap();
/** The session hands out the numbers, so that no two frames or documents share one. */
let nextRef = 0;
/** @type {WeakRef<Element> | undefined} */
let lastTarget;
/** @type {Referent | undefined} */
let lastReferent;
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
  lastReferent = referentOf.get(el);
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
  if (known.scrolls) return true;
  const holder = rowOf(el);
  // An edit changes one row. When the next has changed too, the list has been sorted, paged or shortened.
  const around = wordsAround(holder);
  if (around.length && known.around?.length && around.every((words, i) => words !== known.around?.[i]) && holder?.matches('tr,li,[role=row]')) return false;
  if (lastTarget?.deref() === el) return true;
  /** @type {(before: string, now: string, numbersTell: () => boolean) => boolean} */
  const alike = (before, now, numbersTell) => !before || !now || ` ${before} `.includes(` ${now} `) || ` ${now} `.includes(` ${before} `) ||
    (before.replace(/\d+/g, '') === now.replace(/\d+/g, '') && !numbersTell());
  return alike(known.name, name, () => isInList(el)) && alike(known.row, row, () => isInList(el) || (!!holder?.matches('tr,li,[role=row]') && !!neighbourOf(holder)));
}

/** @type {(el: Element) => boolean} */
const isInList = el => {
  const row = rowOf(el) ?? el;
  return childrenOf(row.parentElement, 20).filter(other => other.localName === row.localName).length > 4;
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
  Object.assign(known, { name: own, row, around: wordsAround(rowOf(el)), scrolls: role === 'scrollable' && !controlRole(el) });
  if (referents.size > sweepAt) sweepRefs();
  return { ref: 'e' + known.ref, role, name, row, states: statesOf(el, name), ...formOf(el, known.ref), ...isEditor(el) && el.firstElementChild && el.textContent ? { rich: true } : {} };
}

/** @type {(lines: Line[]) => [Element, Identity][]} */
function identitiesIn(lines) {
  const identities = new Identities();
  return lines.flatMap(line => line.parts).flatMap(part => (typeof part === 'string' ? [] : [[part.el, identities.of(part.el, part.role, identityName(part.el))]]));
}

/** @type {(identity: Identity) => string} */
const keyOf = ({ place, row }) => place + '\n' + row;

/** @type {(drawn: [Element, Identity][]) => void} Hands the ref of each control that has gone to the one new node that is the same control. */
function followRedraws(drawn) {
  const known = [...referents.values()].filter(each => each.identity);
  if (known.every(each => each.node.deref()?.isConnected)) return;
  // What an action does to its own row, such as raising a quantity, does not make it another row.
  /** @type {(identity: Identity) => string} */
  const loosely = ({ place, row }) => place + '\n' + row.replace(/[\d.,]+/g, '0');
  for (const key of [keyOf, loosely]) {
    const before = Map.groupBy(known, each => key(/** @type {Identity} */ (each.identity)));
    for (const [shared, [[el, identity], twin]] of Map.groupBy(drawn, ([, each]) => key(each))) {
      const [old, other] = before.get(shared) ?? [];
      if (!old || other || twin || identity.twinned || old.identity?.twinned || old.node.deref()?.isConnected || referentOf.has(el)) continue;
      if (key === loosely && (!identity.knownByWords || old.identity?.row !== lastReferent?.identity?.row || old.row !== rowText(el))) continue;
      old.node = new WeakRef(el);
      referentOf.set(el, old);
      if (old === lastReferent) lastTarget = old.node;
    }
  }
}

/** @type {Referent[]} Those of the latest view. */
let inView = [];

/**
 * Gives refs to the controls in some lines, by way of `give`.
 * @template T
 * @param {Line[]} lines
 * @param {boolean} isView
 * @param {() => T} give
 */
export function withRedraws(lines, isView, give) {
  const drawn = identitiesIn(lines);
  followRedraws(drawn);
  const given = give();
  const now = drawn.flatMap(([el, identity]) => Object.assign(referentOf.get(el) ?? {}, { identity }));
  if (!isView) return given;
  // A dialog's "OK" that was seen to go is not the next dialog's. A row's control is known by its row, whenever that comes back.
  for (const each of inView) if (!each.identity?.row && !each.node.deref()?.isConnected) delete each.identity;
  inView = /** @type {Referent[]} */ (now).filter(each => each.node);
  return given;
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
  if (known?.identity && !known.node.deref()?.isConnected) {
    const lines = new LineWriter(EVERYWHERE).write();
    followRedraws(identitiesIn(lines.map(line => ({ ...line, parts: line.parts.filter(part => typeof part !== 'string' && identityName(part.el) === known.name) }))));
  }
  const el = known?.node.deref();
  if (!known || !el?.isConnected) throw new Refusal('stale', `${ref} is no longer on the page.`).advise('Use a ref from the current page.');
  if (!meansTheSame(el, known, identityName(el), rowText(el))) {
    throw new Refusal('stale', `${ref} now shows something else: ${mention(el)}.`).advise('Use a ref from the current page.');
  }
  return el;
}
