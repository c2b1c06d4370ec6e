// The parts of a name that will be different next time: counts, relative times and generated ids.

import { fold } from './text.js';

const TIMES = 'time,[datetime]';
const COUNT = /^\(?\d{1,3}(?:[.,]\d[kK]|[kK+])?\)?$/;
const GENERATED_ID = /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,})\b/gi;
const UNITS = /** @type {const} */ (['second', 'minute', 'hour', 'day', 'week', 'month', 'year']);
/** What date libraries say, and Intl does not. */
const LOOSE_TIMES = ['just now', '(?:less than |about |over |almost )?(?:an?|a few|\\d+) (?:second|minute|hour|day|week|month|year)s? ago'];

/** @type {Map<string, RegExp>} */
const relativeTimes = new Map();

/** @type {(language: string) => string[]} */
function timeForms(language) {
  const forms = /** @type {const} */ (['long', 'short', 'narrow']).flatMap(style => {
    const format = new Intl.RelativeTimeFormat(language, { style });
    return UNITS.flatMap(unit => [-1, -2, -5, -11, 1, 2, 5].map(amount =>
      format.formatToParts(amount, unit).map(({ type, value }) => (type === 'integer' ? '\\p{Nd}+' : RegExp.escape(value))).join('')));
  });
  const yesterday = new Intl.RelativeTimeFormat(language, { numeric: 'auto' }).format(-1, 'day');
  // A bare sign, as in "-5 s", may as well be an amount.
  return [...forms.filter(form => !/^\\?(x2[bd]|[+−-])/.test(form)), RegExp.escape(yesterday)];
}

/** @returns {RegExp} Matches a relative time in the page's language or in English. */
function relativeTime() {
  const language = /^[a-z]{2,3}\b/i.exec(document.documentElement.lang)?.[0] ?? 'en';
  let pattern = relativeTimes.get(language);
  if (!pattern) {
    const forms = [...new Set([...LOOSE_TIMES, ...timeForms(language), ...timeForms('en')])].sort((a, b) => b.length - a.length);
    relativeTimes.set(language, (pattern = new RegExp(`(?<!\\p{sc=Latin})(?:${forms.join('|')})(?!\\p{sc=Latin})`, 'giu')));
  }
  return pattern;
}

/** @type {(around: Element, text: string) => string} A text that an element shows, without those parts. */
export function steady(around, text) {
  /** @type {(selector: string) => Element[]} */
  const inside = selector => [...around.querySelectorAll(selector)].slice(0, 200);
  /** @type {(el: Element) => string} */
  const textOf = el => fold(el.shadowRoot?.textContent ?? el.textContent);
  // A count has an element of its own, as a badge does, or brackets. A bare number may be what the thing is called.
  const badges = inside(':not(td,th,a,button,b,strong,mark)').filter(el => !el.childElementCount).map(textOf).filter(each => COUNT.test(each));
  for (const time of inside(TIMES).map(textOf).filter(Boolean)) text = text.replace(time, ' ');
  text = text.replace(relativeTime(), ' ').replace(GENERATED_ID, ' ').replace(/\(\d{1,4}\+?\)/g, ' ');
  for (const badge of badges) text = text.replace(new RegExp(`(?<![\\d#.,:-])${RegExp.escape(badge)}(?![\\d.,:]?\\d)(?!.*\\b${RegExp.escape(badge)}\\b)`), ' ');
  return fold(text);
}
