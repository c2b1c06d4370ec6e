// How the words of a query are compared with those of the page.

const [PARTIAL, EXACT, EXACT_CASE] = [1, 2, 3];

/** @type {(text: string) => string} A label is the same with or without its colon or its star. */
const bareLabel = text => fold(text).normalize().replace(/(?<=[^\s:*])[\s:*]{1,4}$/, '');

class Wording {
  /** @param {{text: string, pattern: boolean}} wanted */
  constructor({ text, pattern }) {
    this.text = pattern ? '' : bareLabel(text);
    const { source, flags } = pattern ? patternOf(text) : wordsOf(this.text);
    this.somewhere = new RegExp(source, flags);
    this.everywhere = new RegExp(source, flags + 'gm');
  }

  /** @type {(text: string) => number} 0 if it does not match. */
  grade(text) {
    if (!text || !this.somewhere.test(fold(text).normalize())) return 0;
    if (!this.text) return EXACT;
    const bare = bareLabel(text);
    return bare === this.text ? EXACT_CASE : bare.toLowerCase() === this.text.toLowerCase() ? EXACT : PARTIAL;
  }
}

/** @type {(text: string) => RegExp} A number is one word, so 3 is found neither in 3.50 nor in 12:3. */
function wordsOf(text) {
  const { source, flags } = wholeWords(text, 'i');
  return new RegExp((/^\d/.test(text) ? String.raw`(?<!\d[.,:])` : '') + source.replaceAll(' ', String.raw`\s`) + (/\d$/.test(text) ? String.raw`(?![.,:]\d)` : ''), flags);
}

/** @type {(source: string) => RegExp} */
function patternOf(source) {
  try {
    return new RegExp(source.replace(/^\(\?i\)/, ''), (source.startsWith('(?i)') ? 'i' : '') + (/\\p\{/i.test(source) ? 'u' : ''));
  } catch (error) {
    throw new Refusal('invalid', `The browser cannot use the pattern: ${/** @type {Error} */ (error).message}.`);
  }
}
