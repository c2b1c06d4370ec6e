// Accessible names, and what stands in for one when the author gave none.

import { childrenOf, closest, eachChild, isShown, NEVER_DRAWN } from './dom.js';
import { standsApart } from './gaps.js';
import { iconName } from './icons.js';
import { declaredRole, isEditor, isField, NAMED_BY_LABEL } from './kinds.js';
import { remembered, styleOf } from './pass.js';
import { controlRole, CONTROLS } from './roles.js';
import { clip, fold, joined } from './text.js';
import { hasSurface, surfaceOf, visibleText } from './visibility.js';

export const NAME_LENGTH = 160;
/** How far above a field its label may stand, in pixels. */
const LABEL_GAP = 48;

/** @type {(el: Element, attribute: string) => Element[]} */
export function referenced(el, attribute) {
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  return (el.getAttribute(attribute)?.split(/\s+/) ?? []).flatMap(id => root.getElementById?.(id) ?? []);
}

/**
 * The text that a screen reader gives for an element's content.
 * @type {(el: Element, depth?: number, last?: {node: Text | null}) => string}
 */
function spokenText(el, depth = 0, last = { node: null }) {
  let text = '\u200b'; // Keeps a blank at the start, which may be all that parts this from the text before.
  eachChild(el, child => {
    if (text.length > NAME_LENGTH * 2) return;
    if (child instanceof Text) {
      text = joined(text, (standsApart(last.node, child) ? ' ' : '') + child.data.slice(0, NAME_LENGTH * 20));
      last.node = child;
    }
    if (!(child instanceof Element) || depth > 30 || isField(child) || child.getAttribute('aria-hidden') === 'true') return;
    if (child instanceof SVGTitleElement) return void (text += ` ${child.textContent} `);
    if (declaredRole(child) === 'group' && declaredRole(el) === 'treeitem') return;
    const { display, visibility } = styleOf(child);
    if (NEVER_DRAWN.has(child.localName) || display === 'none' || visibility !== 'visible') return;
    const own = child.getAttribute('aria-label') ?? child.getAttribute('alt');
    const gap = own === null && (display === 'inline' || display === 'contents') && child.localName !== 'br' ? '' : ' ';
    text = joined(text, gap + (own ?? spokenText(child, depth + 1, last)) + gap);
  });
  return text.slice(1);
}

/** @type {(el: Element) => string} The name that the author gave outright. */
export function givenName(el) {
  if (!el.hasAttributes() && !isField(el)) return '';
  const labelledBy = referenced(el, 'aria-labelledby').map(label => label.getAttribute('aria-label') ?? spokenText(label));
  return fold(labelledBy.join(' ')) || fold(el.getAttribute('aria-label')) ||
    (isField(el) || el.localName === 'button' && el.id && !el.textContent?.trim() || declaredRole(el) === 'combobox' ? labelText(el) : '');
}

/** @type {(el: Element) => string} */
export const labelText = el => fold([.../** @type {HTMLInputElement} */ (el).labels ?? []].map(label => label.ariaLabel ?? spokenText(label)).join(' '));

/** @type {(el: Element, role: string) => string} */
export function nameOf(el, role) {
  return (namesByRole(el)[role] ??= clip(givenName(el) || contentName(el, role) || hintedName(el) || guessedName(el, role), NAME_LENGTH));
}

const namesByRole = remembered(() => /** @type {Record<string, string>} */ (Object.create(null)));

/** @type {(el: Element, role: string) => string} */
export function contentName(el, role) {
  if (el instanceof HTMLInputElement) {
    if (el.type === 'file') return nearbyText(el, 'previousSibling') || 'Choose file';
    return role === 'button' ? fold(el.value || el.alt) || { submit: 'Submit', reset: 'Reset' }[el.type] || '' : '';
  }
  if (isField(el) || NAMED_BY_LABEL.has(role)) return '';
  return (controlRole(el) ? fold(spokenText(el)) : '') || visibleText(el, NAME_LENGTH) || fold(spokenText(el));
}

/** @type {(el: Element) => string} */
export function hintedName(el) {
  const hints = ['alt', 'title', 'placeholder', 'aria-placeholder', 'data-placeholder', 'data-tooltip'];
  return hints.map(hint => fold(el.getAttribute(hint))).find(Boolean) ?? '';
}

