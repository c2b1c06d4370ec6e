// What the style sheets say that an element's computed style does not. Another origin's sheets cannot be read.

/**
 * Each is a selector, or '' for none.
 * @typedef {object} Rules
 * @property {string} reveals Elements that show others while the pointer rests on them.
 * @property {string} lights Elements whose own background changes then.
 * @property {string} points Elements that ask for a pointing hand themselves, and do not merely inherit one.
 * @property {string} writes Elements with words in their ::before or ::after.
 */

/** @type {(keyof Rules)[]} */
const KINDS = ['reveals', 'lights', 'points', 'writes'];
/** @typedef {[kind: keyof Rules, selector: string][]} Findings */

/** @type {WeakMap<CSSStyleSheet, {rules: number, found: Findings}>} */
const scannedSheets = new WeakMap();
/** @type {WeakMap<Node, Rules>} */
let rulesOfRoots = new WeakMap();

/** Sheets come and go, so each pass over the page begins with this. */
export function forgetRules() {
  rulesOfRoots = new WeakMap();
}

/** @type {(root: Node) => Rules} */
export function rulesIn(root) {
  let rules = rulesOfRoots.get(root);
  if (!rules) {
    const { styleSheets = [], adoptedStyleSheets = [] } = /** @type {Document} */ (root);
    const found = [...styleSheets, ...adoptedStyleSheets].flatMap(findingsOf);
    rules = /** @type {Rules} */ (Object.fromEntries(KINDS.map(kind => [kind, found.flatMap(([of, selector]) => (of === kind ? selector : [])).join()])));
    rulesOfRoots.set(root, rules);
  }
  return rules;
}

/** @type {(el: Element, kind: keyof Rules, root?: Node) => boolean} */
export function isStyledAs(el, kind, root = el.getRootNode()) {
  const selector = rulesIn(root)[kind];
  return selector !== '' && el.matches(selector);
}

/** @type {(sheet: CSSStyleSheet) => Findings} */
function findingsOf(sheet) {
  try {
    const rules = sheet.cssRules.length;
    if (scannedSheets.get(sheet)?.rules !== rules) scannedSheets.set(sheet, { rules, found: findingsIn(sheet.cssRules) });
    return scannedSheets.get(sheet)?.found ?? [];
  } catch {
    return [];
  }
}

/** @type {(rules: CSSRuleList) => Findings} */
function findingsIn(rules) {
  return [...rules].flatMap(rule => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? findingsOf(rule.styleSheet) : [];
    if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? findingsIn(rule.cssRules) : [];
    const { selectorText, style } = rule;
    /** @type {(kind: keyof Rules, subject: RegExp) => Findings} */
    const pick = (kind, subject) => selectorText.split(/,(?![^(]*\))/).map(selector => subject.exec(selector.trim())?.[1] ?? '')
      .filter(selector => selector && CSS.supports(`selector(${selector})`)).map(selector => [kind, selector]);
    if (!selectorText.includes(':hover')) {
      if (style.cursor === 'pointer') return pick('points', /^((?!.*::).*[^*])$/);
      return /::(before|after)/.test(selectorText) && /attr\(|".*[\p{L}\p{N}].*"/u.test(style.content.replace(/url\(.*\)/, '')) ? pick('writes', /^(.+)::(?:before|after)$/) : [];
    }
    const reveals = (style.display && style.display !== 'none') || style.visibility === 'visible' || style.opacity === '1';
    return [...(reveals ? pick('reveals', /^(.+?):hover[ >+~]+\S/) : []), ...(style.background || style.backgroundColor ? pick('lights', /^(.+):hover$/) : [])];
  });
}
