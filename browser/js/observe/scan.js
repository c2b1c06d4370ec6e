// One cheap pass over the whole frame, for the fingerprint. It reads no geometry and hardly any style.
//
// Each fact is a cell, keyed by its place in the tree and not by its node, so that it keeps
// its identity when the page rebuilds itself.

import { eachChild, isShown, MAX_DEPTH, MAX_ELEMENTS, NEVER_DRAWN, shadowOf } from './dom.js';
import { frameIdOf } from './frames.js';
import { declaredRole } from './kinds.js';
import { keepScan, latestScan } from './lastscan.js';
import { CellLog, isNoise, moverOf, noteOnlyScroll, withoutStamps } from './noise.js';
import { fieldState } from './states.js';
import { fold, hashText, mix } from './text.js';
import { hasBeenHidden, isUnchanged, keepReadings, MAX_READINGS, WORTH_SPARING } from './unchanged.js';
/** @import { Mover } from './noise.js' */

const INLINE_TAGS = new Set('a abbr b bdi cite code del em font i img input ins kbd mark q s samp select small span strong sub sup td th time u var'.split(' '));
const CONTROL_TAGS = new Set(['a', 'button', 'input', 'select', 'textarea', 'summary']);
const NEVER_FIXED = new Set(['tr', 'tbody', 'dt', 'dd', 'br']);
const FIELD_TAGS = new Set(['input', 'select', 'textarea']);
const STATE_ATTRIBUTES = new Set(['aria-checked', 'aria-selected', 'aria-expanded', 'aria-pressed', 'aria-current', 'aria-sort', 'aria-valuenow', 'aria-label', 'aria-disabled', 'disabled', 'open', 'data-state']);
const PICTURE_ATTRIBUTES = new Set(['style', 'src', 'srcdoc', 'd', 'points', 'transform', 'fill', 'x', 'y', 'cx', 'cy', 'width', 'height']);
/** A control's state stands in the text between these. */
const [STATE_OPEN, STATE_CLOSE] = ['⟦', '⟧'];
/** Classes that follow the pointer and the focus, which every click moves. */
const FLEETING_CLASS = /focus|hover|ripple|wave|touched|pristine|dirty|animat|shake/i;
/** An advert differs on each load, before anything could be learnt from watching it. */
const ADVERT = /(^|\s)(ads?|advert\w*|sponsor\w*|adsbygoogle|ad[-_](slot|banner|unit|container)\S*|google_ads\S*)($|\s)/i;
export const GENERATED_NAME = /\d{5}|\d[a-z]+\d|[a-z]\d+[a-z]/i;

let unscrolledLook = 0;
/** @type {Map<string, number>} */
const tagHashes = new Map();
/** @type {Map<string, {look: number, notice: boolean, advert: boolean}>} */
const classMeanings = new Map();
/** @type {WeakSet<Element>} */
const scrolledPanes = new WeakSet();

/** @param {Element} pane */
export function noteScrolledPane(pane) {
  scrolledPanes.add(pane);
}

class Scanner {
  /** @param {(root: ShadowRoot) => void} onShadowRoot */
  constructor(onShadowRoot) {
    this.onShadowRoot = onShadowRoot;
    /** @type {string[]} */
    this.lines = [];
    this.line = '';
    this.controls = 0;
    this.look = 0;
    /** @type {Element[]} */
    this.fixed = [];
    /** @type {string[]} */
    this.frames = [];
    this.canvases = 0;
    this.budget = MAX_ELEMENTS;
    /** @type {Set<string>} */
    this.notices = new Set();
    /** @type {string[]} */
    this.noticeLines = [];
    this.cells = new CellLog();
    /** @type {Element[]} What can change with no mutation. */
    this.unsteady = [];
  }

  endLine() {
    if (this.line) this.lines.push(this.line);
    this.line = '';
  }