/** @type {(el: Element, role: string) => string} */
function guessedName(el, role) {
  const ticked = role === 'checkbox' || role === 'radio' || role === 'switch';
  if (ticked || NAMED_BY_LABEL.has(role)) {
    return (ticked && nearbyText(el, 'nextSibling')) || nearbyText(el, 'previousSibling') || fold(el.getAttribute('name')) ||
      (isField(el) || isEditor(el) ? '' : visibleText(el, 60)) || (ticked ? rowCaption(el) : '') || (/^[a-z_-]{4,40}$/i.test(el.id) ? el.id : '');
  }
  if (/^(row|(grid)?cell)$/.test(role) && !el.querySelector('*')) return '';
  const drawn = ['::before', '::after'].map(part => /^"([^\ue000-\uf8ff]+)"$/.exec(getComputedStyle(el, part).content)?.[1]).find(Boolean);
  return fold(drawn) || fold(el.querySelector('[title]')?.getAttribute('title')) || iconName(el);
}

/** @type {(node: Node) => DOMRect} */
function boxOf(node) {
  const range = document.createRange();
  range.selectNode(node);
  return range.getBoundingClientRect();
}

/** @type {(a: DOMRect, b: DOMRect) => boolean} */
const areLevel = (a, b) => a.top < b.bottom && b.top < a.bottom;

/** @type {(el: Element, side: 'previousSibling' | 'nextSibling') => string} Text beside a field that has no label, or just above it. */
function nearbyText(el, side) {
  const own = surfaceOf(el).getBoundingClientRect();
  for (let /** @type {Element | null} */ from = el, level = 0; from && from !== document.body && level < 4; from = from.parentElement, level++) {
    for (let node = from[side], steps = 0; node && steps < 4; node = node[side], steps++) {
      if (node instanceof Element && (node.matches(CONTROLS) || node.querySelector(CONTROLS))) return '';
      if (node instanceof Element && node.ariaHidden === 'true' && node.querySelector(':scope > * + *, :scope > * > * + *')) return ''; // Such as an editor's line numbers.
      const drawn = node instanceof Element && !NEVER_DRAWN.has(node.localName) && hasSurface(node);
      const text = node instanceof Text ? fold(node.data) : drawn ? visibleText(/** @type {Element} */ (node), 80) : '';
      if (!text) continue;
      const box = boxOf(node);
      if (own.height > 0 && !areLevel(own, box) && (side === 'nextSibling' || own.top - box.bottom > LABEL_GAP)) return '';
      // A setting's title is followed by a sentence that explains it.
      if (node instanceof Element && areLevel(own, box) && node.childElementCount > 1 && styleOf(childrenOf(node, 1)[0]).display === 'block') return firstText(node, el);
      // A whole sentence before a field is about the page, and as the field's name it would make that the thing to act on.
      return text.length > 80 || (side === 'previousSibling' && /(\S+ ){4}\S+\.$/.test(text)) ? '' : text;
    }
  }
  return '';
}

/** @type {(el: Element) => string} A tick at the start of a row stands for that row. */
function rowCaption(el) {
  const row = rowOf(el);
  return row && row.getBoundingClientRect().height < LABEL_GAP * 2 && row.querySelectorAll('[type=checkbox],[type=radio]').length <= 1 ? firstText(row, el) : '';
}

/** @type {(el: Element) => Element | null} The repeated unit, such as a table row or a card, that holds `el`. */
export const rowOf = remembered(el => {
  let levels = 7;
  return closest(el, each => {
    if (levels-- <= 0 || each === document.body || !each.parentElement) return false;
    if (isRowByMarkup(each)) return true;
    if (each !== el && declaredRole(each) === 'button') return true; // A tag, whose cross means nothing without it.
    return each !== el && each.localName !== 'td' && areTwins(each, each.nextElementSibling ?? each.previousElementSibling) && firstText(each, el) !== '';
  });
});

const isRowByMarkup = remembered(el => el.matches('tr,li,article,[role=row],[role=listitem],[role=option]'));

/** @type {(el: Element, other: Element | null) => boolean} A row may have a class more than the next, such as "unread". */
const areTwins = (el, other) => other?.localName === el.localName && (other.getAttribute('class') === el.getAttribute('class') ||
  (el.childElementCount >= 3 && Math.abs(other.childElementCount - el.childElementCount) <= 1 && !!el.classList[0] && other.classList[0] === el.classList[0]));

/** @type {(row: Element, except: Element) => string} The first words in a row, which usually say what it is about. */
export function firstText(row, except) {
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let node, budget = 30; budget-- > 0 && (node = texts.nextNode()); ) {
    const text = fold(node.nodeValue?.slice(0, 400));
    const parent = /** @type {Element} */ (node.parentElement);
    if (text && !except.contains(node) && isShown(parent) && !parent.closest('button')) return clip(text, 60);
  }
  return '';
}

/** @type {(el: Element) => string} A few words for an element in a message. */
export function mention(el) {
  const role = controlRole(el) || declaredRole(el) || el.localName;
  const name = controlRole(el) ? nameOf(el, role) : givenName(el) || visibleText(el, 80) || hintedName(el);
  return name ? `${role} ${JSON.stringify(clip(name, 80))}` : `an unnamed ${role}`;
}
