// Finds out whether an action would reach an element that needs a person's yes, and holds back what gets there by another way.

import { headline, isLeaf } from '../observe/controls.js';
import { closest, elementAt, focusedElement, hasClosedRoot, isShown, within } from '../observe/dom.js';
import { frameIdOf } from '../observe/frames.js';
import { isEditor, isField, NAMED_BY_LABEL, takesText } from '../observe/kinds.js';
import { contentName, givenName, hintedName, mention, NAME_LENGTH, nameOf } from '../observe/names.js';
import { hasRef, resolve, rowText } from '../observe/refs.js';
import { controlRole, hearsPresses, roleOf } from '../observe/roles.js';
import { fieldIn } from '../observe/segments.js';
import { fold } from '../observe/text.js';
import { visibleText } from '../observe/visibility.js';
import { compile, matchOptions } from '../observe/wording.js';
import { isActing } from '../settle/action.js';
import { dropPressGuard, elementAimedAt } from './aim.js';
/** @import { Matcher } from '../observe/wording.js' */

/** @typedef {{el: Element, label: string, matches: number[], redo?: () => void}} Guarded */

/** @type {RegExp[]} */
let namesToApprove = [];
/** @type {Map<Element, string>} What has been approved for the current action, as it read then. */
const approved = new Map();
/** @type {Guarded | null} The one that the person is being asked about. */
let inQuestion = null;
/** @type {Guarded | null} */
let heldBack = null;

export function forgetApprovals() {
  approved.clear();
}

/** @param {Matcher[]} names */
export function setNamesToApprove(names) {
  namesToApprove = names.map(name => compile(name));
}

/** @type {(el: Element) => string[]} Every text by which a person might know the element. */
function namesForApproval(el) {
  if (el instanceof HTMLOptionElement) return [el.label];
  const role = controlRole(el);
  if (takesText(el) || NAMED_BY_LABEL.has(role)) return [nameOf(el, role)];
  if (el === document.body || el === document.documentElement) return [];
  if (role || isLeaf(el)) return [nameOf(el, roleOf(el)), visibleText(el, NAME_LENGTH, controlRole), hintedName(el), el instanceof HTMLInputElement ? el.value : ''];
  return hasRef(el) && hearsPresses(el) ? [headline(el)] : [];
}

/** @type {(el: Element, pattern: RegExp) => boolean} */
const isNamed = (el, pattern) => namesForApproval(el).some(name => pattern.test(fold(name).normalize()));

/** @type {(el: Element) => number[]} */
const matchesOf = el => namesToApprove.flatMap((pattern, i) => (isNamed(el, pattern) ? i : []));

/** @type {(el: Element | null | undefined) => Element | null} A press on an element is also one on what holds it. */
function guardedAround(el) {
  /** @type {(each: Element) => Element} */
  const worked = each => (each instanceof HTMLLabelElement && each.control) || each;
  /** @type {(each: Element) => boolean} */
  const needsApproval = each => namesToApprove.some(pattern => isNamed(worked(each), pattern));
  const control = closest(el ?? null, controlRole);
  const found = closest(control, needsApproval) ?? closest(el ?? null, needsApproval);
  return found && worked(found);
}

/** @type {(form: HTMLFormElement) => Element[]} Also those that stand outside it. */
const submitButtonsOf = form => [.../** @type {Document} */ (form.getRootNode()).querySelectorAll('button,input')]
  .filter(each => /** @type {HTMLInputElement} */ (each).form === form && /^(submit|image)$/.test(/** @type {HTMLInputElement} */ (each).type));

/** @type {(form: HTMLFormElement) => Element | null} */
export const guardedButtonOf = form => submitButtonsOf(form).map(guardedAround).find(Boolean) ?? null;

/** @type {(form: HTMLFormElement, submitter?: Element | null) => Element | null} A button that nobody can read says nothing of what its form does, so then the others do. */
function guardedBySubmit(form, submitter) {
  const button = submitter ?? submitButtonsOf(form)[0];
  return guardedAround(button) ?? (button && isInSight(button) && hasOwnName(button) ? null : guardedButtonOf(form));
}

/** @type {(el: Element) => boolean} */
function isInSight(el) {
  const { width, height, right, bottom } = el.getBoundingClientRect();
  return el.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && Math.min(width, height) > 4 && right + scrollX > 0 && bottom + scrollY > 0;
}

/** @type {(el: Element) => boolean} A symbol is no name, and nor is a guess from an icon's markup. */
export function hasOwnName(el) {
  const role = controlRole(el);
  const labelled = role !== 'button' && (isField(el) || takesText(el) || NAMED_BY_LABEL.has(role) || /^(checkbox|radio|switch)$/.test(role));
  const name = labelled ? nameOf(el, role) : givenName(el) || contentName(el, role) || hintedName(el);
  return /[\p{L}\p{N}]/u.test(name);
}

