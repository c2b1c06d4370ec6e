// Finds the elements that a query describes. browser/locate.go says what each field means.

import { paneFor } from './controls.js';
import { childrenOf, closest, FAR, parentOf, within } from './dom.js';
import { frameIdOf, holdsFrame } from './frames.js';
import { declaredRole, isEditor, isField, NAMED_BY_LABEL } from './kinds.js';
import { findBlocker, isBehind } from './layers.js';
import { givenName, hintedName, labelText, NAME_LENGTH, nameOf } from './names.js';
import { enclosingRow, headingsOver, keepNear, neighboursOf } from './near.js';
import { PageText } from './pagetext.js';
import { styleOf } from './pass.js';
import { describe, resolve } from './refs.js';
import { Refusal } from './refusal.js';
import { controlRole, roleOf } from './roles.js';
import { GENERATED_NAME } from '../model/facts.js';
import { fieldIn } from './segments.js';
import { isDisabled, isPassword, tickOf, valueOf } from './states.js';
import { clip, fold } from './text.js';
import { surfaceOf } from './visibility.js';
import { steady } from './volatile.js';
import { EXACT, EXACT_CASE, PARTIAL, Wording } from './wording.js';
/** @import { Matcher } from './wording.js' */

/** @typedef {Matcher | null} Phrase */
/**
 * @typedef {object} Query
 * @property {string} ref
 * @property {string} role
 * @property {string} testID
 * @property {string} css
 * @property {Phrase} any
 * @property {Phrase} name
 * @property {Phrase} like
 * @property {Phrase} label
 * @property {Phrase} text
 * @property {Matcher[]} [near]
 * @property {Matcher[]} [row]
 * @property {boolean} exact
 * @property {boolean} all
 * @property {string} within
 * @property {boolean} unseen
 * @property {'' | 'click' | 'fill' | 'check' | 'upload'} purpose
 */

const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
/** @type {Record<string, string>} */
const IMPLIED_ROLES = {
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map(level => ['h' + level, 'heading'])),
  tr: 'row', td: 'cell', th: 'columnheader', li: 'listitem', ul: 'list', ol: 'list', img: 'img', table: 'table', dialog: 'dialog',
  nav: 'navigation', main: 'main', form: 'form', article: 'article', aside: 'complementary', header: 'banner', footer: 'contentinfo',
  section: 'region', fieldset: 'group', output: 'status', progress: 'progressbar', p: 'paragraph',
};
const MAX_INSPECTED_TEXT = 100000;

/** @type {{pageText: PageText, elements: Element[]} | null} The latest query's best matches. */
let located = null;

/** @type {(el: Element) => string} */
const impliedRole = el => declaredRole(el) || controlRole(el) || (el.matches('th[scope=row]') ? 'rowheader' : IMPLIED_ROLES[el.localName] ?? '');

/** @type {(el: Element) => string} */
const testIdOf = el => TEST_IDS.map(name => el.getAttribute(name)).find(Boolean) ?? '';

/** @type {(pageText: PageText, el: Element) => string} */
const roleIn = (pageText, el) => pageText.controls.get(el)?.role || (paneFor(el, styleOf(el)) ? 'scrollable' : impliedRole(el) || 'text');

/** @type {(pageText: PageText, el: Element, byContent: boolean) => string} */
function nameIn(pageText, el, byContent) {
  const control = pageText.controls.get(el);
  if (control || isField(el)) return control?.name ?? nameOf(el, roleOf(el));
  return givenName(el) || (byContent ? clip(fold(pageText.textOf(el).slice(0, NAME_LENGTH * 2)), NAME_LENGTH) : '') || (el.hasAttributes() ? hintedName(el) : '');
}

/** @type {(el: Element) => boolean} */
const holdsValue = el => (isField(el) && (controlRole(el) !== 'button' || el.type === 'file')) || NAMED_BY_LABEL.has(controlRole(el)) || tickOf(el) !== '';

/** @type {Record<string, (el: Element) => boolean>} */
const SUITS = {
  fill: el => holdsValue(el) && !tickOf(el),
  check: el => tickOf(el) !== '' || el.hasAttribute('aria-pressed'),
  upload: el => el instanceof HTMLInputElement && el.type === 'file',
};

/** @type {(pageText: PageText, query: Query) => Element[]} Those that pass the tests which need no text. */
function poolFor(pageText, { role, testID, css, purpose, unseen }) {
  const pool = new Set(pageText.elements);
  // A file field is usually hidden behind a button.
  if (purpose === 'upload') for (const el of document.querySelectorAll('input[type=file]')) pool.add(el);
  try {
    document.createElement('div').matches(css || '*');
  } catch {
    throw new Refusal('invalid', `${JSON.stringify(css)} is not a CSS selector.`);
  }
  if (unseen && css && ![...pool].some(el => el.matches(css))) for (const el of document.querySelectorAll(css)) pool.add(el);
  return [...pool].filter(el => (!css || el.matches(css)) && (!testID || testIdOf(el) === testID) &&
    (!role || impliedRole(el) === role || (role === 'scrollable' ? roleIn(pageText, el) : pageText.controls.get(el)?.role) === role));
}

