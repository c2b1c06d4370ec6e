// A date or time field drawn as a group of spin buttons is one field to a person, so it is one here.

/** @type {(el: Element) => HTMLElement[]} Empty unless `el` is such a field. */
function segmentsOf(el) {
  if (declaredRole(el) !== 'group' || el.querySelector('[role=group]')) return [];
  const segments = [.../** @type {NodeListOf<HTMLElement>} */ (el.querySelectorAll('[role=spinbutton]:not(input)'))];
  const text = segments.length > 1 ? segmentedText(segments) : '';
  // Any more text than separators, and these are fields with labels of their own.
  return text && text.length <= segments.reduce((sum, each) => sum + fold(each.textContent).length + 3, 0) ? segments : [];
}

/** @type {(el: Element) => boolean} */
const isSegmented = el => segmentsOf(el).length > 0;

/** @type {(segments: Element[]) => string} */
function segmentedText(segments) {
  const range = document.createRange();
  range.setStartBefore(segments[0]);
  range.setEndAfter(segments[segments.length - 1]);
  return fold(range.toString().replace(/\p{Cf}/gu, ''));
}

/** @type {(el: Element) => string} */
function segmentedValue(el) {
  const segments = segmentsOf(el);
  return segments.some(each => /\d/.test(each.textContent ?? '')) ? segmentedText(segments) : '';
}

/** @type {(el: Element) => string} The placeholder while there is one, else the parts by name. */
function segmentedFormat(el) {
  const segments = segmentsOf(el);
  return segmentedValue(el) ? segments.map(each => fold(each.ariaLabel).split(',')[0]).join(' ') : segmentedText(segments);
}

/** @type {(ref: string, text: string) => string[]} What to type into each segment. */
function splitForSegments(ref, text) {
  const el = fieldIn(resolve(ref));
  const segments = segmentsOf(el);
  if (!text.trim()) return segments.map(() => '');
  const pieces = text.match(/\d+|\p{L}+/gu) ?? [];
  // A number that is too large would spill into the next segment and make another date.
  if (pieces.length !== segments.length || pieces.some((piece, i) => Number(piece) > Number(segments[i].ariaValueMax ?? Infinity))) {
    throw new Refusal('invalid', `${mention(el)} takes the form ${segmentedFormat(el)}.`);
  }
  return pieces;
}

/** @type {(ref: string, index: number) => void} */
function focusSegment(ref, index) {
  typingInto = fieldIn(resolve(ref));
  const segment = segmentsOf(typingInto)[index];
  segment?.focus({ preventScroll: true });
  if (focusedElement() !== segment) throw new Refusal('disabled', `${mention(typingInto)} does not take the focus. Click it to see whether it opens a picker.`);
}
