// The difference between two texts of whole lines, so that Go is sent only that.

/** @typedef {{keep: number, drop: number, add: string}} Edit Counted in lines, from where the edit before it ended. */

/** Strings are compared much faster in pieces than by the character. */
const PIECE = 4096;
const ANCHOR = 200;
/** A shorter stretch is sent as it is, with no search for what it shares. */
const WORTH_SPLITTING = 2000;
const MAX_SPLITS = 64;

/** @type {(a: string, b: string) => number} The length of the lines that both begin with. */
function sharedStart(a, b) {
  const most = Math.min(a.length, b.length);
  let length = 0;
  for (const step of [PIECE, 1]) while (length + step <= most && a.slice(length, length + step) === b.slice(length, length + step)) length += step;
  return a.slice(0, length).lastIndexOf('\n') + 1;
}

/** @type {(a: string, b: string) => number} The length of the lines that both end with. */
function sharedEnd(a, b) {
  const most = Math.min(a.length, b.length);
  /** @type {(text: string, back: number, step: number) => string} */
  const piece = (text, back, step) => text.slice(text.length - back - step, text.length - back);
  let length = 0;
  for (const step of [PIECE, 1]) while (length + step <= most && piece(a, length, step) === piece(b, length, step)) length += step;
  if ([a, b].every(text => text.length === length || text[text.length - length - 1] === '\n')) return length;
  return length && a.length - a.indexOf('\n', a.length - length) - 1;
}

/** @type {(text: string) => number} */
function countLines(text) {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** @type {(old: string, now: string) => [inOld: number, inNow: number] | undefined} Where some lines from the middle of `now` begin in both. */
function anchorIn(old, now) {
  for (const share of [0.5, 0.25, 0.75]) {
    const from = now.indexOf('\n', now.length * share);
    const at = from + ANCHOR < now.length ? old.indexOf(now.slice(from, now.indexOf('\n', from + ANCHOR) + 1)) : -1;
    if (at >= 0) return [at + 1, from + 1];
  }
  return undefined;
}

/** @type {(before: string, after: string) => Edit[]} What follows the last edit is kept. */
export function editsBetween(before, after) {
  /** @type {Edit[]} */
  const edits = [];
  let [done, splits] = [0, 0];
  /** @type {(old: string, now: string, offset: number) => void} `old` begins at `offset` in `before`. */
  const differ = (old, now, offset) => {
    const start = sharedStart(old, now);
    const end = sharedEnd(old.slice(start), now.slice(start));
    [old, now, offset] = [old.slice(start, old.length - end), now.slice(start, now.length - end), offset + start];
    const anchor = now.length > WORTH_SPLITTING && splits++ < MAX_SPLITS && anchorIn(old, now);
    if (anchor) {
      differ(old.slice(0, anchor[0]), now.slice(0, anchor[1]), offset);
      differ(old.slice(anchor[0]), now.slice(anchor[1]), offset + anchor[0]);
    } else if (old || now) {
      edits.push({ keep: countLines(before.slice(done, offset)), drop: countLines(old), add: now });
      done = offset + old.length;
    }
  };
  if (before !== after) differ(before, after, 0);
  return edits;
}
