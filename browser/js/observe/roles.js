// Which elements can be acted on, and what to call them.

import { areaOf, eachChild, hasChildren, isShown, parentOf } from './dom.js';
import { holdsFrame } from './frames.js';
import { declaredRole, isEditor, NAMED_BY_LABEL } from './kinds.js';
import { listensFor } from './listeners.js';
import { remembered } from './pass.js';
import { isSegmented } from './segments.js';
import { isStyledAs } from './sheets.js';
import { isFormMirror, surfaceOf } from './visibility.js';

const WIDGET_ROLES = new Set([
  'button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'menuitem', 'menuitemcheckbox', 'menuitemradio',
  'option', 'treeitem', 'textbox', 'searchbox', 'combobox', 'slider', 'spinbutton',
]);
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button', checkbox: 'checkbox',
  radio: 'radio', range: 'slider', number: 'spinbutton', search: 'searchbox', hidden: '',
};
/** @type {Record<string, string>} */
const PLAIN_ROLES = { tr: 'row', td: 'cell', th: 'cell', li: 'listitem', img: 'img', canvas: 'canvas' };
export const CONTROLS = `a[href],button,input,select,textarea,summary,[contenteditable],[onclick],${[...WIDGET_ROLES].map(role => `[role=${role}]`)}`;

/** @type {(el: Element) => string} The role of a control that says it is one, else ''. */
export const controlRole = remembered(el => {
  const declared = declaredRole(el);
  if (WIDGET_ROLES.has(declared)) return declared;
  if (declared === 'group' && isSegmented(el)) return 'textbox';
  if (el instanceof HTMLInputElement) return INPUT_ROLES[el.type] ?? (el.list ? 'combobox' : 'textbox');
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? 'listbox' : 'combobox';
  switch (el.localName) {
    case 'a':
      return el.hasAttribute('href') ? 'link' : '';
    case 'button':
    case 'summary':
      return 'button';
    case 'textarea':
      return 'textbox';
    case 'video':
    case 'audio':
      return el.hasAttribute('controls') ? el.localName : '';
  }
  return (el.hasAttribute('contenteditable') || el === document.body) && isEditor(el) ? 'textbox' : '';
});

/** @type {(el: Element) => string} */
export function roleOf(el) {
  const declared = declaredRole(el);
  return controlRole(el) || (/^(?!none|presentation)[a-z]+$/.test(declared) ? declared : (PLAIN_ROLES[el.localName] ?? 'clickable'));
}

/** @type {(el: Element, ...names: string[]) => boolean} */
export const hasAny = (el, ...names) => el.hasAttributes() && names.some(name => el.hasAttribute(name));

/** @type {(el: Element) => boolean} */
export const hearsPresses = el =>
  listensFor('press', el) || hasAny(el, 'onclick', 'ondblclick', 'oncontextmenu', 'onmousedown', 'onmouseup', 'onpointerdown');

/** @type {(el: Element) => boolean} */
export const takesDrops = el => listensFor('drop', el) || hasAny(el, 'ondrop', 'ondragover');

/** @type {(el: Element) => boolean} */
export const reactsToHover = el =>
  listensFor('hover', el) || hasAny(el, 'onmouseenter', 'onmouseover') || isStyledAs(el, 'reveals', document);

/** @type {(el: Element) => Element | null} Its one child that is drawn, if it has no other and no text. */
function soleContent(el) {
  /** @type {Node[]} */
  const drawn = [];
  if (hasChildren(el, 7)) return null;
  eachChild(el, child => void ((child instanceof Element ? areaOf(child.getBoundingClientRect()) : child instanceof Text && child.data.trim()) && drawn.push(child)));
  return drawn.length === 1 && drawn[0] instanceof Element ? drawn[0] : null;
}

/** @type {(el: Element) => boolean} Whether it is all that a declared control shows, and so no other thing than that. */
export function fillsItsControl(el) {
  const parent = parentOf(el);
  return !!parent && soleContent(parent) === el && (/^(button|link)$/.test(controlRole(parent)) || fillsItsControl(parent));
}

/** @type {(el: Element, box: DOMRect) => boolean} Whether a declared control is all that it shows, as with a web component's host. */
export function onlyWrapsControl(el, box) {
  const inner = soleContent(el);
  return !!inner && areaOf(inner.getBoundingClientRect()) > areaOf(box) / 2 && ((!!controlRole(inner) && !isFormMirror(inner)) || onlyWrapsControl(inner, box));
}

/** @type {(el: Element) => boolean} Whether a control is shown somewhere inside. */
export function holdsControls(el) {
  let budget = 300;
  let found = false;
  /** @type {(child: Node) => void} */
  const visit = child => {
    if (found || !(child instanceof Element) || budget-- <= 0) return;
    if ((controlRole(child) || (hearsPresses(child) && !fillsItsControl(child)) || holdsFrame(child)) && isShown(surfaceOf(child))) found = true;
    else eachChild(child, visit);
  };
  eachChild(el, visit);
  return found || budget <= 0;
}

/** @type {(el: Element) => boolean} Whether a listener here most likely serves the controls inside, as on a field's frame or a calendar. */
export function wrapsWidget(el) {
  if (el.matches('tr,li,article,[role=row]') || el.querySelector('h1,h2,h3,h4,h5,h6')) return false;
  const inner = [...el.querySelectorAll(CONTROLS)].slice(0, 50).filter(each => controlRole(each) && isShown(each));
  return inner.length > 8 || inner.some(each => NAMED_BY_LABEL.has(controlRole(each)) && !isFormMirror(each));
}
