// The forms that a text in a flow can take, as regular expressions that Playwright's locators accept.

import { EDGES } from './edges.mjs';

/** @typedef {RegExp & {kind: 'words' | 'whole' | 'contains' | 'pattern', text: string}} Phrase */

const LOOK_ALIKES = ["'‘’‚‛", '"“”„‟', '-‐‑'];

/** @type {(text: string) => string} */
export const fold = text => text.replace(/(?![\u200c\u200d])\p{Cf}/gu, '').replace(/\s+/g, ' ').trim().normalize();

/** @type {(sign: string) => string} Quotes and > would end a selector, so no sign is left as it is. */
const coded = sign => `\\u{${sign.codePointAt(0)?.toString(16)}}`;

/** @type {(text: string) => string} A variable's value, for use inside a pattern. */
export const literally = text => `(?:${text.replace(/[^\p{L}\p{N} ]/gu, coded)})`;

/** @type {(text: string) => string} */
function spelled(text) {
  if (!text) throw new Error('A text is empty, and would match anything.');
  return text.replace(/[^\p{L}\p{N}]/gu, sign => (sign === ' ' ? '\\s+' : `[${[...(LOOK_ALIKES.find(all => all.includes(sign)) ?? sign)].map(coded).join('')}]`));
}

/** @type {(kind: Phrase['kind'], text: string, source: string, flags?: string) => Phrase} */
const phrase = (kind, text, source, flags = 'iv') => Object.assign(new RegExp(source, flags), { kind, text });

/** @type {(text: string, compounds: boolean) => string} */
function bounded(text, compounds) {
  /** @type {(atStart: boolean) => string} */
  const guards = atStart => EDGES.filter(edge => edge.atStart === atStart && (compounds || !edge.ofCompounds) && new RegExp(edge.applies, 'v').test(text))
    .map(edge => `(?${atStart ? '<' : ''}!${edge.forbidden.replaceAll("'", coded)})`).join('');
  return guards(true) + spelled(text) + guards(false);
}

/** @type {(text: string) => Phrase} Whole words within one block: "Total: 1" is not in "Total: 1 500". */
export const words = text => phrase('words', text, bounded(fold(text), true));

/** @type {(text: string) => Phrase} Words that may be part of a compound, or run over several blocks. */
export const contains = text => phrase('contains', text, bounded(fold(text), false));

/** @type {(text: string) => Phrase} All of a name or a cell, with or without a label's colon or star. */
export const whole = text => phrase('whole', text, `^\\s*${spelled(fold(text).replace(/(?<=[^\s:*])[\s:*]{1,4}$/, ''))}[\\s:*]*$`);

/** @type {(text: string) => Phrase} All of a block or a cell. */
export const exactly = text => phrase('whole', text, `^\\s*${spelled(fold(text))}\\s*$`);

/** @type {(source: string) => Phrase} */
export const pattern = source => phrase('pattern', source, source, 'u');

/** @type {(wanted: Phrase, blocks: string) => boolean} For a text with a line for each block, and a tab between cells. */
export function isIn(wanted, blocks) {
  const lines = blocks.split('\n');
  const parts = { words: lines, whole: [...lines, ...blocks.split(/[\n\t]/)], contains: [blocks], pattern: [...lines, blocks] }[wanted.kind];
  return parts.some(part => wanted.test(wanted.kind === 'words' ? part : fold(part)));
}

/** @type {(wanted: Phrase, text: string) => string | undefined} The first group of a match in one line, or in the whole text. */
export function firstMatch(wanted, text) {
  const groups = [...text.split('\n'), text].map(each => wanted.exec(fold(each))).find(Boolean);
  return groups?.[Math.min(1, groups.length - 1)];
}

/** These rules as source, for the code that runs in the page. */
export const WORDS_SOURCE = [
  ...Object.entries({ EDGES, LOOK_ALIKES }).map(([name, value]) => `const ${name} = ${JSON.stringify(value)};`),
  ...Object.entries({ fold, coded, spelled, phrase, bounded, words, contains, whole, pattern, isIn }).map(([name, code]) => `const ${name} = ${code};`),
].join('\n');
