// Locators for the targets that Playwright has no method for, and the text that they show.

import { blocksOf } from './inpage.mjs';
/** @import { Frame, FrameLocator, Locator, Page } from '@playwright/test' */
/** @import { Phrase } from './words.mjs' */
/** @typedef {Page | Frame | FrameLocator | Locator} Scope */
/** @typedef {{all?: boolean}} Choice With all, a match in part counts beside a whole one. */

export { ENGINE } from './inpage.mjs';

/** @type {(mode: string, wanted?: Phrase, choice?: Choice) => string} */
const selector = (mode, wanted, { all } = {}) => `webagent=${JSON.stringify([mode, ...(wanted ? [wanted.kind, wanted.text] : []), ...(all ? ['all'] : [])]).slice(1, -1)}`;

/** @type {(scope: Scope, wanted: Phrase, choice?: Choice) => Locator} By visible text. */
export const byText = (scope, wanted, choice) => scope.locator(selector('text', wanted, choice));

/** @type {(scope: Scope, wanted: Phrase, choice?: Choice & {orText?: boolean}) => Locator} By name, whatever the role. Controls come first. */
export const byName = (scope, wanted, choice) => scope.locator(selector(choice?.orText ? 'any' : 'name', wanted, choice));

/** @type {(scope: Scope, wanted: Phrase, choice?: Choice) => Locator} By label or placeholder. Fields come first. */
export const byLabel = (scope, wanted, choice) => scope.getByLabel(wanted).locator(selector('field')).or(scope.locator(selector('label', wanted, choice)));

/** @type {(scope: Scope, options?: {name?: Phrase, includeHidden?: boolean}) => Locator} To a flow, a summary is a button too. */
export const byButton = (scope, options) => scope.getByRole('button', options).or(scope.locator(selector('summary', options?.name)));

/** @type {(value: string) => string} A variable's value, for use inside a selector. */
export const inCSS = value => value.replace(/[^\w\u{80}-\u{10ffff}-]/gu, sign => `\\${sign.charCodeAt(0).toString(16)} `);

/** @type {(value: string) => string} */
const cssString = value => `"${inCSS(value)}"`;

/** @type {(nth: string) => number} Flows count from 1. */
export function position(nth) {
  if (!/^(first|last|0*[1-9]\d*)$/i.test(nth)) throw new Error(`nth counts from 1, or is last; it cannot be "${nth}".`);
  return { first: 0, last: -1 }[nth.toLowerCase()] ?? Number(nth) - 1;
}

/** @type {(scope: Scope, id: string) => Locator} */
export const byTestId = (scope, id) => scope.locator(['testid', 'test-id', 'test', 'cy', 'qa'].map(name => `[data-${name}=${cssString(id)}]`).join());

/** @type {(scope: Scope, wanted: Phrase) => Locator} The form, dialog, table or heading with that name. */
export const container = (scope, wanted) => scope.locator(selector('container', wanted));

/** @type {(holder: Locator) => Locator} A heading stands for its section, and anything else for itself. */
export const section = holder => holder.locator(selector('section'));

/** @type {(page: Page, name: string) => Locator} The frame's element, by its title, name or path. */
export function inFrame(page, name) {
  const tests = [...['title', 'aria-label', 'name', 'id'].map(key => `[${key}=${cssString(name)} i]`), ...(name.startsWith('/') ? [`[src$=${cssString(name)}]`, `[src*=${cssString(name + '?')}]`] : [])];
  return page.locator(`:is(iframe,frame):is(${tests.join()})`);
}

// These three narrow a locator down, as in button.locator(inRow(whole('Ann'))).

/** @type {(wanted: Phrase) => string} */
export const inRow = wanted => selector('row', wanted);

/** @type {(wanted: Phrase) => string} */
export const named = wanted => selector('named', wanted);

/** @type {(wanted: Phrase) => string} */
export const saying = wanted => selector('saying', wanted);

/** @type {(frame: Frame) => Promise<Frame[]>} It, and those that are shown in it. */
export async function framesFrom(frame) {
  const inner = await Promise.all(frame.childFrames().map(async child => (await (await child.frameElement()).isVisible() ? framesFrom(child) : [])));
  return [frame, ...inner.flat()];
}

/** @type {(where: Page | Locator) => Promise<string>} What it shows, with its frames. */
export async function textOf(where) {
  const [own, frames] = 'mainFrame' in where ? [[], [where.mainFrame()]] : [
    [await where.evaluate(blocksOf)],
    await Promise.all((await where.locator(':scope:is(iframe,frame), iframe, frame').filter({ visible: true }).elementHandles()).map(each => each.contentFrame())),
  ];
  const all = (await Promise.all(frames.map(frame => (frame ? framesFrom(frame) : [])))).flat();
  return [...own, ...await Promise.all(all.map(frame => frame.locator(':root').first().evaluate(blocksOf)))].join('\n');
}