/** @type {(text: string) => boolean} */
export const holdsGuardedName = text => namesToApprove.some(pattern => pattern.test(fold(text).normalize()));

/** @type {(field: Element) => Element | null} Without a form to say what Enter does, any button nearby may be what it stands for. */
function guardedByEnter(field) {
  const { form } = /** @type {HTMLInputElement} */ (field);
  if (form && submitButtonsOf(form).length) return guardedBySubmit(form);
  const buttons = 'button,[role=button],[type=button],[type=submit],[onclick]';
  let levels = 5;
  const group = form ?? closest(field, each => levels-- <= 0 || each.querySelector(buttons));
  return [...(group?.querySelectorAll(buttons) ?? [])].slice(0, 50).filter(isShown).map(guardedAround).find(Boolean) ?? null;
}

/** @type {Record<string, (...detail: any[]) => Element | null>} */
const reachedBy = {
  ref: ref => guardedAround(resolve(ref)),
  point: ({ x, y }) => guardedAround(elementAt(x, y)),
  aim: () => guardedAround(elementAimedAt()),
  option(ref, wanted) {
    const { options } = /** @type {HTMLSelectElement} */ (fieldIn(resolve(ref)));
    return guardedAround(matchOptions([...options], option => [option.label, option.value], wanted, false)[0]);
  },
  key(key) {
    const focused = focusedElement();
    if (!focused || key === 'Tab' || key === 'Escape') return null;
    return (key === 'Enter' && (isField(focused) || isEditor(focused)) ? guardedByEnter(focused) : null) ?? guardedAround(focused);
  },
};

/** @type {(names: Matcher[], reach: string, ...detail: unknown[]) => {element: string, row: string, matches: number[], takesText: boolean} | {frame: string} | null} */
export function findUnapproved(names, reach, ...detail) {
  setNamesToApprove(names);
  const frame = reach === 'key' && frameIdOf(/** @type {Element} */ (focusedElement()));
  if (frame) return { frame };
  const el = reach === 'held' ? heldBack?.el : reachedBy[reach](...detail);
  // A button that has turned from "Pay 10" to "Pay 1000" is asked about again.
  if (!el || approved.get(el) === mention(el)) return null;
  inQuestion = reach === 'held' ? heldBack : { el, label: mention(el), matches: matchesOf(el) };
  if (reach === 'held') heldBack = null;
  dropPressGuard();
  return { element: inQuestion?.label ?? '', row: rowText(el), matches: inQuestion?.matches ?? [], takesText: takesText(el) && !(reach === 'key' && detail[0] === 'Enter') };
}

export function approve() {
  if (inQuestion) approved.set(inQuestion.el, inQuestion.label);
  inQuestion?.redo?.();
  inQuestion = null;
}

/** @type {(el: Element) => boolean} */
const isApproved = el => [...approved.keys()].some(open => within(el, open) || within(open, el));

/** @param {Event} event A navigation, which is all that tells of form.submit(). */
function holdSilentSubmit(event) {
  const form = Reflect.get(event, 'sourceElement');
  const el = namesToApprove.length && form instanceof HTMLFormElement && event.cancelable ? guardedBySubmit(form) : null;
  if (!el || isApproved(el)) return;
  event.preventDefault();
  heldBack = { el, label: mention(el), matches: matchesOf(el), redo: () => HTMLFormElement.prototype.submit.call(form) };
}

/** @param {Event} event A click or a submit, which a shortcut or another element's script may have caused. */
function holdUnapproved(event) {
  // Between actions, a real click is a person's own.
  if (!namesToApprove.length || (event.isTrusted && event.type === 'click' && !isActing())) return;
  const source = /** @type {HTMLElement} */ (event.composedPath()[0]);
  // The listener inside a closed root will see what was really clicked.
  if (!(source instanceof Element) || (hasClosedRoot(source) && !controlRole(source))) return;
  const el = event instanceof SubmitEvent && source instanceof HTMLFormElement ? guardedBySubmit(source, event.submitter) : guardedAround(source);
  if (!el || isApproved(el)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const redo = event instanceof SubmitEvent
    ? () => HTMLFormElement.prototype.requestSubmit.call(source, event.submitter)
    : () => void source.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, composed: true }));
  heldBack = { el, label: mention(el), matches: matchesOf(el), redo };
}

/** @param {EventTarget} root */
export function watchForUnapproved(root) {
  for (const type of ['click', 'submit']) root.addEventListener(type, holdUnapproved, true);
  if (root === window) window.navigation?.addEventListener('navigate', holdSilentSubmit);
}
