// The live value and state of a control.

import { styledStates } from './chosen.js';
import { isShown } from './dom.js';
import { drawnCode, editorFedBy } from './editors.js';
import { withGenerated } from './generated.js';
import { declaredRole, isEditor, isField, NAMED_BY_LABEL, takesText } from './kinds.js';
import { styleOf } from './pass.js';
import { hasAny, takesDrops } from './roles.js';
import { isSegmented, segmentedFormat, segmentedValue } from './segments.js';
import { clip, fold, hashText } from './text.js';
import { showsDots, surfaceOf, visibleText } from './visibility.js';

export const VALUE_LENGTH = 300;
export const LISTED_OPTIONS = 15;
/** @type {Record<string, string>} Fields that take a value in one fixed form. */
export const VALUE_FORMATS = {
  date: 'YYYY-MM-DD', time: 'HH:MM', 'datetime-local': 'YYYY-MM-DDTHH:MM', month: 'YYYY-MM', week: 'YYYY-Www', color: '#rrggbb',
};

/** @typedef {[name: string, value?: string]} State */

/** @type {WeakSet<Element>} Fields that a secret was typed into. They may reformat it, or show it on request. */
const secretFields = new WeakSet();

/** @type {(el: Element) => boolean} */
export const holdsSecret = el => secretFields.has(el);

/** @type {(el: Element, secret: boolean) => void} */
export function markSecret(el, secret) {
  if (secret) secretFields.add(el);
  else secretFields.delete(el);
}

/** @type {(el: Element) => boolean} */
export const isDisabled = el => el.matches(':disabled') || el.closest('[aria-disabled=true]') !== null;

/** @type {(el: Element) => boolean} */
export const isPassword = el => secretFields.has(el) || (el instanceof HTMLInputElement && (el.type === 'password' || (el.value !== '' && showsDots(styleOf(el)))));

/** @type {(el: Element) => string} */
export function valueOf(el) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map(option => fold(option.label)).join(', ');
  if (el instanceof HTMLInputElement && el.type === 'file') return [...(el.files ?? [])].map(file => file.name).join(', ');
  if (el instanceof HTMLInputElement && /^(checkbox|radio|button|submit|reset|image)$/.test(el.type)) return '';
  const editor = editorFedBy(el);
  if (editor) return drawnCode(editor);
  if (isField(el)) return el.value;
  if (isEditor(el)) return editorText(/** @type {HTMLElement} */ (el));
  if (isSegmented(el)) return segmentedValue(el);
  return el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow') ??
    (NAMED_BY_LABEL.has(declaredRole(el)) ? visibleText(el, VALUE_LENGTH, each => declaredRole(el) === 'combobox' && /^(listbox|menu|option)$/.test(declaredRole(each))) : '');
}

/** @type {(editor: HTMLElement) => string} A paragraph is a line, where innerText would put a blank one after each. */
function editorText(editor) {
  const blocks = [...editor.childNodes];
  if (!blocks.every(block => block instanceof HTMLElement && /^(p|div|h\d|ul|ol|pre|blockquote)$/.test(block.localName))) return editor.innerText.trim();
  return /** @type {HTMLElement[]} */ (blocks).filter(isShown).map(block => block.innerText.replace(/\n$/, '')).join('\n').trim();
}

/** @type {(el: Element) => string} '', 'checked', 'unchecked' or 'mixed'. */
export function tickOf(el) {
  if (el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio')) {
    return el.type === 'checkbox' && el.indeterminate ? 'mixed' : el.checked ? 'checked' : 'unchecked';
  }
  return { true: 'checked', false: 'unchecked', mixed: 'mixed' }[el.getAttribute('aria-checked') ?? ''] ?? '';
}

/** @type {(el: Element, name: string) => State[]} */
export function statesOf(el, name) {
  /** @type {State[]} */
  const states = [];
  /** @type {(state: string, on: unknown) => void} */
  const flag = (state, on) => void (on && states.push([state]));
  /** @type {(state: string, value: string | null | undefined) => void} */
  const pair = (state, value) => void (value && states.push([state, clip(value, VALUE_LENGTH)]));
  /** @type {(attribute: string) => boolean} */
  const aria = attribute => el.getAttribute('aria-' + attribute) === 'true';

  const value = valueOf(el);
  pair('value', isPassword(el) ? '•'.repeat(value ? 8 : 0) : value);
  // Left unsaid, small models take a field's name for its content.
  flag('empty', !value && takesText(el) && !(declaredRole(el) === 'combobox' && (el.hasAttribute('readonly') || surfaceOf(el) !== el)));
  if (el instanceof HTMLSelectElement && optionList(el)) states.push(['options', optionList(el)]);
  if (isSegmented(el)) pair('format', segmentedFormat(el));
  if (el instanceof HTMLInputElement) {
    pair('format', VALUE_FORMATS[el.type]);
    flag('password', isPassword(el));
    flag('upload', el.type === 'file');
    if (el.type === 'range') pair('range', `${el.min || 0} to ${el.max || 100}`);
  }
  if (!value && fold(el.getAttribute('placeholder')) !== name) pair('placeholder', fold(el.getAttribute('placeholder')));
  if (!value && !isField(el) && !isSegmented(el) && hasAny(el, 'aria-label', 'aria-labelledby')) {
    const text = withGenerated(el, visibleText(el, 60));
    if ((text.length > 1 || /\d/.test(text)) && text.length <= 60 && !name.toLowerCase().includes(text.toLowerCase())) pair('text', text);
  }
  flag(tickOf(el), tickOf(el));
  const open = el.localName === 'summary' ? String(el.parentElement?.hasAttribute('open')) : el.getAttribute('aria-expanded');
  flag(open === 'true' ? 'expanded' : 'collapsed', open);
  flag('selected', aria('selected'));
  flag('pressed', aria('pressed'));
  flag('current', (el.getAttribute('aria-current') ?? 'false') !== 'false');
  flag('disabled', isDisabled(el));
  flag('readonly', el.hasAttribute('readonly') || aria('readonly'));
  flag('required', !value && (el.hasAttribute('required') || aria('required')));
  if (isField(el) && el.matches(':user-invalid')) pair('invalid', el.validationMessage);
  else flag('invalid', aria('invalid'));
  flag('draggable', el.getAttribute('draggable') === 'true');
  flag('dropzone', takesDrops(el));
  return [...states, ...styledStates(el, states)];
}

/** @type {(select: HTMLSelectElement) => string} */
export function optionList(select) {
  const labels = [...select.options].filter(option => !option.matches(':disabled') && !option.hidden).map(option => fold(option.label));
  // Long labels tend to begin alike, so their ends are kept too.
  const short = labels.slice(0, LISTED_OPTIONS).map(label => (label.length > 48 ? clip(label, 18) + label.slice(-28).toWellFormed() : label));
  while (short.join(' | ').length > VALUE_LENGTH) short.pop();
  const more = labels.length - short.length;
  return [...short, ...(more ? [`and ${more} more`] : [])].join(short.some(label => label.includes('|')) ? '; ' : ' | ');
}

/** @type {(el: Element) => string} Not even a hash of a secret is kept. */
export const fieldState = el => (holdsSecret(el) ? valueOf(el) && 'secret' : isPassword(el) ? String(hashText(valueOf(el))) : valueOf(el) + tickOf(el));
