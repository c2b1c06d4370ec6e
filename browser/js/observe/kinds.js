// What kind of element something is, by its markup alone.

/** @type {(el: Element) => el is HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} */
export const isField = el => el instanceof HTMLInputElement || el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement;

/** @type {(el: Element) => string} */
export const declaredRole = el => el.getAttribute('role')?.trim().split(' ')[0].toLowerCase() ?? '';

/** @type {(el: Element) => boolean} */
export const isEditor = el => el instanceof HTMLElement && el.isContentEditable && !el.parentElement?.isContentEditable;

/** @type {(el: Element) => boolean} */
export const takesText = el => isEditor(el) || el instanceof HTMLTextAreaElement || !!Reflect.get(el, 'editContext') ||
  (el instanceof HTMLInputElement && !/^(checkbox|radio|button|submit|reset|image|file|hidden)$/.test(el.type));

export const NAMED_BY_LABEL = new Set(['textbox', 'searchbox', 'combobox', 'listbox', 'slider', 'spinbutton']);
