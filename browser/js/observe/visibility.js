// What a person can see: the ways in which a drawn element is still invisible.

import { areaOf, childrenOf, eachChild, hasChildren, intersect, isShown, MAX_DEPTH, NEVER_DRAWN, viewport } from './dom.js';
import { editorFedBy } from './editors.js';
import { standsApart } from './gaps.js';
import { isField, takesText } from './kinds.js';
import { boxOf, styleOf } from './pass.js';
import { fold, joined } from './text.js';
/** @import { Style } from './pass.js' */

/**
 * Whether the element and all within it are out of sight wherever the page is scrolled.
 * @type {(el: Element, style: Style, box: DOMRect) => boolean}
 */
export function isConcealed(el, style, box) {
  if (style.display === 'contents') return false;
  // Styled checkboxes and file buttons are often a transparent field on top of a drawing.
  if (style.opacity === '0' && !isField(el) && !isFadingIn(el)) return true;
  if (box.width === 0 && box.height === 0 && style.transform.startsWith('matrix(0, 0, 0, 0,') && !isFadingIn(el)) return true;
  if ((box.width <= 1 && style.overflowX !== 'visible') || (box.height <= 1 && style.overflowY !== 'visible')) {
    return el !== document.body && el !== document.documentElement && !holdsPositioned(el, style);
  }
  if (style.position === 'static') return style.clipPath === 'inset(50%)' || style.clipPath === 'inset(100%)';
  if (/^rect\((0|1)px,? \1px,? \1px,? \1px\)$/.test(style.clip) || /^inset\((50|100)%\)$/.test(style.clipPath)) return true;
  if (style.position === 'fixed') return areaOf(box) > 0 && areaOf(intersect(box, viewport())) === 0;
  return (parseFloat(style.left) < -500 && box.right + scrollX <= 0) || (parseFloat(style.top) < -500 && box.bottom + scrollY <= 0);
}

/** @type {(el: Element, style: Style) => boolean} Such children escape a collapsed parent. */
function holdsPositioned(el, style) {
  const escapes = style.position === 'static' ? /fixed|absolute/ : /fixed/;
  return childrenOf(el, 10).some(child => escapes.test(styleOf(child).position) && areaOf(boxOf(child)) > 4);
}

/** @type {(el: Element) => boolean} */
const isFadingIn = el => el.getAnimations().some(animation => animation.playState === 'running');

/**
 * The colour behind an element's text, or '' where that cannot be told.
 * @type {(style: Style, behind: string) => string}
 */
export function backdropOf(style, behind) {
  if (style.backgroundImage !== 'none') return '';
  const colour = style.backgroundColor;
  if (colour === 'rgba(0, 0, 0, 0)') return style.position === 'static' ? behind : '';
  return colour.startsWith('rgb(') ? colour : '';
}

/** @type {(style: Style) => boolean} */
export const showsDots = style => /disc|circle|square/.test(style.webkitTextSecurity);

/** @type {(style: Style, backdrop: string) => boolean} */
export function isLegible(style, backdrop) {
  if (style.visibility !== 'visible' || parseFloat(style.fontSize) < 2 || parseFloat(style.textIndent) < -500 || showsDots(style)) return false;
  // Gradient headings have transparent text over a background, which leaves the backdrop unknown.
  return !backdrop || (style.color !== backdrop && style.color !== 'rgba(0, 0, 0, 0)') || style.textShadow !== 'none';
}

/** @type {(el: Element) => boolean} Whether a pointer could be put on the element itself. */
export function hasSurface(el) {
  const box = boxOf(el);
  return box.width > 1 && box.height > 1 && isShown(el) && !isConcealed(el, styleOf(el), box);
}

/** @type {(field: Element) => boolean} Libraries hide a field by hiding a wrapper of its own. */
const isInHiddenWrapper = ({ parentElement: wrapper }) =>
  !!wrapper && !hasChildren(wrapper, 3) && isConcealed(wrapper, styleOf(wrapper), boxOf(wrapper));

/** @type {(el: Element) => boolean} */
export const isRange = el => el instanceof HTMLInputElement && el.type === 'range';

/** @type {(el: Element) => boolean} An unseen field that only carries a custom widget's value into its form. */
export function isFormMirror(el) {
  if (!isField(el) || el.ariaHidden !== 'true' || el.tabIndex >= 0 || el.type === 'file') return false;
  // A list or a tick can still be worked through its label.
  if (el.labels?.length && !takesText(el)) return false;
  return !hasSurface(el) || styleOf(el).opacity === '0';
}

/** @type {(el: Element) => Element} What a person would point at to work `el`: a hidden field's label, a slider's thumb, or an editor. */
export function surfaceOf(el) {
  const editor = editorFedBy(el);
  if (editor) return editor.frame;
  if (!isField(el)) return el;
  const wrapped = isInHiddenWrapper(el);
  if (!wrapped && hasSurface(el)) return el;
  const thumb = isRange(el) && isShown(el) ? (wrapped ? el.parentElement : el)?.parentElement : null;
  if (thumb && Math.max(thumb.offsetWidth, thumb.offsetHeight) <= 48 && hasSurface(thumb)) return thumb;
  return [...(el.labels ?? [])].find(hasSurface) ?? el;
}

/**
 * The text that a person sees in an element.
 * @param {Element} el
 * @param {number} limit Roughly how many characters are wanted.
 * @param {(el: Element) => unknown} [skip]
 */
export function visibleText(el, limit, skip) {
  let text = '';
  /** @type {Text | null} */
  let last = null;
  /** @type {(parent: Element, style: Style, depth: number) => void} */
  const gather = (parent, style, depth) => {
    const legible = isLegible(style, '');
    eachChild(parent, child => {
      if (text.length > limit) return;
      if (child instanceof Text) {
        if (!legible) return;
        text = joined(text, (text.at(-1) !== ' ' && standsApart(last, child) ? ' ' : '') + child.data.slice(0, limit * 20));
        last = child;
      } else if (child instanceof Element && depth < MAX_DEPTH && !NEVER_DRAWN.has(child.localName) && !isField(child) && !skip?.(child)) {
        const own = styleOf(child);
        if (own.display === 'none' || isConcealed(child, own, boxOf(child))) return;
        const gap = own.display === 'inline' && child.localName !== 'br' ? '' : ' ';
        text = joined(text, gap);
        gather(child, own, depth + 1);
        text = joined(text, gap);
      }
    });
  };
  gather(el, styleOf(el), 0);
  return fold(text);
}
