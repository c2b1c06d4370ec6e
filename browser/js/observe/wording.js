// How the words of a query are compared with those of the page.

import { Refusal } from './refusal.js';
import { fold } from './text.js';

/**
 * What to look for. Go makes the regular expression, so that the rules for words and patterns stand in one place.
 * @typedef {{text: string, source: string, flags: string}} Matcher The text is empty for a pattern.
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

/** @type {(text: string) => string} A label is the same with or without its colon or its star. */
const bareLabel = text => fold(text).normalize().replace(/(?<=[^\s:*])[\s:*]{1,4}$/, '');

export class Wording {
  /** @param {Matcher} wanted */
  constructor(wanted) {
    this.text = bareLabel(wanted.text);
    this.somewhere = compile(wanted);
    this.everywhere = compile(wanted, 'gm');
  }

  /** @type {(text: string) => number} 0 if it does not match. */
  grade(text) {
    if (!text || !this.somewhere.test(fold(text).normalize())) return 0;
    if (!this.text) return EXACT;
    const bare = bareLabel(text);
    return bare === this.text ? EXACT_CASE : bare.toLowerCase() === this.text.toLowerCase() ? EXACT : PARTIAL;
  }
}