  /**
   * @param {Element} el
   * @param {string} tag
   * @param {number} key
   * @param {Mover} mover Who last changed this part of the tree.
   * @param {boolean} muted Whether it lies in a list that changes by itself.
   * @param {number} depth
   * @returns {number} Its look, never 0, or 0 if it is not drawn.
   */
  visit(el, tag, key, mover, muted, depth) {
    if (NEVER_DRAWN.has(tag) || depth > MAX_DEPTH || this.budget-- <= 0) return 0;
    const shown = isShown(el);
    if (hasBeenHidden(el, shown) || FIELD_TAGS.has(tag)) this.unsteady.push(el);
    if (!shown && !el.checkVisibility() && getComputedStyle(el).display !== 'contents') {
      // A hidden checkbox still holds the state of its styled label.
      if (el instanceof HTMLInputElement && el.checked) this.look = mix(this.look, key);
      return 0;
    }
    mover = moverOf(el) ?? mover;
    const inline = INLINE_TAGS.has(tag);
    if (!inline) this.endLine();
    if ((!inline || tag === 'a') && !NEVER_FIXED.has(tag) && isFixed(el)) this.fixed.push(el);

    const { look, state, notice, advert } = this.read(el, tag);
    const before = notice && { lines: this.lines.length, line: this.line, controls: this.controls, look: this.look, notices: this.notices.size };
    muted ||= advert;
    if (look && this.cells.note(key + 1, look, mover, muted, el)) this.look = mix(this.look, look);
    if (state && this.cells.note(key + 2, hashText(state), mover, muted, el)) this.line += ` ${STATE_OPEN}${state}${STATE_CLOSE} `;
    if (CONTROL_TAGS.has(tag) && !muted) this.controls++;
    if ((tag === 'iframe' || tag === 'frame') && shown && !muted && !isNoise(key + 1) && el.clientHeight > 3) {
      this.frames.push(frameIdOf(el) ?? '');
    }
    if (tag !== 'select' && tag !== 'textarea') {
      const legible = shown || !el.checkVisibility();
      // Most elements hold only text, and touching its nodes is costly.
      if (el.firstElementChild || tag === 'slot' || tag === 'details' || shadowOf(el)) this.children(el, key, mover, muted, depth, legible);
      else if (legible) this.text(el.textContent ?? '', mix(key, 1), mover, muted, el);
    }
    if (!inline) this.endLine();
    else if (tag === 'td' || tag === 'th') this.line += ' ';
    // A notice's own frame is no second notice.
    if (before && before.notices === this.notices.size) this.dropRepeatedNotice(before);
    return look | 1;
  }

  /** @type {(el: Element, key: number, mover: Mover, muted: boolean, depth: number, legible: boolean) => void} */
  children(el, key, mover, muted, depth, legible) {
    if (el.shadowRoot) this.onShadowRoot(el.shadowRoot); // The hook never hears of one that the HTML declares.
    /** @type {Map<string, {key: number, count: number, shape: number, muted: boolean}> | undefined} */
    let groups;
    let texts = 0;
    eachChild(el, child => {
      const type = child.nodeType;
      if (type === Node.TEXT_NODE) {
        if (legible) texts += this.text(/** @type {Text} */ (child).data, mix(key, texts + 1), mover, muted, el);
      } else if (type === Node.ELEMENT_NODE) {
        const tag = /** @type {Element} */ (child).localName;
        let group = (groups ??= new Map()).get(tag);
        if (!group) {
          if (!tagHashes.has(tag)) tagHashes.set(tag, hashText(tag));
          const groupKey = mix(key, tagHashes.get(tag) ?? 0);
          groups.set(tag, (group = { key: groupKey, count: 0, shape: 0, muted: muted || isNoise(groupKey) }));
        }
        const look = this.visit(/** @type {Element} */ (child), tag, mix(group.key, ++group.count), mover, group.muted, depth + 1);
        if (look) group.shape = mix(group.shape, group.count);
      }
    });
    // Feeds and carousels change a different child each time, so only their group shows the rhythm.
    if (groups) for (const group of groups.values()) this.cells.note(group.key, group.shape, mover, true, el);
  }

  /** @type {(data: string, key: number, mover: Mover, muted: boolean, el: Element) => number} How many cells it makes. */
  text(data, key, mover, muted, el) {
    if (!data.trim()) {
      if (data) this.line &&= this.line + ' ';
      return 0;
    }
    if (this.cells.note(key, hashText(data), mover, muted, el)) this.line += data;
    return 1;
  }