/** @type {(pageText: PageText, wanted: Wording) => Map<Element, number>} What shows the text, or the control that it is part of. */
function gradeByText(pageText, wanted) {
  const grades = new Map();
  for (const hit of pageText.search(wanted)) {
    if (hit.wraps && !hit.exact) continue;
    const holder = closest(hit.el, each => pageText.controls.get(each)?.whole || (controlRole(each) && !isEditor(each)) || (each instanceof HTMLLabelElement && each.control));
    const el = holder instanceof HTMLLabelElement && holder.control ? holder.control : holder ?? hit.el;
    // Some of a control's text is a partial match, however it is marked up.
    const grade = holder ? wanted.grade(pageText.textOf(holder)) : hit.exact ? Math.max(EXACT, wanted.grade(hit.node.nodeValue ?? '')) : PARTIAL;
    if (wanted.whole && grade < EXACT) continue;
    grades.set(el, Math.max(grades.get(el) ?? PARTIAL, grade));
  }
  return grades;
}

/** @type {(pageText: PageText, query: Query) => Map<Element, number>} */
function gradeAll(pageText, query) {
  const [any, name, like, label, text] = [query.any, query.name, query.like, query.label, query.text].map(phrase => phrase && new Wording(phrase));
  const narrowed = !!(query.role || query.css || query.testID);
  const free = narrowed || name || like || label ? null : any ?? text;
  const grades = free ? gradeByText(pageText, free) : new Map();
  for (const el of free && !any ? [] : poolFor(pageText, query)) {
    const grade = Math.min(
      any ? Math.max(any.gradeName(nameIn(pageText, el, narrowed)), holdsValue(el) ? any.grade(hintedName(el)) : 0) : EXACT_CASE,
      name ? name.gradeName(nameIn(pageText, el, narrowed)) : EXACT_CASE,
      like ? like.grade(steady(el, nameIn(pageText, el, narrowed))) : EXACT_CASE,
      label ? (holdsValue(el) ? Math.max(label.grade(nameIn(pageText, el, false)), label.grade(labelText(el)), label.grade(hintedName(el))) : label.grade(givenName(el))) : EXACT_CASE,
      text ? text.gradeBlocks(text.strict ? pageText.blocksOf(el) : pageText.textOf(el)) : EXACT_CASE,
      any || name || like || label || text || narrowed || pageText.controls.has(el) ? EXACT_CASE : 0);
    if (grade) grades.set(el, Math.max(grade, grades.get(el) ?? 0));
  }
  // A card takes its name from its title, and a group from its legend. They are one match, not two.
  if (free) for (const [el, grade] of grades) closest(parentOf(el), outer => (grades.get(outer) ?? FAR) <= grade && !controlRole(outer) && grades.delete(outer));
  return grades;
}

/** @type {(pageText: PageText, container: Element) => (el: Element) => boolean} */
function insideOf(pageText, container) {
  const heading = container.closest('h1,h2,h3,h4,h5,h6,[role=heading],legend,caption');
  if (!heading) return el => within(el, container) && (el !== container || holdsFrame(el));
  if (heading.matches('legend,caption')) return el => within(el, heading.parentElement ?? heading);
  const box = boxHeadedBy(heading);
  const follows = (/** @type {Element} */ el) => !!(heading.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING) && !within(el, heading);
  return el => headingsOver(pageText, el).includes(heading) || (!!box && within(el, box) && follows(el));
}

/**
 * @type {(heading: Element) => Element | undefined}
 * One of a series of like boxes that each have one such heading. Its content may be in another column than the heading.
 */
function boxHeadedBy(heading) {
  const level = Number(/^h(\d)$/.exec(heading.localName)?.[1] ?? 6);
  const peers = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].slice(0, level).concat('[role=heading]').join();
  let box = heading;
  while (box.parentElement?.querySelectorAll(peers).length === 1) box = box.parentElement;
  const isTwin = (/** @type {Element} */ other) => other !== box && other.localName === box.localName && other.className === box.className && other.querySelector(heading.localName);
  return childrenOf(box.parentElement).some(isTwin) ? box : undefined;
}

/**
 * @param {Query} query
 * @returns {{rank: number, total: number, frameNames: string[], frames: {id: string | undefined, names: string[], behind: boolean}[]}} A higher rank is a better match.
 */
