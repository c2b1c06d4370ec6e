// Decides which elements get a ref. Many pages act on elements that declare nothing.

import { areaOf, childrenOf, closest, eachChild, elementAt, hasChildren, isShown, shadowOf, viewport } from './dom.js';
import { editorFedBy } from './editors.js';
import { isEditor, isField } from './kinds.js';
import { givenName, hintedName, NAME_LENGTH } from './names.js';
import { hiddenExtent, overflowOf, pageScroller } from './panes.js';
import { styleOf } from './pass.js';
import { controlRole, fillsItsControl, hasAny, hearsPresses, holdsControls, onlyWrapsControl, reactsToHover, roleOf, takesDrops, wrapsWidget } from './roles.js';
import { isSegmented } from './segments.js';
import { isStyledAs } from './sheets.js';
import { VALUE_LENGTH } from './states.js';
import { clip, fold } from './text.js';
import { hasSurface, isFormMirror, isRange, surfaceOf, visibleText } from './visibility.js';
/** @import { Control, Scope } from './walk.js' */
/** @import { Style } from './pass.js' */

/** @type {(label: HTMLLabelElement) => boolean} Whether the label's text will be shown as its field's name. */
export function namesItsField(label) {
  if ((label.textContent?.length ?? 0) >= NAME_LENGTH * 2 || fold(label.textContent).length > NAME_LENGTH) return false;
  const named = label.id && label.parentElement?.querySelector(`[aria-labelledby~="${CSS.escape(label.id)}"]`);
  if (named && controlRole(named) && isShown(named)) return true;
  const field = label.control;
  return !!field && isField(field) && !isFormMirror(field) && !hasAny(field, 'aria-label', 'aria-labelledby');
}

/**
 * @type {(el: Element, style: Style, box: DOMRect, scope: Scope, inner: Scope) => {control: Control, whole: boolean} | null}
 * `whole` says that the control's name covers its content.
 */
export function controlFor(el, style, box, scope, inner) {
  if (el instanceof HTMLLabelElement && el.control && isField(el.control)) {
    const field = el.control;
    return surfaceOf(field) === el && !isFormMirror(field) ? { control: { el: field, role: controlRole(field) }, whole: false } : null;
  }
  const slider = !hasChildren(el, 4) && childrenOf(el).map(child => child.firstElementChild ?? child).find(each => isRange(each) && surfaceOf(each) === el);
  if (slider) return { control: { el: slider, role: 'slider' }, whole: true };
  const role = controlRole(el);
  if (role) {
    if (role === 'textbox' && editorFedBy(el)) return null; // The editor's frame stands for it.
    if (isField(el)) return surfaceOf(el) === el && !isFormMirror(el) ? { control: { el, role }, whole: true } : null;
    if (role === 'spinbutton' && closest(el, isSegmented)) return null;
    if (isSegmented(el)) {
      inner.quiet = true;
      return { control: { el, role }, whole: false };
    }
    if (box.width * box.height === 0 && !el.firstElementChild) return null;
    if (isEditor(el) && (el.textContent?.length ?? 0) > VALUE_LENGTH) return { control: { el, role, spread: true }, whole: false };
    if (isEditor(el) || !el.firstElementChild && !shadowOf(el) || isLeaf(el)) return { control: { el, role }, whole: true };
    return { control: { el, role, name: headline(el) }, whole: false };
  }
  if (el === document.body || el === document.documentElement || inner.quiet || box.width * box.height === 0) return null;

  const points = pointsItself(el, inner.cursor, scope.cursor) || isItem(el, inner.cursor, scope.heard);
  const moves = el.getAttribute('draggable') === 'true' || takesDrops(el);
  const hears = hearsPresses(el);
  inner.heard ||= hears && (areaOf(box) < areaOf(viewport()) / 2 || childrenOf(el, 2).some(child => child.localName === 'table'));
  if (hears && !points && !moves && isList(el)) {
    inner.delegated = true;
    return null;
  }
  const pressable = points || moves || hears || (scope.delegated && !holdsItems(el));
  if (!pressable && !reactsToHover(el) && !(el.hasAttribute('tabindex') && /** @type {HTMLElement} */ (el).tabIndex >= 0 && !paneFor(el, style))) return null;
  // A toast listens only to tell a click on itself from one elsewhere.
  if (!points && !moves && el.matches('[role=alert],[role=status],:has(> [role=alert]:only-child, > [role=status]:only-child)')) return null;
  if (isFrameHandle(el, inner.cursor) && !givenName(el)) return null;
  if (!moves && (fillsItsControl(el) || onlyWrapsControl(el, box))) return null;
  if (style.position === 'fixed' && !el.firstChild && areaOf(box) > areaOf(viewport()) * 0.9 && !givenName(el)) {
    return elementAt(2, innerHeight / 2) === el ? { control: { el, role: 'clickable', name: 'backdrop' }, whole: true } : null;
  }
  if (el.localName === 'canvas' && el.firstElementChild) return { control: { el, role: 'canvas', name: givenName(el) }, whole: false };
  const parts = el.firstElementChild ? partsIn(el, inner) : [];
  // A calendar or a menu listens on behalf of its items.
  if (parts.length > 1 && !points && !moves && !el.matches('tr,li,[role=row]')) return null;
  const divided = parts.length > 1 || (parts.length === 1 && fold(parts[0].textContent) !== fold(el.textContent));
  if (!divided && isLeaf(el) && el.localName !== 'tr') return { control: { el, role: roleOf(el) }, whole: true };
  if (parts.length === 1 && !divided && !points && !moves) return null; // That part stands for it.
  // Frameworks listen on the root of the whole app, and a row that reacts to hovering can be hovered through its controls.
  const vast = areaOf(box) > areaOf(viewport()) / 2;
  if (pressable ? vast && !points : vast || holdsControls(el)) return null;
  const track = box.height <= 48 && el.querySelector('[type=range],[role=slider]');
  if (!moves && (track || !points) && wrapsWidget(el)) return null;
  const name = headline(el);
  return name || moves ? { control: { el, role: roleOf(el), name }, whole: false } : null;
}

