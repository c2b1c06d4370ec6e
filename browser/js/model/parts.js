// The page model: a tree with a part for each element. What a part says never changes. A scan makes new ones
// for what is stale, and for the way down to it, and shares all the others with the tree before.

import { eachChild, MAX_DEPTH, MAX_ELEMENTS, NEVER_DRAWN, shadowOf } from '../observe/dom.js';
import { fieldState } from '../observe/states.js';
import { ABSENT, factsOf, FIXED, GUARDS, hashCanvas, INVISIBLE, presenceOf, RESTLESS, SHADOWED, SHOWN } from './facts.js';
import { CHILDREN, OWN, WHOLE } from './stale.js';
import { ANY_EFFECT, HIDES } from './styles.js';
/** @import { Facts } from './facts.js' */
/** @import { Print } from './print.js' */
/** @import { Marks } from './stale.js' */

/** @typedef {Part | string} Kid A string is a text. */

const FIELD_TAGS = new Set(['input', 'select', 'textarea']);
const GUARD_TAGS = new Set(['details', 'slot', 'object', 'video', 'audio', 'switch']);
const MAX_CANVASES = 6;
/** @type {Kid[]} */
const NO_KIDS = [];
/** @type {Facts} */
const NO_FACTS = { look: 0, state: '', traits: 0 };

export class Part {
  /**
   * @param {Element} el
   * @param {string} tag
   * @param {number} presence
   * @param {Facts} facts
   * @param {string} value What a field holds.
   * @param {Kid[]} kids
   */
  constructor(el, tag, presence, { look, state, traits }, value, kids) {
    this.el = el;
    this.tag = tag;
    this.presence = presence;
    this.look = look;
    this.state = state;
    this.traits = traits;
    this.value = value;
    this.kids = kids;
    /** How many elements it stands for. */
    this.size = 1;
    /** The traits of all the parts within it. */
    this.inner = 0;
    for (const kid of kids) {
      if (typeof kid === 'string') continue;
      this.size += kid.size;
      this.inner |= kid.traits | kid.inner;
    }
    /** @type {Print | null} Kept for as long as printing it again would give the same. */
    this.print = null;
  }

  get drawn() {
    return this.presence >= INVISIBLE;
  }
}

/** One pass over the frame. */
export class Reader {
  /** @param {(root: ShadowRoot) => void} onShadowRoot */
  constructor(onShadowRoot) {
    this.onShadowRoot = onShadowRoot;
    this.budget = MAX_ELEMENTS;
    this.canvases = 0;
    /** @type {Marks} */
    this.marks = new Map();
    /** Parts with these traits are looked at again without a mark. */
    this.doubts = HIDES | RESTLESS;
    this.doubtsAll = false;
  }

  /**
   * Reads an element and all within it.
   * @type {(el: Element, around: number, depth: number) => Part} `around` holds its parent's traits.
   */
  read(el, around, depth) {
    const tag = el.localName;
    if (depth > MAX_DEPTH || this.budget-- <= 0) return new Part(el, tag, ABSENT, NO_FACTS, '', NO_KIDS);
    const presence = presenceIn(el, tag);
    const facts = this.facts(el, tag, presence, around);
    if (presence < INVISIBLE) return new Part(el, tag, presence, facts, '', NO_KIDS);
    return new Part(el, tag, presence, facts, valueIn(el, tag), this.kids(el, tag, presence, child => this.read(child, facts.traits, depth + 1)));
  }

  /** @type {(old: Part, around: number, depth: number) => Part} The same part, if nothing in it has changed. */
  refresh(old, around, depth) {
    const { el, tag, presence } = old;
    const mark = this.marks.get(el) ?? 0;
    if (!mark && !this.doubtsAll && !((old.traits | old.inner) & this.doubts)) return old;
    if (depth > MAX_DEPTH) return old;
    const doubted = old.traits & this.doubts;
    if (mark & WHOLE || ((mark & OWN || doubted & HIDES || this.doubtsAll) && presenceIn(el, tag) !== presence)) return this.read(el, around, depth);
    const isField = FIELD_TAGS.has(tag);
    const facts = mark & OWN || (doubted & RESTLESS && !isField) ? this.facts(el, tag, presence, around) : old;
    if ((facts.traits ^ old.traits) & (GUARDS | SHADOWED)) return this.read(el, around, depth);
    const value = old.drawn ? valueIn(el, tag) : '';
    const relists = mark & CHILDREN || tag === 'slot' || tag === 'details';
    const kids = old.drawn && relists ? this.relist(old, depth) : this.refreshKids(old, depth);
    const same = kids === old.kids && value === old.value && facts.look === old.look && facts.state === old.state && facts.traits === old.traits;
    return same ? old : new Part(el, tag, presence, facts, value, kids);
  }

