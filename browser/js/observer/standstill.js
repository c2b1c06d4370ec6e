// Finds out cheaply that a survey would say the same again. With no mutation, only what leaves the tree alone can differ:
// the values of fields, and whatever a style hides or shows on hover, on focus or as a link's target.

/** A survey that takes fewer milliseconds than this is simply repeated. */
const WORTH_SPARING = 15;
const MAX_READINGS = 3000;

/** @type {WeakSet<Element>} */
const onceHidden = new WeakSet();
/** @type {[el: Element, reading: string][] | null} What the latest survey saw of those elements. Null once it is out of date. */
let readings = null;

function outdateSurvey() {
  readings = null;
}

/** @type {(el: Element) => string} */
const readingOf = el => (isShown(el) ? 'shown' : String(el.checkVisibility())) + (isField(el) ? fieldState(el) : '');

function standsStill() {
  if (!readings || movers.size || latest.drawn) return false;
  // Noise lapses with time alone.
  for (const { pace } of unrest.values()) if (pace) return false;
  return readings.every(([el, reading]) => readingOf(el) === reading);
}
