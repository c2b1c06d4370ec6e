// Small helpers for text and its hashes.

/** @type {(text: string | null | undefined) => string} */
export const fold = text => (text ?? '').replace(/[\u200b\ufeff\u00ad]/g, '').replace(/\s+/g, ' ').trim();

/** @type {(text: string, more: string) => string} Blanks are folded as they come, so that they do not use up a limit on length. */
export const joined = (text, more) => text + (!text || text.endsWith(' ') ? more.trimStart() : more).replace(/\s+/g, ' ');

/** @type {(text: string, length: number) => string} */
export const clip = (text, length) => (text.length > length ? text.slice(0, length).toWellFormed().trimEnd() + '…' : text);

/** @type {(hash: number, value: number) => number} Stays a small integer, which a Map stores unboxed. */
export function mix(hash, value) {
  const mixed = Math.imul(hash ^ value, 0x5bd1e995);
  return (mixed ^ (mixed >>> 15)) >> 1;
}

/** @type {(text: string) => number} */
export function hashText(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return mix(hash, text.length);
}

/** Two of Unicode's non-characters, which outlast folding. browser/render.go turns them into a space and a bar. */
export const [INDENT, CELL_BREAK] = ['\ufdd0', '\ufdd1'];

/** @type {(text: string) => string} A line as it is searched: on the screen there is no bar between cells. */
export const unmarked = text => fold(text.replace(/[\ufdd0\ufdd1]| \| /g, ' '));

/** @type {(blanks: string) => string} */
export const asIndent = blanks => INDENT.repeat(blanks.replaceAll('\t', '    ').length);
