// Decides which elements get a ref. Many pages act on elements that declare nothing.

import { areaOf, closest, elementAt, isShown, shadowOf, viewport } from './dom.js';
import { isEditor, isField } from './kinds.js';
import { givenName, hintedName, NAME_LENGTH } from './names.js';
import { hiddenExtent, pageScroller } from './panes.js';
import { controlRole, hasAny, hearsPresses, holdsControls, listensFor, reactsToHover, roleOf, takesDrops, wrapsWidget } from './roles.js';
import { isSegmented } from './segments.js';
import { clip, fold } from './text.js';
import { isFormMirror, isRange, surfaceOf, visibleText } from './visibility.js';
/** @import { Control, Scope } from './lines.js' */

/** @type {(label: HTMLLabelElement) => boolean} Whether the label's text will be shown as its field's name. */
export function namesItsField(label) {
  if ((label.textContent?.length ?? 0) >= NAME_LENGTH * 2 || fold(label.textContent).length > NAME_LENGTH) return false;
  const named = label.id && label.parentElement?.querySelector(`[aria-labelledby~="${CSS.escape(label.id)}"]`);
  if (named && controlRole(named) && isShown(named)) return true;
  const field = label.control;
  return !!field && isField(field) && !isFormMirror(field) && !hasAny(field, 'aria-label', 'aria-labelledby');
}

/**
 * @type {(el: Element, style: CSSStyleDeclaration, box: DOMRect, scope: Scope, inner: Scope) => {control: Control, whole: boolean} | null}
 * `whole` says that the control's name covers its content.
 */
export function controlFor(el, style, box, scope, inner) {
  if (el instanceof HTMLLabelElement && el.control && isField(el.control)) {
    const field = el.control;
    return surfaceOf(field) === el && !isFormMirror(field) ? { control: { el: field, role: controlRole(field) }, whole: false } : null;
  }
  const slider = el.childElementCount < 4 && [...el.children].find(child => isRange(child) && surfaceOf(child) === el);
  if (slider) return { control: { el: slider, role: 'slider' }, whole: true };
  const role = controlRole(el);
  if (role) {
    if (isField(el)) return surfaceOf(el) === el && !isFormMirror(el) ? { control: { el, role }, whole: true } : null;
    if (role === 'spinbutton' && closest(el, isSegmented)) return null;
    if (isSegmented(el)) {
      inner.quiet = true;
      return { control: { el, role }, whole: false };
    }
    if (box.width * box.height === 0 && !el.firstElementChild) return null;
    if (isEditor(el) || !el.firstElementChild && !shadowOf(el) || isLeaf(el)) return { control: { el, role }, whole: true };
    return { control: { el, role, name: headline(el) }, whole: false };
  }
  if (el === document.body || el === document.documentElement || inner.quiet || box.width * box.height === 0) return null;

  const points = /^(pointer|grab|move)$/.test(inner.cursor) && scope.cursor !== inner.cursor;
  const moves = el.getAttribute('draggable') === 'true' || takesDrops(el);
  const hears = hearsPresses(el);
  if (hears && !points && !moves && isList(el)) {
    inner.delegated = true;
    return null;
  }
  const pressable = points || moves || hears || scope.delegated;
  if (!pressable && !reactsToHover(el) && !(el.hasAttribute('tabindex') && /** @type {HTMLElement} */ (el).tabIndex >= 0 && !paneFor(el, style))) return null;
  // A toast listens only to tell a click on itself from one elsewhere.
  if (!points && !moves && el.matches('[role=alert],[role=status],:has(> [role=alert]:only-child, > [role=status]:only-child)')) return null;
  if (style.position === 'fixed' && !el.firstChild && areaOf(box) > areaOf(viewport()) * 0.9 && !givenName(el)) {
    return elementAt(2, innerHeight / 2) === el ? { control: { el, role: 'clickable', name: 'backdrop' }, whole: true } : null;
  }
  if (isLeaf(el) && el.localName !== 'tr') return { control: { el, role: roleOf(el) }, whole: true };
  // Frameworks listen on the root of the whole app, and a row that reacts to hovering can be hovered through its controls.
  const vast = areaOf(box) > areaOf(viewport()) / 2 || (el.parentElement === document.body && el.childElementCount > 0 && listensFor('drop', el) && hears);
  if (pressable ? vast && !points : vast || holdsControls(el)) return null;
  const track = box.height <= 48 && el.querySelector('[type=range],[role=slider]');
  if (!moves && (track || !points) && wrapsWidget(el)) return null;
  const name = headline(el);
  return name || moves ? { control: { el, role: roleOf(el), name }, whole: false } : null;
}

/** @type {(el: Element) => boolean} */
export const isLeaf = el => !holdsControls(el) && visibleText(el, NAME_LENGTH).length <= NAME_LENGTH;

/** @type {(el: Element) => boolean} Whether a listener here most likely serves the items inside. */
function isList(el) {
  const items = [...el.children].slice(0, 50);
  if (/^(ul|ol|table|tbody)$/.test(el.localName)) return true;
  return items.length > 2 && items.every(item => item.localName === items[0].localName && item.classList[0] === items[0].classList[0]);
}

/** @type {(el: Element) => string} A short name for a control whose content is listed after it. */
export function headline(el) {
  const heading = el.querySelector('h1,h2,h3,h4,h5,h6');
  return clip(givenName(el) || (heading && isShown(heading) && visibleText(heading, 50)) || visibleText(el, 50, controlRole) || hintedName(el), 50);
}

/** @type {(el: Element, style: CSSStyleDeclaration) => Control | null} */
export function paneFor(el, style) {
  if (el === document.documentElement || isField(el) || !/auto|scroll/.test(style.overflow) || el === pageScroller()) return null;
  const hidden = hiddenExtent(el, 8);
  return hidden ? { el, role: 'scrollable', name: givenName(el), note: ['more', hidden] } : null;
}