/** @type {(el: Element, cursor: string) => boolean} A handle that resizes a column, or a scroll bar that the page draws itself. */
const isFrameHandle = (el, cursor) => (/-resize$/.test(cursor) && !el.firstElementChild) || (/scroll-?bar/i.test(el.getAttribute('class') ?? '') && !el.textContent?.trim() && !el.querySelector('img,svg,canvas'));

/** Attributes by which common libraries say what a click does. */
const CLICK_ATTRIBUTES = '[data-action],[data-toggle],[data-bs-toggle],[ng-click],[hx-get],[hx-post]';

/** @type {(el: Element, cursor: string, around: string) => boolean} Whether the pointing hand is its own, and not merely its parent's. */
function pointsItself(el, cursor, around) {
  if (!/^(pointer|grab|move)$/.test(cursor)) return false;
  if (cursor !== around) return true;
  // The parts of a declared control, or of a label, all do what that does.
  return (el.matches(CLICK_ATTRIBUTES) || isStyledAs(el, 'points')) && !el.parentElement?.closest('a[href],button,label,summary,[role=button],[role=option],[role=menuitem]');
}

/** @type {(el: Element, cursor: string, heard: boolean) => boolean} One of several that light up under the pointer, where clicks are listened for. */
function isItem(el, cursor, heard) {
  if (!heard && cursor !== 'pointer') return false;
  // A calendar's day says which it is, for the listener to read.
  if (heard && el.matches('[role=gridcell]:is([data-date],[data-day],[data-value])') && !el.querySelector(':scope > button')) return true;
  const twin = el.nextElementSibling ?? el.previousElementSibling;
  return twin?.localName === el.localName && twin.classList[0] === el.classList[0] && !el.matches('tr,[role=row]') && isStyledAs(el, 'lights');
}

/** @type {(el: Element, inner: Scope) => Element[]} The first few things inside that take clicks of their own without saying so. */
function partsIn(el, inner) {
  /** @type {Element[]} */
  const parts = [];
  let budget = 60;
  /** @type {(parent: Element, around: string) => void} */
  const search = (parent, around) => eachChild(parent, child => {
    if (parts.length > 1 || !(child instanceof Element) || budget-- <= 0 || controlRole(child) || child.localName === 'label') return;
    const { cursor, display } = styleOf(child);
    if (display === 'none') return;
    if ((pointsItself(child, cursor, around) || isItem(child, cursor, inner.heard)) && hasSurface(child)) parts.push(child);
    else search(child, cursor);
  });
  search(el, inner.cursor);
  return parts;
}

/** @type {(el: Element) => boolean} */
export const isLeaf = el => !holdsControls(el) && visibleText(el, NAME_LENGTH).length <= NAME_LENGTH && !el.querySelector('tr + tr,canvas > *');

/** @type {(el: Element) => boolean} Under a list's listener, this is not an item but holds some. */
export const holdsItems = el => el.matches('tbody,ul,ol,li:has(> :first-child ~ :is(ul,ol))');

/** @type {(el: Element) => boolean} Whether a listener here most likely serves the items inside. */
function isList(el) {
  const items = childrenOf(el, 50);
  if (/^(ul|ol|table|tbody)$/.test(el.localName) || (items.length === 1 && items[0].matches('ul:has(li li)'))) return true;
  return items.length > 2 && items.every(item => item.localName === items[0].localName && item.classList[0] === items[0].classList[0]);
}

/** @type {(el: Element) => string} A short name for a control whose content is listed after it. */
export function headline(el) {
  const heading = el.querySelector('h1,h2,h3,h4,h5,h6');
  return clip(givenName(el) || (heading && isShown(heading) && visibleText(heading, 50)) || visibleText(el, 50, controlRole) || hintedName(el), 50);
}

/** @type {(el: Element, style: Style) => Control | null} */
export function paneFor(el, style) {
  if (el === document.documentElement || isField(el) || style.overflow === 'visible' || !/auto|scroll/.test(overflowOf(el, style).join()) || el === pageScroller()) return null;
  const hidden = hiddenExtent(el, 8);
  // A grid's own scroll bar is a pane with nothing in it.
  return hidden && Math.min(el.clientWidth, el.clientHeight) > 20 ? { el, role: 'scrollable', name: givenName(el), note: ['more', hidden] } : null;
}