  /** @type {(el: Element, tag: string) => {look: number, state: string, notice: boolean, advert: boolean}} */
  read(el, tag) {
    let look = scrolledPanes.has(el) && (el.scrollTop || el.scrollLeft) ? mix(el.scrollTop, el.scrollLeft + 1) : 0;
    let state = '';
    let notice = false;
    let advert = false;
    if (el.hasAttributes()) {
      for (const name of el.getAttributeNames()) {
        if (name === 'class') {
          const meaning = classMeaning(el);
          look ^= meaning.look;
          notice ||= meaning.notice;
          advert ||= meaning.advert;
        } else if (name === 'id' || (name === 'title' && tag === 'iframe')) advert ||= ADVERT.test(el.getAttribute(name) ?? '');
        else if (name === 'role') notice ||= /^(alert|status)$/.test(declaredRole(el));
        else if (STATE_ATTRIBUTES.has(name)) state += `${name}=${el.getAttribute(name)} `;
        else if (PICTURE_ATTRIBUTES.has(name)) look ^= hashText(name + withoutCacheBuster(name, el.getAttribute(name) ?? ''));
      }
    }
    if (FIELD_TAGS.has(tag)) state += fieldState(el);
    else if (tag === 'progress' || tag === 'meter') state += /** @type {HTMLProgressElement} */ (el).value;
    else if (tag === 'canvas' && this.canvases++ < 6) look ^= hashCanvas(/** @type {HTMLCanvasElement} */ (el));
    return { look, state, notice, advert: advert && tag !== 'body' && tag !== 'html' && el.childElementCount < 6 && (el.textContent?.length ?? 0) < 300 };
  }

  /**
   * The same toast a fifth time is no news.
   * @param {{lines: number, line: string, controls: number, look: number}} before
   */
  dropRepeatedNotice(before) {
    const lines = [...this.lines.slice(before.lines), this.line];
    const text = lines.join().replace(before.line, '');
    if (!this.notices.has(text) || lines.length > 10) {
      if (lines.length <= 10 && this.noticeLines.length < 50) this.noticeLines.push(...lines.map(fold).filter(Boolean));
      return void this.notices.add(text);
    }
    this.lines.length = before.lines;
    Object.assign(this, { line: before.line, controls: before.controls, look: before.look });
  }
}

/** @type {(el: Element) => boolean} */
const isFixed = el => /** @type {HTMLElement} */ (el).offsetParent === null && getComputedStyle(el).position === 'fixed';

/** @type {(name: string, value: string) => string} */
const withoutCacheBuster = (name, value) =>
  name === 'src' ? value.slice(-300).replace(/[?&][\w-]*=?[\w.-]*\d[\w.-]{6,}/g, '') : value;

/** @type {(el: Element) => {look: number, notice: boolean, advert: boolean}} A generated class counts by how it looks, not by its name. */
function classMeaning(el) {
  const classes = el.getAttribute('class') ?? '';
  let meaning = classMeanings.get(classes);
  if (!meaning) {
    const names = classes.split(/\s+/).filter(name => name && !FLEETING_CLASS.test(name));
    const plain = names.filter(name => !GENERATED_NAME.test(name));
    if (plain.length < names.length) {
      const { color, backgroundColor, borderColor, fontWeight, textDecorationLine } = getComputedStyle(el);
      plain.push([color, backgroundColor, borderColor, fontWeight, textDecorationLine].join());
    }
    meaning = { look: plain.length && hashText(plain.sort().join()), notice: /toast|snackbar|alert|notification|error|flash/i.test(classes), advert: ADVERT.test(classes) };
    if (classMeanings.size > 20000) classMeanings.clear();
    classMeanings.set(classes, meaning);
  }
  return meaning;
}

/** @type {(canvas: HTMLCanvasElement) => number} */
function hashCanvas(canvas) {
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

/** @param {(root: ShadowRoot) => void} onShadowRoot */
export function scan(onShadowRoot) {
  const began = performance.now();
  const scroll = mix(Math.round(scrollY), Math.round(scrollX) + 1);
  if (isUnchanged()) {
    noteOnlyScroll(scroll);
    keepScan({ ...latestScan(), look: isNoise(0) ? unscrolledLook : mix(unscrolledLook, scroll) });
    return;
  }
  const scanner = new Scanner(onShadowRoot);
  if (document.documentElement) scanner.visit(document.documentElement, 'html', 1, 'unknown', false, 0);
  scanner.endLine();
  scanner.cells.note(0, scroll, 'unknown', true, document.documentElement);
  scanner.cells.close();
  unscrolledLook = scanner.look;
  const lasts = document.readyState === 'complete' && performance.now() - began >= WORTH_SPARING && scanner.unsteady.length < MAX_READINGS;
  keepReadings(lasts ? scanner.unsteady : null);
  keepScan({
    text: withoutStamps(scanner.lines.map(fold).join('\n')),
    notices: scanner.noticeLines,
    controls: scanner.controls,
    look: isNoise(0) ? unscrolledLook : mix(unscrolledLook, scroll),
    fixed: scanner.fixed.slice(0, 200),
    frames: scanner.frames,
    drawn: scanner.canvases > 0,
    cut: scanner.budget <= 0,
    cost: performance.now() - began,
  });
}
