// Finds what differs between two scans. Each fact is a cell, keyed by its place in the tree and not by its node,
// so that it keeps its identity when the page rebuilds itself.

import { hashText, mix } from '../observe/text.js';
import { isNoise, moverOf, recordChange, recordVanishing } from './noise.js';
/** @import { Mover } from './noise.js' */
/** @import { Part } from './parts.js' */

export const [SCROLL_KEY, ROOT_KEY] = [0, 1];

/** @type {Map<string, number>} */
const tagHashes = new Map();

/** @type {(key: number, tag: string) => number} The key of an element's children with one tag, taken together. */
export function groupKey(key, tag) {
  let hash = tagHashes.get(tag);
  if (hash === undefined) tagHashes.set(tag, (hash = hashText(tag)));
  return mix(key, hash);
}

/** @type {(key: number) => number} */
export const lookKey = key => key + 1;

/** @type {(key: number) => number} */
export const stateKey = key => key + 2;

/** @type {(part: Part | undefined) => {texts: string[], groups: Map<string, Part[]>}} */
function sorted(part) {
  const texts = [];
  const groups = new Map();
  for (const kid of part?.kids ?? []) {
    if (typeof kid !== 'string') {
      const group = groups.get(kid.tag);
      if (group) group.push(kid);
      else groups.set(kid.tag, [kid]);
    } else if (kid.trim()) texts.push(kid);
  }
  return { texts, groups };
}

/** @type {(group: Part[] | undefined) => number} Which of them are drawn. Never 0 for a group that is there. */
const shapeOf = group => (group ? group.reduce((shape, part, i) => (part.drawn ? mix(shape, i + 1) : shape), 0) || 1 : 0);

/**
 * Records each cell that differs between the parts that stood and stand at one place.
 * @param {Part | undefined} before
 * @param {Part | undefined} after
 * @param {number} key
 * @param {Mover} mover Who last changed this part of the tree.
 * @returns {boolean} Whether any of those cells is noise.
 */
export function compareParts(before, after, key, mover) {
  const [old, now] = [before?.drawn ? before : undefined, after?.drawn ? after : undefined];
  if (old === now) return false;
  mover = (now && moverOf(now.el)) ?? mover;
  let noisy = false;
  /** @type {<T>(cell: number, was: T, is: T) => void} */
  const compare = (cell, was, is) => {
    if (is && was !== is) recordChange(cell, mover, now?.el);
    else if (was && !is) recordVanishing(cell);
    noisy ||= isNoise(cell);
  };
  compare(lookKey(key), old?.look, now?.look);
  compare(stateKey(key), old && old.state + old.value, now && now.state + now.value);
  const [was, is] = [sorted(old), sorted(now)];
  for (let i = 0; i < Math.max(was.texts.length, is.texts.length); i++) compare(mix(key, i + 1), was.texts[i], is.texts[i]);
  for (const tag of was.groups.keys()) if (!is.groups.has(tag)) is.groups.set(tag, []);
  for (const [tag, group] of is.groups) {
    const [oldGroup, place] = [was.groups.get(tag), groupKey(key, tag)];
    for (let i = 0; i < Math.max(oldGroup?.length ?? 0, group.length); i++) {
      if (oldGroup?.[i] !== group[i] && compareParts(oldGroup?.[i], group[i], mix(place, i + 1), mover)) noisy = true;
    }
    // Feeds and carousels change a different child each time, so only their group shows the rhythm.
    compare(place, shapeOf(oldGroup), group.length && shapeOf(group));
  }
  // A part that has moved here was printed for another place.
  if (noisy && now) now.print = null;
  return noisy;
}
