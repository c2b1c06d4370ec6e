// Writes the page model out for the fingerprint, less what changes by itself. Each block keeps its print for the next scan.

import { frameIdOf } from '../observe/frames.js';
import { fold, mix } from '../observe/text.js';
import { groupKey, lookKey, stateKey } from './cells.js';
import { ADVERT, FIXED, INLINE_TAGS, NOTICE, SHOWN, TICKED } from './facts.js';
import { isAnswer, isNoise, withoutStamps } from './noise.js';
/** @import { Part } from './parts.js' */

/**
 * @typedef {object} Print
 * @property {string} text Whole lines.
 * @property {number} lines How many.
 * @property {number} controls
 * @property {number} look A polynomial hash, so that prints add up to the same however they are nested.
 * @property {number} weight By what the look of all before it is multiplied.
 */

const CONTROL_TAGS = new Set(['a', 'button', 'input', 'select', 'textarea', 'summary']);
/** A control's state stands in the text between these. */
const [STATE_OPEN, STATE_CLOSE] = ['⟦', '⟧'];
const LOOK_BASE = 0x2c1b3c6d;
/** What has this many lines is a part of the page, whatever its class says. */
const NOTICE_LINES = 10;
const MAX_NOTICES = 50;

/** @returns {Print} */
const emptyPrint = () => ({ text: '', lines: 0, controls: 0, look: 0, weight: 1 });

export class Printer {
  /** @param {boolean} remembers Whether it may use the prints that parts have kept. */
  constructor(remembers) {
    this.remembers = remembers;
    /** The innermost block's print so far. */
    this.print = emptyPrint();
    this.line = '';
    /** Whether that print would be the same at another time and another place. */
    this.lasts = true;
    /** @type {Element[]} */
    this.fixed = [];
    /** @type {string[]} */
    this.frames = [];
    this.canvases = 0;
    /** @type {Element[]} */
    this.embeds = [];
    /** @type {string[] | null} The lines of the innermost notice, while they are few. */
    this.notice = null;
    /** @type {Set<string>} */
    this.noticesSeen = new Set();
    this.noticeCount = 0;
    /** @type {string[]} */
    this.noticeLines = [];
  }

  endLine() {
    const line = this.line && fold(this.line);
    this.line = '';
    if (!line) return;
    if (this.notice && this.notice.push(line) >= NOTICE_LINES) this.notice = null;
    this.print.text += withoutStamps(line) + '\n';
    this.print.lines++;
  }

  /** @type {(look: number, weight?: number) => void} */
  addLook(look, weight = LOOK_BASE) {
    const { print } = this;
    print.look = (Math.imul(print.look, weight) + look) | 0;
    print.weight = Math.imul(print.weight, weight);
  }

  /** @type {(key: number, muted: boolean) => boolean} Whether a cell belongs in the fingerprint. */
  counts(key, muted) {
    const noise = isNoise(key);
    if (noise || muted) this.lasts = false;
    return !noise && (!muted || isAnswer(key));
  }

  /** @type {(part: Part, key: number, muted: boolean) => void} It is muted if it lies in a list that changes by itself. */
  part(part, key, muted) {
    if (part.presence === TICKED) {
      this.addLook(mix(key, 0));
      this.lasts = false;
    }
    if (!part.drawn) return;
    const kept = this.remembers && !muted && !this.notice && part.print;
    if (!kept && INLINE_TAGS.has(part.tag)) return this.noticeOrContent(part, key, muted);
    this.endLine();
    const inner = kept || this.block(part, key, muted);
    this.print.text += inner.text;
    this.print.lines += inner.lines;
    this.print.controls += inner.controls;
    this.addLook(inner.look, inner.weight);
  }

  /** @type {(part: Part, key: number, muted: boolean) => Print} */
  block(part, key, muted) {
    const { print: outer, lasts } = this;
    this.print = emptyPrint();
    this.lasts = !muted;
    this.noticeOrContent(part, key, muted);
    const inner = this.print;
    if (this.remembers) part.print = this.lasts ? inner : null;
    this.print = outer;
    this.lasts &&= lasts;
    return inner;
  }

  /** @type {(part: Part, key: number, muted: boolean) => void} The same toast a fifth time is no news. */
  noticeOrContent(part, key, muted) {
    if (!(part.traits & NOTICE)) return this.content(part, key, muted);
    const { line, notice: outer, noticeCount } = this;
    const before = { ...this.print };
    this.notice = [];
    this.lasts = false;
    this.content(part, key, muted);
    const own = /** @type {string[] | null} */ (this.notice);
    const lines = own && [...own, fold(this.line)].filter(Boolean);
    const text = lines?.join().replace(fold(line), '').trim() ?? '';
    this.notice = outer;
    // A notice's own frame is no second notice.
    if (noticeCount === this.noticeCount) {
      if (lines && this.noticesSeen.has(text)) return void Object.assign(this, { print: before, line });
      if (lines) this.noticesSeen.add(text);
      if (lines && this.noticeLines.length < MAX_NOTICES) this.noticeLines.push(...lines);
      this.noticeCount++;
    }
    this.notice = null; // Whatever lies around it is such a frame.
  }

  /** @type {(part: Part, key: number, muted: boolean) => void} */
  content(part, key, muted) {
    const { el, tag, look } = part;
    const state = part.state + part.value;
    muted ||= (part.traits & ADVERT) !== 0;
    if (look && this.counts(lookKey(key), muted)) this.addLook(look);
    if (state && this.counts(stateKey(key), muted)) this.line += ` ${STATE_OPEN}${state}${STATE_CLOSE} `;
    if (CONTROL_TAGS.has(tag) && !muted) this.print.controls++;
    const isFrame = tag === 'iframe' || tag === 'frame';
    const embeds = tag === 'embed' || tag === 'object';
    if (embeds) this.embeds.push(el);
    if (isFrame || embeds || tag === 'canvas' || part.presence & FIXED) this.lasts = false;
    if (isFrame && part.presence & SHOWN && !muted && !isNoise(lookKey(key)) && el.clientHeight > 3) this.frames.push(frameIdOf(el) ?? '');
    if (tag === 'canvas') this.canvases++;
    if (part.presence & FIXED) this.fixed.push(el);
    this.kids(part, key, muted);
    if (!INLINE_TAGS.has(tag)) this.endLine();
    else if (tag === 'td' || tag === 'th') this.line += ' ';
  }

  /** @type {(part: Part, key: number, muted: boolean) => void} */
  kids({ kids }, key, muted) {
    /** @type {Map<string, {key: number, count: number, muted: boolean}> | undefined} */
    let groups;
    let texts = 0;
    for (const kid of kids) {
      if (typeof kid === 'string') {
        if (!kid.trim()) this.line &&= this.line + (kid && ' ');
        else if (this.counts(mix(key, ++texts), muted)) this.line += kid;
        continue;
      }
      let group = (groups ??= new Map()).get(kid.tag);
      if (!group) {
        const place = groupKey(key, kid.tag);
        groups.set(kid.tag, (group = { key: place, count: 0, muted: !this.counts(place, false) || muted }));
      }
      this.part(kid, mix(group.key, ++group.count), group.muted);
    }
  }
}
