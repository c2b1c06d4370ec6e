// Two texts that touch in the markup may stand apart on the screen. "Mar 16" and "5" must not read as "Mar 165".

const GAP = 3;
const ENDS_IN_WORD = /[\p{L}\p{N}]$/u;
const BEGINS_WITH_WORD = /^[\p{L}\p{N}]/u;

/** @type {(node: Text, from: number) => DOMRect} */
function boxOfCharacter(node, from) {
  const range = document.createRange();
  range.setStart(node, from);
  range.setEnd(node, from + 1);
  return range.getBoundingClientRect();
}

/** @type {(before: Text | null, node: Text) => boolean} Whether a space belongs between two texts that would else make one word. */
export function standsApart(before, node) {
  if (!before || before.parentNode === node.parentNode && before.nextSibling === node) return false;
  if (!ENDS_IN_WORD.test(before.data.slice(-2)) || !BEGINS_WITH_WORD.test(node.data.slice(0, 2))) return false;
  if (node.parentElement?.localName === 'sup' && /^\d\d/.test(before.data.slice(-1) + node.data)) return true; // $19⁹⁹ is not $1999.
  if (before.parentElement?.localName === 'mark' || node.parentElement?.localName === 'mark') return false; // A highlight may have padding.
  return leavesGap(before, node);
}

/** @type {(before: Text | null, node: Text) => boolean} The same, for a text that ends in a mark which could join two words, as in Saved.Undo. */
export const standsApartFromMark = (before, node) =>
  !!before && before.parentNode !== node.parentNode && /[\p{L}\p{N}][-.'’_@+]$/u.test(before.data.slice(-3)) && BEGINS_WITH_WORD.test(node.data.slice(0, 2)) && leavesGap(before, node);

/** @type {(before: Text, node: Text) => boolean} */
function leavesGap(before, node) {
  const [a, b] = [boxOfCharacter(before, before.length - 1), boxOfCharacter(node, 0)];
  const level = a.top < b.bottom && b.top < a.bottom;
  // Chinese and Japanese wrap anywhere, so there a new line is no gap.
  if (!level) return !/^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(node.data.slice(0, 2)) && before.parentElement?.querySelector('wbr') === null;
  const spacing = parseFloat(node.parentElement ? getComputedStyle(node.parentElement).letterSpacing : '') || 0;
  return Math.max(b.left - a.right, a.left - b.right) >= GAP + spacing;
}
