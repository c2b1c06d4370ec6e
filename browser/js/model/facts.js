// What the page model knows of one element, apart from its content. It reads no geometry and hardly any style.

import { hasChildren, isShown } from '../observe/dom.js';
import { declaredRole } from '../observe/kinds.js';
import { hashText, mix } from '../observe/text.js';
import { asName } from './selectors.js';
import { effectsOf, meetName, SKIPS_CONTENT, styleEdition } from './styles.js';

export const INLINE_TAGS = new Set('a abbr b bdi cite code del em font i img input ins kbd mark q s samp select small span strong sub sup td th time u var'.split(' '));
const NEVER_FIXED = new Set(['tr', 'tbody', 'dt', 'dd', 'br']);
const STATE_ATTRIBUTES = new Set(['aria-checked', 'aria-selected', 'aria-expanded', 'aria-pressed', 'aria-current', 'aria-sort', 'aria-valuenow', 'aria-label', 'aria-disabled', 'disabled', 'open', 'data-state']);
const PICTURE_ATTRIBUTES = new Set(['style', 'src', 'srcdoc', 'd', 'points', 'transform', 'fill', 'x', 'y', 'cx', 'cy', 'width', 'height']);
/** Classes that follow the pointer and the focus, which every click moves. */
const FLEETING_CLASS = /focus|hover|ripple|wave|touched|pristine|dirty|animat|shake/i;
/** An advert differs on each load, before anything could be learnt from watching it. */
const ADVERT_NAME = /(^|\s)(ads?|advert\w*|sponsor\w*|adsbygoogle|ad[-_](slot|banner|unit|container)\S*|google_ads\S*)($|\s)/i;
export const GENERATED_NAME = /\d{5}|\d[a-z]+\d|[a-z]\d+[a-z]/i;

/**
 * How far an element is drawn. A TICKED checkbox is hidden, and still holds the state of its styled label.
 * An INVISIBLE element takes up room, and CONTENTS has no box but shows its children.
 */
export const [ABSENT, TICKED, INVISIBLE, CONTENTS, SHOWN] = [0, 1, 2, 3, 4];
/** Added to those if it is fixed on the screen. */
export const FIXED = 8;

/**
 * Traits, besides the effects of styles.js. A RESTLESS element changes with no mutation, and one that GUARDS can hide
 * its children while it stays shown itself. A SHADOWED one has a shadow root, or lies within an element that has.
 * A TEXTBOX may be the field of a code editor.
 */
export const [NOTICE, ADVERT, RESTLESS, GUARDS, SHADOWED, TEXTBOX] = [8, 16, 32, 64, 128, 256];

const ROLE_TRAITS = new Map([['alert', NOTICE], ['status', NOTICE], ['textbox', TEXTBOX]]);

/** @typedef {{look: number, state: string, traits: number}} Facts */

/** @type {Map<string, {look: number, traits: number, edition: number}>} */
const classMeanings = new Map();
/** @type {WeakSet<Element>} */
const scrolledPanes = new WeakSet();

/** @param {Element} pane */
export function noteScrolledPane(pane) {
  scrolledPanes.add(pane);
}

/** @type {(el: Element, tag: string) => number} */
export function presenceOf(el, tag) {
  const presence = isShown(el) ? SHOWN : el.checkVisibility() ? INVISIBLE : getComputedStyle(el).display === 'contents' ? CONTENTS : ABSENT;
  if (!presence) return el instanceof HTMLInputElement && el.checked ? TICKED : ABSENT;
  const mayBeFixed = (tag === 'a' || !INLINE_TAGS.has(tag)) && !NEVER_FIXED.has(tag);
  return mayBeFixed && /** @type {HTMLElement} */ (el).offsetParent === null && getComputedStyle(el).position === 'fixed' ? presence | FIXED : presence;
}