  /** @type {(old: Part, depth: number) => Kid[]} */
  refreshKids(old, depth) {
    let { kids } = old;
    for (let i = 0; i < kids.length; i++) {
      const kid = kids[i];
      const fresh = typeof kid === 'string' ? kid : this.refresh(kid, old.traits, depth + 1);
      if (fresh === kid) continue;
      if (kids === old.kids) kids = kids.slice();
      kids[i] = fresh;
    }
    return kids;
  }

  /** @type {(old: Part, depth: number) => Kid[]} */
  relist(old, depth) {
    /** @type {Map<Element, Part>} */
    const known = new Map();
    for (const kid of old.kids) if (typeof kid !== 'string') known.set(kid.el, kid);
    const kids = this.kids(old.el, old.tag, old.presence, child => {
      const part = known.get(child);
      return part ? this.refresh(part, old.traits, depth + 1) : this.read(child, old.traits, depth + 1);
    });
    return kids.length === old.kids.length && kids.every((kid, i) => kid === old.kids[i]) ? old.kids : kids;
  }

  /** @type {(el: Element, tag: string, presence: number, partOf: (child: Element) => Part) => Kid[]} */
  kids(el, tag, presence, partOf) {
    if (tag === 'select' || tag === 'textarea') return NO_KIDS;
    const legible = (presence & ~FIXED) !== INVISIBLE;
    // Most elements hold only text, and touching its nodes is costly.
    if (!el.firstElementChild && tag !== 'slot' && tag !== 'details' && !shadowOf(el)) {
      const text = legible && el.textContent;
      return text ? [text] : NO_KIDS;
    }
    if (el.shadowRoot) this.onShadowRoot(el.shadowRoot); // The hook never hears of one that the HTML declares.
    /** @type {Kid[]} */
    const kids = [];
    eachChild(el, child => {
      const type = child.nodeType;
      if (type === Node.TEXT_NODE && legible) kids.push(/** @type {Text} */ (child).data);
      else if (type === Node.ELEMENT_NODE && this.budget > 0) kids.push(partOf(/** @type {Element} */ (child)));
    });
    return kids.slice(); // A copy has no spare room.
  }

  /** @type {(el: Element, tag: string, presence: number, around: number) => Facts} */
  facts(el, tag, presence, around) {
    const facts = factsOf(el, tag);
    if (NEVER_DRAWN.has(tag)) return NO_FACTS;
    const isHost = shadowOf(el) !== undefined;
    facts.traits |= isHost ? SHADOWED : around & SHADOWED;
    // The sheets of shadow roots are not read, so they may do anything.
    if (isHost || around & GUARDS || (around & SHADOWED && el.getRootNode() !== document)) facts.traits |= ANY_EFFECT;
    if (presence !== SHOWN) facts.traits |= HIDES;
    if ((presence & ~FIXED) !== SHOWN || GUARD_TAGS.has(tag)) facts.traits |= GUARDS;
    if (FIELD_TAGS.has(tag) || tag === 'canvas' || tag === 'slot') facts.traits |= RESTLESS;
    if (tag === 'canvas' && presence >= INVISIBLE && this.canvases++ < MAX_CANVASES) facts.look ^= hashCanvas(/** @type {HTMLCanvasElement} */ (el));
    return facts;
  }
}

/** @type {(el: Element, tag: string) => number} */
const presenceIn = (el, tag) => (NEVER_DRAWN.has(tag) ? ABSENT : presenceOf(el, tag));

/** @type {(el: Element, tag: string) => string} */
const valueIn = (el, tag) => (FIELD_TAGS.has(tag) ? fieldState(el) : '');
