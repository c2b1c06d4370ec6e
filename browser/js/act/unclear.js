// Tells the actions whose names do not say what they set off. Go holds the writes that follow one.

import { closest, elementAt, focusedElement } from '../observe/dom.js';
import { isField, takesText } from '../observe/kinds.js';
import { resolve } from '../observe/refs.js';
import { controlRole } from '../observe/roles.js';
import { visibleText } from '../observe/visibility.js';
import { elementAimedAt } from './aim.js';
import { guardedButtonOf, hasOwnName, holdsGuardedName } from './approval.js';

const DIALOG_TEXT = 600;
const MOVING_KEYS = /^(Tab|Escape|Page(Up|Down)|Home|End)$/;

/** @type {(el: Element | null | undefined) => boolean} */
function isUnclearElement(el) {
  if (!el) return false;
  const control = closest(el, each => controlRole(each) || each instanceof HTMLLabelElement) ?? el;
  const worked = (control instanceof HTMLLabelElement && control.control) || control;
  if (!hasOwnName(worked) && !hasOwnName(control)) return true;
  // A field's script can send the form that it is in.
  const { form } = /** @type {HTMLInputElement} */ (worked);
  if (isField(worked) && controlRole(worked) !== 'button' && form && guardedButtonOf(form)) return true;
  // "Yes" means what its dialog asks.
  const dialog = closest(worked, each => each.matches('dialog,[role=dialog],[role=alertdialog],[aria-modal=true]'));
  return !!dialog && holdsGuardedName(visibleText(dialog, DIALOG_TEXT));
}

/** @type {Record<string, (...detail: any[]) => boolean>} */
const byReach = {
  ref: ref => isUnclearElement(resolve(ref)),
  point: ({ x, y }) => isUnclearElement(elementAt(x, y)),
  aim: () => isUnclearElement(elementAimedAt()),
  key(key) {
    const focused = focusedElement();
    if (MOVING_KEYS.test(key)) return false;
    // Any key that neither types nor presses a control is a shortcut, which has no name.
    const isPlain = !!focused && !/^F\d/.test(key) && (takesText(focused) || (!!controlRole(focused) && /^(Enter| |Arrow\w+)$/.test(key)));
    return !isPlain || isUnclearElement(focused);
  },
};

/** @type {(reach: string, ...detail: unknown[]) => boolean} */
export const isUnclear = (reach, ...detail) => byReach[reach]?.(...detail) ?? false;
