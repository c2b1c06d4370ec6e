// The steps and checks of a flow that take more than one call of Playwright's.

import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { test } from '@playwright/test';
import { isAt, resolve } from './addresses.mjs';
import { alerts, valueOf } from './matchers.mjs';
import { retry, Session } from './session.mjs';
import { textOf } from './targets.mjs';
import { lowerNames } from './traffic.mjs';
import { asText, compare, compareEach, compareMessage, demand, Unclear, valueAt } from './values.mjs';
import { firstMatch, fold, isIn } from './words.mjs';
/** @import { Locator } from '@playwright/test' */
/** @import { Wanted, WantedMessage } from './values.mjs' */
/** @import { Phrase } from './words.mjs' */
/** @typedef {'localStorage' | 'sessionStorage'} Store */

const MAX_REDIRECTS = 10;

/** @type {(typed: string, held: string) => boolean} A value that the page only formats has stuck, as €5.00 for 5. */
function hasStuck(typed, held) {
  const [a, b] = [typed, held].map(text => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''));
  const isNumber = /^-?\d+(\.\d+)?$/.test(typed) && /\d/.test(held);
  return fold(typed) === fold(held) || (isNumber && Number(typed) === Number(held.replace(/[^\d.-]/g, ''))) || (a !== '' && a === b && !(isNumber && /[.]|^-/.test(typed + held)));
}

export class Flow extends Session {
  /** @type {number | undefined} */
  #frozenAt;

  /** @param {...string} parts A path from the test's own file. */
  file(...parts) {
    return path.resolve(path.dirname(test.info().file), ...parts);
  }

  /** @type {(value: string, pin: string) => void} A recording may fit only the value that it was made with. */
  expectRecordedWith(value, pin) {
    demand(`sha256-${createHash('sha256').update(value).digest('hex').slice(0, 12)}` === pin, 'This step was recorded with another value of its variable.');
  }

  /** @type {(field: Locator, value: string, options?: {replace?: string, append?: boolean, mustStick?: boolean}) => Promise<void>} */
  async fill(field, value, { replace, append, mustStick = true } = {}) {
    let text = this.reveal(value, await field.evaluate(() => (origin === 'null' ? location.href : origin)));
    if (append) text = await field.inputValue() + text;
    if (replace) {
      const parts = (await field.inputValue()).split(replace);
      demand(parts.length === 2, `"${replace}" must occur once in the field.`);
      text = parts.join(text);
    }
    await field.fill(text);
    if (mustStick && await field.count()) demand(hasStuck(text, await valueOf(field) ?? ''), `The value did not stick in ${field}.`);
  }

  /** @type {(list: Locator, option: Phrase, options?: {deselect?: boolean, mustStick?: boolean}) => Promise<void>} */
  async select(list, option, { deselect = false, mustStick = true } = {}) {
    const read = () => list.evaluate(el => (el instanceof HTMLSelectElement ? [...el.options].map(({ label, value, selected }) => ({ label, value, selected, several: el.multiple })) : null));
    const [all, at] = await retry(this.actionTimeout, async () => {
      const options = await read();
      demand(options, `${list} is not a select element.`);
      const [found] = [options.filter(each => option.test(fold(each.label))), options.filter(each => each.value === option.text)].filter(some => some.length);
      demand(found?.length === 1, `Expected one option "${option.text}" in ${list}.`);
      return /** @type {const} */ ([options, options.indexOf(found[0])]);
    });
    await list.selectOption(all.flatMap((each, index) => ((index === at ? !deselect : each.several && each.selected) ? { index } : [])));
    // The choice may have led to another page.
    const now = mustStick && await list.count().catch(() => 0) ? (await read())?.find(each => each.label === all[at].label) : undefined;
    demand(!now || now.selected !== deselect, `The choice did not stick in ${list}.`);
  }

  /** @type {(box: Locator, checked: boolean) => Promise<void>} Unlike Playwright's, it lets a box off that has gone, as a done item does from a list of open ones. */
  async setChecked(box, checked) {
    if (await box.isChecked() === checked) return;
    await box.click();
    await retry(this.actionTimeout, async () => demand(!await box.count() || await box.isChecked() === checked, `${box} did not take the click.`));
  }

  /** Playwright's own reload would send a form again. */
  async reload() {
    const posted = this.documents.get(this.page)?.request().method() === 'POST';
    await (posted ? this.page.goto(this.page.url().split('#')[0]) : this.page.reload());
  }