export function locate(query) {
  const pageText = new PageText();
  const grades = query.ref ? new Map([[resolve(query.ref), EXACT_CASE]]) : gradeAll(pageText, query);
  const isInside = query.within ? insideOf(pageText, resolve(query.within)) : () => true;
  let found = [...grades.keys()].filter(el => isInside(el) && (!query.exact || (grades.get(el) ?? 0) >= EXACT));
  const suits = SUITS[query.purpose];
  if (suits && found.some(suits)) found = found.filter(suits);
  for (const row of query.row ?? []) found = keepNear(pageText, found, new Wording(row), { exact: query.exact, rowOnly: true });
  for (const near of query.near ?? []) found = keepNear(pageText, found, new Wording(near), { exact: query.exact, rowOnly: false });
  const blocker = query.purpose ? findBlocker() : undefined;
  /** @type {(el: Element) => boolean} */
  const behind = el => !!blocker && isBehind(surfaceOf(el), blocker);
  const ranks = found.map(el => {
    const grade = grades.get(el) ?? 0;
    const acts = !!closest(el, each => pageText.controls.has(each));
    // Between a dialog's text and the button behind it, the button is meant, and the dialog is in its way.
    const tests = query.purpose ? [suits?.(el), grade >= EXACT, acts, !behind(el), grade === EXACT_CASE] : [query.all || grade >= EXACT];
    return tests.reduce((rank, passed) => rank * 2 + Number(!!passed), 1);
  });
  const rank = ranks.reduce((max, each) => Math.max(max, each), 0);
  const order = new Map([...pageText.elements].map((el, i) => [el, i]));
  located = { pageText, elements: found.filter((_, i) => ranks[i] === rank).sort((a, b) => (order.get(a) ?? FAR) - (order.get(b) ?? FAR)) };
  return { rank, total: located.elements.length, frameNames: allFrameNames(), frames: pageText.frames.filter(isInside).map(el => ({ id: frameIdOf(el), names: frameNames(el), behind: behind(el) })) };
}

/** @type {(el: Element) => string[]} The most lasting first. */
function frameNames(el) {
  const own = ['name', 'id'].map(name => fold(el.getAttribute(name))).filter(name => !GENERATED_NAME.test(name));
  const path = URL.parse(el.getAttribute('src') ?? '', location.href)?.pathname ?? '';
  return [givenName(el), hintedName(el), ...own, el.hasAttribute('src') && path.length < 100 ? path : '', 'frame'].filter(Boolean);
}

/** @returns {string[]} Those of hidden frames too. */
export const allFrameNames = () => [...new Set([...document.querySelectorAll('iframe,frame'), ...(located?.pageText.frames ?? [])].slice(0, 100).flatMap(frameNames))];

/** @type {(el: Element) => string} flow/js/mutant.js works it out in the same way. */
const signatureOf = el => `${el.localName} ${fold(el.textContent && !el.matches('input,select,textarea') ? el.textContent : ['aria-label', 'name', 'placeholder', 'title', 'class'].map(name => el.getAttribute(name)).find(Boolean)).slice(0, 80)}`;

/** @type {(pageText: PageText, el: Element, row: Element | null) => object} */
function details(pageText, el, row) {
  const cells = row ? pageText.cellsIn(row, el) : [];
  return {
    blocks: pageText.blocksOf(el).slice(0, MAX_INSPECTED_TEXT),
    frames: pageText.frames.filter(frame => within(frame, el)).map(frameIdOf),
    cells,
    steadyCells: Object.fromEntries(cells.map(cell => [cell, row && steady(row, cell)]).filter(([cell, rest]) => cell !== rest)),
    steadyName: steady(el, nameIn(pageText, el, true)),
    signature: signatureOf(el),
  };
}

/** @type {(from: number, to: number, inDetail: boolean) => object[]} Some of the latest query's matches, in full. */
export function inspect(from, to, inDetail) {
  const { pageText, elements } = /** @type {NonNullable<typeof located>} */ (located);
  return elements.slice(from, to).map(el => {
    const field = fieldIn(el);
    const row = enclosingRow(pageText, el);
    const value = holdsValue(field) || !isField(field) ? valueOf(field) : '';
    return {
      ...describe(el, roleIn(pageText, el), nameIn(pageText, el, true)),
      text: fold(pageText.textOf(el).slice(0, MAX_INSPECTED_TEXT)),
      value: holdsValue(field) && !tickOf(field) ? (isPassword(field) ? '•'.repeat(value ? 8 : 0) : value) : null,
      tick: tickOf(field) || { true: 'checked', false: 'unchecked' }[el.getAttribute('aria-pressed') ?? ''],
      disabled: isDisabled(el),
      testID: testIdOf(el),
      ...(inDetail && details(pageText, el, row)),
      rowTexts: row ? pageText.textsIn(row, el) : [],
      neighbours: row || holdsValue(field) ? [] : neighboursOf(pageText, el),
      headings: headingsOver(pageText, el).map(heading => clip(fold(pageText.textOf(heading)), NAME_LENGTH)),
    };
  });
}