/** @type {(el: Element, tag: string) => Facts} */
export function factsOf(el, tag) {
  const facts = { look: 0, state: '', traits: meetName(tag.toLowerCase()) | (tag === 'textarea' ? TEXTBOX : 0) };
  if (scrolledPanes.has(el)) {
    facts.traits |= RESTLESS; // The event comes only with the next frame.
    if (el.scrollTop || el.scrollLeft) facts.look = mix(el.scrollTop, el.scrollLeft + 1);
  }
  if (el.hasAttributes()) for (const name of el.getAttributeNames()) readAttribute(el, tag, name, facts);
  if (tag === 'progress' || tag === 'meter') facts.state += /** @type {HTMLProgressElement} */ (el).value;
  if (facts.traits & ADVERT) {
    const small = tag !== 'body' && tag !== 'html' && !hasChildren(el, 6) && (el.textContent?.length ?? 0) < 300;
    facts.traits = (small ? facts.traits : facts.traits & ~ADVERT) | RESTLESS;
  }
  return facts;
}

/** @type {(el: Element, tag: string, name: string, facts: Facts) => void} */
function readAttribute(el, tag, name, facts) {
  if (name === 'class') {
    const { look, traits } = classMeaning(el);
    facts.look ^= look;
    facts.traits |= traits;
    return;
  }
  facts.traits |= meetName(asName('[', name));
  if (name === 'id' || (name === 'title' && tag === 'iframe')) {
    const value = el.getAttribute(name) ?? '';
    facts.traits |= (ADVERT_NAME.test(value) ? ADVERT : 0) | meetName(asName('#', value));
  } else if (name === 'role') facts.traits |= ROLE_TRAITS.get(declaredRole(el)) ?? 0;
  else if (name === 'hidden') facts.traits |= GUARDS;
  else if (STATE_ATTRIBUTES.has(name)) facts.state += `${name}=${el.getAttribute(name)} `;
  else if (PICTURE_ATTRIBUTES.has(name)) {
    const value = el.getAttribute(name) ?? '';
    facts.look ^= hashText(name + (name === 'src' ? withoutCacheBuster(value) : value));
    if (name === 'style') facts.traits |= effectsOf(value) | (SKIPS_CONTENT.test(value) ? GUARDS : 0);
  }
}

/** @type {(address: string) => string} */
const withoutCacheBuster = address => address.slice(-300).replace(/[?&][\w-]*=?[\w.-]*\d[\w.-]{6,}/g, '');

/** @type {(el: Element) => {look: number, traits: number}} */
function classMeaning(el) {
  const classes = el.getAttribute('class') ?? '';
  const known = classMeanings.get(classes);
  if (known?.edition === styleEdition()) return known;
  const names = classes.split(/\s+/).filter(Boolean);
  const own = (/toast|snackbar|alert|notification|error|flash/i.test(classes) ? NOTICE : 0) | (ADVERT_NAME.test(classes) ? ADVERT : 0);
  const meaning = { look: known?.look ?? lookOf(el, names), traits: names.reduce((traits, name) => traits | meetName(asName('.', name)), own), edition: styleEdition() };
  if (classMeanings.size > 20000) classMeanings.clear();
  classMeanings.set(classes, meaning);
  return meaning;
}

/** @type {(el: Element, classes: string[]) => number} A generated class counts by how it looks, not by its name. */
function lookOf(el, classes) {
  const names = classes.filter(name => !FLEETING_CLASS.test(name));
  const plain = names.filter(name => !GENERATED_NAME.test(name));
  if (plain.length < names.length) {
    const { color, backgroundColor, borderColor, fontWeight, textDecorationLine } = getComputedStyle(el);
    plain.push([color, backgroundColor, borderColor, fontWeight, textDecorationLine].join());
  }
  return plain.length && hashText(plain.sort().join());
}

/** @type {(canvas: HTMLCanvasElement) => number} */
export function hashCanvas(canvas) {
  const side = 128;
  const small = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(side, side).getContext('2d', { willReadFrequently: true }));
  try {
    small.imageSmoothingQuality = 'medium';
    small.drawImage(canvas, 0, 0, side, side);
    return new Int32Array(small.getImageData(0, 0, side, side).data.buffer).reduce((hash, pixel) => mix(hash + 1, pixel), 1);
  } catch {
    return 0; // It is empty, or holds another origin's picture.
  }
}