  /** @type {(target: Locator, files: string[]) => Promise<void>} The target is a file field, or its button. */
  async upload(target, files) {
    if (await target.evaluate(el => el.matches('input[type=file],label'))) return target.setInputFiles(files);
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), target.click()]);
    await chooser.setFiles(files);
  }

  /** @type {(target: Locator, dx: number, dy: number) => Promise<void>} */
  async dragBy(target, dx, dy) {
    await target.hover();
    const box = await target.boundingBox();
    demand(box, `${target} is not shown.`);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + box.width / 2 + dx, box.y + box.height / 2 + dy, { steps: 10 });
    await this.page.mouse.up();
  }

  /** @type {(target: Locator, to?: {direction?: string, x?: string, y?: string}) => Promise<{x: number, y: number, below: number}>} Scrolls the target's pane. */
  scroll(target, to = {}) {
    return target.evaluate((el, { direction = '', x, y = { top: '0', bottom: '100%' }[direction] }) => {
      /** @type {(each: Element | null) => Element} */
      const paneOf = each => (!each || each === document.body ? document.scrollingElement ?? document.documentElement :
        /auto|scroll/.test(getComputedStyle(each).overflow) && (each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth) ? each : paneOf(each.parentElement));
      const pane = paneOf(el);
      /** @type {(place: string | undefined, now: number, screen: number, size: number, way?: number) => number} */
      const goal = (place, now, screen, size, way = 0) => (place ? parseFloat(place) * (place.endsWith('%') ? (size - screen) / 100 : 1) : now + way * screen * 0.8);
      pane.scrollTo({
        left: goal(x, pane.scrollLeft, pane.clientWidth, pane.scrollWidth, { left: -1, right: 1 }[direction]),
        top: goal(y, pane.scrollTop, pane.clientHeight, pane.scrollHeight, { up: -1, down: 1 }[direction]),
        behavior: 'instant',
      });
      return { x: Math.round(pane.scrollLeft), y: Math.round(pane.scrollTop), below: pane.scrollHeight - pane.clientHeight - pane.scrollTop };
    }, to);
  }

  /** @param {string} size */
  async resize(size) {
    const [width, height] = size.split(/x/i).map(Number);
    await this.page.setViewportSize({ width, height });
  }

  /** @param {boolean} offline */
  async setOffline(offline) {
    this.traffic.offline = offline;
    await this.context.setOffline(offline);
  }

  /** @type {(written: string, options?: {frozen?: boolean}) => Promise<void>} Without a zone, it is in the browser's. */
  async setClock(written, { frozen = false } = {}) {
    const time = await this.page.evaluate(text => new Date(text).getTime(), written.trim().replace(' ', 'T').toUpperCase().replace(/^[\d-]+$/, '$&T00:00'));
    demand(!Number.isNaN(time), `${written} is not a time.`);
    this.#frozenAt = frozen ? time : undefined;
    await (frozen ? this.context.clock.setFixedTime(time) : this.context.clock.setSystemTime(time));
  }

  /** @param {number} milliseconds */
  async advanceClock(milliseconds) {
    if (this.#frozenAt !== undefined) await this.context.clock.setFixedTime(this.#frozenAt += milliseconds);
    await this.context.clock.runFor(milliseconds);
  }

  /**
   * Calls an API with the browser's cookies. Only a GET is tried again.
   * @param {{url: string, method: string, headers?: Record<string, string>, json?: unknown, form?: Record<string, string>, body?: string,
   *   status?: number[], answer?: WantedMessage, into?: Record<string, string>}} call
   */
  async request({ url, method, headers, json, form, body, status, answer = {}, into = {} }, { timeout = this.timeout } = {}) {
    const address = resolve(this.base, url);
    /** @type {(value: unknown) => any} */
    const revealed = value => JSON.parse(JSON.stringify(value), (_, each) => (typeof each === 'string' ? this.reveal(each, address) : each));
    const [type, data] = json !== undefined ? ['application/json', JSON.stringify(revealed(json))] :
      form ? ['application/x-www-form-urlencoded', String(new URLSearchParams(revealed(form)))] : body !== undefined ? ['text/plain; charset=utf-8', revealed(body)] : [];
    const call = { method: method.toUpperCase(), data: data && Buffer.from(data), headers: { ...(type && { 'content-type': type }), ...lowerNames(revealed(headers ?? {})) } };
    await retry(call.method === 'GET' ? timeout : 0, async () => {
      const response = await this.#send(address, call);
      demand(status ? status.includes(response.status()) : response.ok(), `${call.method} ${address} answered ${response.status()}.`);
      const text = await response.text();
      await compareMessage(answer, response.headers(), () => text);
      for (const [name, pointer] of Object.entries(into)) {
        const value = valueAt(text, pointer);
        demand(value !== undefined && value !== null, `The answer has nothing at ${pointer}.`);
        this.vars[name] = asText(value);
      }
    });
  }

  /**
   * Follows redirects itself, since Playwright would take the headers along to another origin.
   * @param {string} address
   * @param {{method: string, data?: Buffer, headers: Record<string, string>}} call
   */
  async #send(address, call) {
    for (let left = MAX_REDIRECTS; left >= 0; left--) {
      const response = await this.context.request.fetch(address, { ...call, maxRedirects: 0, timeout: 30_000 });
      const { location } = response.headers();
      if (!location || ![301, 302, 303, 307, 308].includes(response.status())) return response;
      const next = new URL(location, address);
      const foreign = next.origin !== new URL(address).origin;
      if (response.status() < 307) call = { method: call.method === 'HEAD' ? 'HEAD' : 'GET', headers: call.headers };
      if (foreign && call.data) throw new Unclear(`The body is not sent on to ${next.origin}.`);
      [address, call] = [next.href, foreign ? { ...call, headers: {} } : call];
    }
    throw new Unclear(`${address} keeps redirecting.`);
  }

  /** The address whose cookies and storage are meant: the page's, or before one is open, the flow's. */
  get site() {
    const address = this.page.url().startsWith('http') ? this.page.url() : this.traffic.own[0];
    if (!address) throw new Unclear('Cookies and storage belong to a site, and none is open.');
    return address;
  }

  /** @param {{name: string, value?: string, remove?: boolean, domain?: string, path?: string, httpOnly?: boolean, secure?: boolean, sameSite?: 'Strict' | 'Lax' | 'None'}} cookie */
  async setCookie({ remove, value = '', domain, path = '/', ...rest }) {
    const place = { domain: domain ? domain.replace(/^\.?(?=.*\..*[a-z])/i, '.') : new URL(this.site).hostname, path };
    await (remove ? this.context.clearCookies({ name: rest.name, ...place }) : this.context.addCookies([{ ...rest, ...place, value }]));
  }

  /** @type {(domain?: string) => Promise<Record<string, string>>} */
  async cookies(domain) {
    const host = domain?.replace(/^\./, '') ?? new URL(this.site).hostname;
    const own = (await this.context.cookies()).filter(each => each.domain === host || (each.domain.startsWith('.') && `.${host}`.endsWith(each.domain)));
    return Object.fromEntries(own.map(each => [each.name, each.value]));
  }

  /** @type {(store: Store, changes?: Record<string, string | null> | 'clear') => Promise<Record<string, string>>} Returns the items, after any changes. */
  async storage(store, changes = {}) {
    const isOpen = this.page.url().startsWith('http');
    demand(isOpen || store === 'localStorage', 'Session storage needs an open page.');
    const page = isOpen ? this.page : await this.context.newPage();
    if (!isOpen) {
      await page.route(() => true, route => route.fulfill({ contentType: 'text/html', body: '' }));
      await page.goto(this.site);
    }
    const items = await page.evaluate(([name, clear, entries]) => {
      const storage = window[name];
      if (clear) storage.clear();
      for (const [key, value] of entries) {
        if (value === null) storage.removeItem(key);
        else storage.setItem(key, value);
      }
      return Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? '').map(key => [key, storage.getItem(key)]);
    }, /** @type {const} */ ([store, changes === 'clear', changes === 'clear' ? [] : Object.entries(changes)]));
    if (!isOpen) await page.close();
    return Object.fromEntries(items);
  }

  /** @type {(source: Locator | import('@playwright/test').Page) => Promise<string>} A field's value, or else the text. */
  async read(source) {
    return 'mainFrame' in source ? textOf(source) : await valueOf(source) ?? fold(await textOf(source));
  }

  /** @type {(read: () => Promise<unknown>, options?: {pattern?: Phrase, timeout?: number}) => Promise<string>} It waits for there to be some text. */
  extract(read, { pattern, timeout = this.timeout } = {}) {
    return retry(timeout, async () => {
      const text = await read();
      const value = typeof text === 'string' && (pattern ? firstMatch(pattern, text) : text);
      demand(value && value.trim(), 'There is no text to extract.');
      return value;
    });
  }

  /** @type {(wanted: string | Phrase, page?: import('@playwright/test').Page) => void} */
  expectURL(wanted, page = this.page) {
    demand(isAt(wanted, page.url(), this.traffic.own), `Expected the URL ${wanted}, and it is ${page.url()}.`);
  }

  /** @param {string | Phrase} unwanted */
  expectOtherURL(unwanted) {
    demand(!isAt(unwanted, this.page.url(), []), `Expected the URL not to be ${unwanted}, and it is ${this.page.url()}.`);
  }

  /** @param {number} status */
  expectStatus(status) {
    const document = [this.documents.get(this.page), this.leftBehind].find(each => each?.status() === status);
    demand(document, `Expected the status ${status}, and the page has ${this.documents.get(this.page)?.status()}.`);
    if (!this.excused.has(document)) this.problems = this.problems.filter((_, i, all) => i !== all.findLastIndex(each => each.status === status));
    this.excused.add(document);
    this.leftBehind = undefined;
  }

  /** @param {Phrase} wanted A text that was there before counts only if the page has written it anew, or shows it once more. */
  async expectAppeared(wanted) {
    const alert = alerts.get(this.page)?.find(each => isIn(wanted, each.text));
    if (alert) alert.read = true;
    const [{ before, written }, now] = [this.text, await textOf(this.page)];
    /** @type {(text: string) => number} */
    const times = text => text.split('\n').filter(line => isIn(wanted, line)).length || Number(isIn(wanted, text));
    demand(alert || written.some(each => isIn(wanted, each)) || times(now) > times(before), `Expected "${wanted.text}" to have appeared since the last action began.`);
  }

  async expectChange() {
    const changed = alerts.has(this.page) || this.traffic.latest.some(each => each.request.isNavigationRequest()) || await textOf(this.frontTab) !== this.text.before;
    demand(changed, 'Expected the page to change, and it did not.');
  }

  /** @param {{name?: Phrase, text?: Phrase[], noText?: Phrase[]}} wanted A download answers for the checks after one action only. */
  async expectDownload({ name, text = [], noText = [] }) {
    for (const each of this.downloads.filter(({ claimedAt = this.traffic.action }) => claimedAt === this.traffic.action)) {
      if ((name && !isIn(name, each.file.suggestedFilename())) || await each.file.failure()) continue;
      const content = text.length + noText.length ? await readFile(await each.file.path(), 'utf8') : '';
      if (content.includes('\0')) throw new Unclear(`${each.file.suggestedFilename()} is not text in UTF-8.`);
      const cells = /\.csv$/i.test(each.file.suggestedFilename()) ? content.replace(/"((?:[^"]|"")*)"|[,;]/g, (_, quoted) => quoted?.replaceAll('""', '"') ?? '\t') : '';
      /** @type {(wanted: Phrase) => boolean} */
      const has = wanted => isIn(wanted, content) || isIn(wanted, cells);
      if (!text.every(has) || noText.some(has)) continue;
      each.claimedAt = this.traffic.action;
      return;
    }
    demand(false, `No download fits. There are: ${this.downloads.map(each => each.file.suggestedFilename()).join(', ') || 'none'}.`);
  }

  /** @type {(name: string, wanted: Wanted, domain?: string) => Promise<void>} */
  async expectCookie(name, wanted, domain) {
    compareEach('the cookie', await this.cookies(domain), { [name]: wanted });
  }

  /** @type {(store: Store, wanted: Record<string, Wanted>) => Promise<void>} */
  async expectStored(store, wanted) {
    compareEach(`the item of ${store}`, await this.storage(store), wanted);
  }

  /** @type {(target: Locator, name: string, wanted: Wanted) => Promise<void>} */
  async expectAttribute(target, name, wanted) {
    compare(`the attribute "${name}"`, await target.getAttribute(name), wanted);
  }

  /** @type {(target: Locator, wanted: {at?: string, x?: Wanted, y?: Wanted}) => Promise<void>} */
  async expectScroll(target, { at, x = {}, y = {} }) {
    const place = await this.scroll(target);
    demand(!at || (at === 'top' ? place.y <= 0 : place.below < 1), `Expected it to be scrolled to the ${at}.`);
    compare('the scroll position x', place.x, x);
    compare('the scroll position y', place.y, y);
  }
}
