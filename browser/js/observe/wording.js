// How the words of a query are compared with those of the page.

import { Refusal } from './refusal.js';
import { fold } from './text.js';

/**
 * What to look for. Go makes the regular expression, so that the rules for words and patterns stand in one place.
 * @typedef {{text: string, source: string, flags: string, strict?: boolean, whole?: boolean, steady?: boolean}} Matcher The text is empty for a pattern.
 */

/** @type {(matcher: Matcher, moreFlags?: string) => RegExp} */
export function compile({ source, flags }, moreFlags = '') {
  try {
    return new RegExp(source, flags + moreFlags);
  } catch (error) {
    throw new Refusal('invalid', `The browser cannot use the pattern: ${/** @type {Error} */ (error).message}.`);
  }
}

export const [PARTIAL, EXACT, EXACT_CASE] = [1, 2, 3];

/** @type {(text: string) => string} */
const withKeyboardSigns = text => text.replace(/[‘’‚‛]/g, "'").replace(/[“”„‟]/g, '"').replace(/[‐‑]/g, '-');

/** @type {(text: string) => string} A label is the same with or without its colon or its star. */
const bareLabel = text => withKeyboardSigns(fold(text).normalize()).replace(/(?<=[^\s:*])[\s:*]{1,4}$/, '');

export class Wording {
  /** @param {Matcher} wanted */
  constructor(wanted) {
    this.text = bareLabel(wanted.text);
    this.strict = !!wanted.strict;
    this.whole = !!wanted.whole;
    this.steady = !!wanted.steady;
    this.somewhere = compile(wanted);
    this.everywhere = compile(wanted, 'gm');
  }

  /** @type {(text: string) => number} 0 if it does not match. */
  grade(text) {
    if (!text || !this.somewhere.test(fold(text).normalize())) return 0;
    if (!this.text) return EXACT;
    const bare = bareLabel(text);
    return bare === this.text ? EXACT_CASE : bare.toLowerCase() === this.text.toLowerCase() ? EXACT : this.whole ? 0 : PARTIAL;
  }

  /** @type {(blocks: string) => number} For a text with a line for each block, and a tab at each gap. */
  gradeBlocks(blocks) {
    const grade = this.grade(blocks);
    return this.strict && grade < EXACT && !this.whole ? Number(blocks.split('\n').some(line => this.somewhere.test(line))) : grade;
  }

  /** @type {(name: string) => number} Locks and flows may know a link with a badge as "Inbox5", which the view writes with its gap. */
  gradeName(name) {
    const glued = name.length > this.text.length && /\p{L}/u.test(this.text) && name.replace(/(?<=\p{L}) (?=\d)|(?<=\d) (?=\p{L})/gu, '') === this.text;
    return glued ? EXACT : this.grade(name);
  }
}

/**
 * @template T
 * @param {T[]} options
 * @param {(option: T) => string[]} textsOf
 * @param {Matcher} asked
 * @param {boolean} exact
 * @returns {T[]} The exact matches, or else those that hold the text.
 */
export function matchOptions(options, textsOf, asked, exact) {
  const wanted = withKeyboardSigns(fold(asked.text)).toLowerCase();
  const words = compile(asked);
  const [head, tail] = wanted.split('…'); // As the view shortens a long label.
  /** @type {((texts: string[], asShown: string) => boolean)[]} */
  const tests = [
    ([label]) => label === wanted,
    texts => texts.includes(wanted),
    ([label], asShown) => !exact && wanted !== '' && (words.test(asShown.normalize()) || (tail !== undefined && label.startsWith(head) && label.endsWith(tail))),
  ];
  const texts = options.map(option => textsOf(option).map(fold));
  for (const test of tests) {
    const found = options.filter((_, i) => test(texts[i].map(each => withKeyboardSigns(each).toLowerCase()), texts[i][0]));
    if (found.length) return test === tests[2] ? found : found.slice(0, 1);
  }
  return [];
}
