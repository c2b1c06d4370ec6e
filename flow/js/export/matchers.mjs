// The checks on a page's text and elements that Playwright's expect has not got.

import { expect as base } from '@playwright/test';
import { framesFrom, textOf } from './targets.mjs';
import { Unclear } from './values.mjs';
import { fold, isIn } from './words.mjs';
/** @import { Frame, Locator, Page } from '@playwright/test' */
/** @import { Phrase } from './words.mjs' */

/** @type {WeakMap<Page | Locator, {text: string, read: boolean}[]>} What each page's alerts have said since the last action began. */
export const alerts = new WeakMap();

/** @type {(pass: boolean, message: string) => {pass: boolean, message: () => string}} */
const result = (pass, message) => ({ pass, message: () => message });

/** Flow.check does the retrying, so that the parts of a check hold together. One look only needs time to be answered. */
const ONE_LOOK = 500;

export const expect = base.extend({
  /**
   * @param {Page | Locator} where
   * @param {Phrase} wanted
   */
  async toShow(where, wanted) {
    const alert = alerts.get(where)?.find(each => isIn(wanted, each.text));
    if (alert) alert.read = true;
    const text = await textOf(where);
    const pass = !!alert || (wanted.kind === 'whole' && !('mainFrame' in where) && !this.isNot ? wanted.test(fold(text)) : isIn(wanted, text));
    return result(pass, `Expected ${this.isNot ? 'no' : 'the'} text "${wanted.text}" in:\n${text.slice(0, 2000)}`);
  },

  /**
   * @param {Page | Locator} where A page is searched with all its frames.
   * @param {{is?: string, min?: string, max?: string}} bounds
   * @param {(frame: Frame) => Locator} [find]
   */
  async toHaveMatches(where, { is, min = is ?? '0', max = is }, find) {
    if (![min, max ?? '0'].every(each => /^\d+$/.test(each))) throw new Unclear('A count is a whole number.');
    const locators = 'mainFrame' in where ? (await framesFrom(where.mainFrame())).flatMap(frame => find?.(frame) ?? []) : [where];
    const found = (await Promise.all(locators.map(each => each.count()))).reduce((a, b) => a + b);
    return result(found >= Number(min) && found <= Number(max ?? Infinity), `Expected from ${min} to ${max ?? 'any number'} of ${locators[0]}, and found ${found}.`);
  },

  /**
   * @param {Locator} field
   * @param {string | Phrase} wanted
   */
  async toHold(field, wanted) {
    const value = await valueOf(field);
    if (value === null) throw new Unclear(`${field} is not a field.`);
    if (value && wanted !== '' && await field.getAttribute('type') === 'password') throw new Unclear('A password is never read back.');
    return result(typeof wanted === 'string' ? fold(wanted) === fold(value) : isIn(wanted, value), `Expected ${field} to hold "${wanted}".`);
  },
}).configure({ timeout: ONE_LOOK });

/** @type {(field: Locator) => Promise<string | null>} As a person sees it, so a list's is the text of its choice. */
export const valueOf = field => field.evaluate(el => {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map(option => option.label).join(', ');
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  return el instanceof HTMLElement && el.isContentEditable ? el.innerText : el.ariaValueText ?? el.ariaValueNow;
});
