// Which elements a style could hide or move. A rule can begin to apply with no mutation near the element, on hover for
// instance. So it is not asked when a rule applies: whatever it might ever select is looked at again in each scan.

import { selectorsIn } from './selectors.js';
import { markAll } from './stale.js';
/** @import { Selector } from './selectors.js' */

/** What a style may do to an element: hide it or fix it on the screen, put it out of line with its siblings, or out of its parent. */
export const [HIDES, MOVES, ESCAPES] = [1, 2, 4];
export const ANY_EFFECT = HIDES | MOVES | ESCAPES;

const HIDING = /(?:^|[;\s])(?:display|visibility|position|all)\s*:(?!\s*(?:block|flex|inline|grid|table(?!-col)|list-item|flow-root|relative|absolute|static|sticky|visible)\b)/i;
const MOVING = /(?:^|[;\s])(?:(?:top|bottom|inset|transform|translate|rotate|scale|order|grid-row|grid-column|grid-area|offset)[\w-]*\s*:|margin[\w-]*\s*:[^;]*[-(])/i;
const ESCAPING = /(?:^|[;\s])(?:position|float|all)\s*:(?!\s*(?:static|relative|none)\b)/i;
export const SKIPS_CONTENT = /content-visibility\s*:(?!\s*(?:auto|visible)\b)/i;
const MAX_NAMES = 20000;
/** Searching for more selectors than this costs as much as looking at every element. */
const MAX_SOUGHT = 40;

/** @type {Map<string, number>} The effects on elements that have a name. It begins with the browser's own styles. */
const effectsByName = new Map([
  ['dialog', ANY_EFFECT], ['[popover', ANY_EFFECT], ['[hidden', HIDES], ['thead', MOVES], ['tfoot', MOVES], ['caption', MOVES], ['[rowspan', ESCAPES], ['[align', ESCAPES],
]);
/** @type {Map<string, Selector & {effects: number}>} Selectors with no such name, which have to be searched for. */
const nameless = new Map();
/** @type {Set<string>} The tags, classes and attributes met so far. */
const namesMet = new Set();
/** @type {WeakMap<CSSStyleSheet, number>} How many rules each had when it was read. */
let sheetsRead = new WeakMap();
/** @type {WeakSet<CSSRule>} */
const rulesRead = new WeakSet();
let pageHoldsRule = false;
let edition = 0;

/** @type {(declarations: string) => number} */
export const effectsOf = declarations =>
  (HIDING.test(declarations) ? HIDES : 0) | (MOVING.test(declarations) ? MOVES : 0) | (ESCAPING.test(declarations) ? ESCAPES : 0);

/** @type {(name: string) => number} The effects that come with a name which an element has. */
export function meetName(name) {
  if (name[0] !== '#' && namesMet.size < MAX_NAMES) namesMet.add(name);
  return effectsByName.get(name) ?? 0;
}

/** @type {(name: string) => boolean} */
const mayHaveMet = name => name[0] === '#' || namesMet.size >= MAX_NAMES || namesMet.has(name);

/** Differs once meetName may answer differently. */
export const styleEdition = () => edition;

export function noteRulesAdded() {
  sheetsRead = new WeakMap();
}

/** A script that has a rule's declarations in its hands can change them unseen. */
export function noteRuleHeld() {
  pageHoldsRule = true;
}

/** @returns {boolean} Whether all the document's rules are known. */
export function readSheets() {
  try {
    return !pageHoldsRule && effectsByName.size + nameless.size < MAX_NAMES && [...document.styleSheets, ...document.adoptedStyleSheets].every(readSheet);
  } catch {
    return false; // Another origin's sheet cannot be read.
  }
}

/** @type {(sheet: CSSStyleSheet | null) => boolean} An import has no sheet while it loads. */
function readSheet(sheet) {
  if (!sheet) return false;
  if (sheetsRead.get(sheet) === sheet.cssRules.length) return true;
  if (!readRules(sheet.cssRules, '')) return false;
  sheetsRead.set(sheet, sheet.cssRules.length);
  return true;
}

/** @type {(rules: CSSRuleList, around: string) => boolean} `around` is the selector in which they are nested. */
function readRules(rules, around) {
  return [...rules].every(rule => {
    if (rule instanceof CSSImportRule) return readSheet(rule.styleSheet);
    if (rule instanceof CSSMediaRule && rule.conditionText === 'print') return true;
    const isStyle = rule instanceof CSSStyleRule;
    let selector = isStyle ? rule.selectorText : around;
    if (isStyle) selector = selector.replace(/\\.|"(?:\\.|[^"\\])*"|(&|:scope\b)/g, (text, nests) => (nests ? `:is(${(text === '&' && around) || '*'})` : text));
    // A rule in @scope may begin with a combinator, and declarations there apply to its root.
    else if ('start' in rule) selector = '*';
    if (selector && 'style' in rule && !rulesRead.has(rule)) learn(selector, /** @type {CSSStyleRule} */ (rule).style.cssText);
    rulesRead.add(rule);
    return !(isStyle || rule instanceof CSSGroupingRule) || readRules(rule.cssRules, selector);
  });
}

/** @type {(list: string, declarations: string) => void} */
function learn(list, declarations) {
  if (SKIPS_CONTENT.test(declarations)) for (const { text } of selectorsIn(list)) learn(text + ' > *', 'display: none');
  const effects = effectsOf(declarations);
  for (const selector of effects ? selectorsIn(list) : []) {
    const { text, subject } = selector;
    const known = (subject ? effectsByName.get(subject) : nameless.get(text)?.effects) ?? 0;
    if (!(effects & ~known)) continue;
    if (!subject) {
      nameless.set(text, { ...selector, text: text.replace(/^[>+~]/, '* $&'), effects: known | effects });
      continue;
    }
    effectsByName.set(subject, known | effects);
    edition++;
    if (mayHaveMet(subject)) markAll();
  }
}

/**
 * The elements to which such an effect applies now, although their names do not tell.
 * @type {(effects: number, within: Document | Element) => Element[] | null} Null if it could be any.
 */
export function affectedWithoutName(effects, within) {
  const sought = [...nameless.values()].filter(each => each.effects & effects && each.needs.every(mayHaveMet));
  if (sought.length > MAX_SOUGHT) return null;
  const animated = document.getAnimations().map(({ effect }) => (effect instanceof KeyframeEffect ? effect.target : null));
  try {
    const selected = sought.length ? within.querySelectorAll(sought.map(({ text }) => text).join()) : [];
    return [...selected, ...[document.fullscreenElement, ...animated].filter(el => el !== null)];
  } catch {
    return null; // Only a style sheet can use a namespace.
  }
}
