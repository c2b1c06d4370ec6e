// Small helpers for text and its hashes.

/** @type {(text: string | null | undefined) => string} */
export const fold = text => (text ?? '').replace(/[\u200b\ufeff\u00ad]/g, '').replace(/\s+/g, ' ').trim();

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
