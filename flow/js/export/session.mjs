// The frame of a flow: its variables and tabs, and what surrounds each action and each check.

import { setTimeout as pause } from 'node:timers/promises';
import { test } from '@playwright/test';
import { isOnHosts, resolve, serves } from './addresses.mjs';
import { TEXT_WATCHER } from './inpage.mjs';
import { alerts } from './matchers.mjs';
import { textOf } from './targets.mjs';
import { nameOf, Traffic } from './traffic.mjs';
import { demand, env, newVariables, Unclear, Unmet } from './values.mjs';
import { isIn } from './words.mjs';
/** @import { Dialog, Download, Page, Response } from '@playwright/test' */
/** @import { Exchange } from './traffic.mjs' */
/** @import { Phrase } from './words.mjs' */

/** @typedef {() => Promise<unknown>} Body */
/** @typedef {{timeout?: number, absence?: boolean}} Patience With absence, the page's requests must have ended first. */

const [DEFAULT_TIMEOUT, NAVIGATION_TIMEOUT, SETTLING_TIME, RETRY_PAUSE] = [5000, 30_000, 2000, 100];
/** To Playwright a timeout of 0 is none, and a very short one ends before the first try. */
const LEAST_TIMEOUT = 1000;

/** @type {(error: any) => boolean} Whether it says that a check does not hold, and not that there is no answer. */
const isPlainNo = error => error instanceof Unmet || (!!error?.matcherResult && /^(Error: )?Expected |Received|element\(s\) not found/.test(error.message));

export class Session {
  vars = newVariables();
  timeout = DEFAULT_TIMEOUT;
  /** That of the action under way. */
  actionTimeout = DEFAULT_TIMEOUT;
  /** The address that others are relative to. */
  base = '';
  /** @type {Record<string, string[]>} The hosts of each secret. */
  secrets = {};
  rules = { fail: false, except: /** @type {Phrase[]} */ ([]) };
  /** @type {{text: string, fails: boolean, status?: number, alert?: {read: boolean}}[]} */
  problems = [];
  /** @type {Page[]} In the order that they opened. */
  tabs = [];
  /** @type {{file: Download, claimedAt?: number}[]} */
  downloads = [];
  /** @type {Dialog | undefined} */
  dialog;
  /** The page's text as the last action began, and what has been written since. */
  text = { watched: false, before: '', written: /** @type {string[]} */ ([]) };
  /** @type {WeakMap<Page, Response>} */
  documents = new WeakMap();
  /** @type {WeakSet<Response>} The error pages that a check has named, or a loop has waited out. */
  excused = new WeakSet();
  /** @type {Response | undefined} An error page that an action has left before any check saw it. */
  leftBehind;

  #outerBase = '';
  /** @type {Map<string, string | undefined>} What the innermost subflow or round has to put back. */
  #shadowed = new Map();
  /** @type {unknown[]} */
  #teardownFailures = [];
  /** @type {Promise<unknown> | undefined} The action that a dialog holds up. */
  #heldUp;
  #onDialog = () => {};
  #tabsBefore = 0;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.context = page.context();
    this.context.setDefaultNavigationTimeout(NAVIGATION_TIMEOUT);
    this.traffic = new Traffic(this.context, (text, status) => this.#note(text, { status }));
    this.#adopt(page);
    this.context.on('page', tab => this.#adopt(tab));
    this.context.on('weberror', error => this.#note(`script error: ${error.error().message}`));
    this.context.on('dialog', dialog => {
      this.dialog = dialog;
      this.#onDialog();
    });
  }

  /** @param {Page} tab */
  #adopt(tab) {
    this.tabs.push(tab);
    tab.on('download', file => this.downloads.push({ file }));
    tab.on('close', () => (this.tabs = this.tabs.filter(each => each !== tab)));
    tab.on('response', response => {
      if (response.request().isNavigationRequest() && response.frame() === tab.mainFrame()) this.documents.set(tab, response);
    });
    // Playwright never ends the requests of a page that has been left.
    tab.on('domcontentloaded', () => {
      const all = [...this.traffic.exchanges.values()];
      const at = all.findIndex(each => each.request === this.documents.get(tab)?.request());
      for (const each of all.slice(0, Math.max(at, 0))) each.endless ||= each.request.method() === 'GET';
    });
  }

  /** @type {(text: string, more?: object) => void} */
  #note(text, more) {
    if (!this.#isKnown(text)) this.problems.push({ text, fails: this.rules.fail, ...more });
  }

  /** @type {(text: string) => boolean} */
  #isKnown = text => this.rules.except.some(each => isIn(each, text));

  /** @type {(exchange: Exchange) => boolean} */
  #matters = ({ request }) => !this.#isKnown(`${request.method()} ${request.url()}`);

  /** @param {{fail?: boolean, except?: Phrase[]}} rules */
  onProblems({ fail = false, except = [] }) {
    this.rules = { fail: this.rules.fail || fail, except: [...this.rules.except, ...except] };
  }

  /** Lets later checks ask what has appeared. */
  async watchText() {
    this.text.watched = true;
    await this.context.exposeFunction('webagentWrote', (/** @type {string} */ text) => this.text.written.push(text));
    await this.context.addInitScript(TEXT_WATCHER);
  }

  /** @param {string} written A flow's or a subflow's url. */
  startAt(written) {
    this.base = resolve(this.#outerBase, written);
    return this.address(this.base);
  }

  /** @param {string} written An address that the flow opens. */
  address(written) {
    const address = resolve(this.base, written);
    this.base ||= address;
    if (address.startsWith('http')) this.traffic.own.push(address);
    return address;
  }

  /** @type {(text: string, address: string) => string} Fills in secrets from the environment, if they may go to that address. */
  reveal(text, address) {
    return text.replace(/\$\{secret\.(\w+)\}/g, (_, name) => {
      const start = new URL(this.traffic.own[0] ?? 'about:blank');
      const hosts = Object.hasOwn(this.secrets, name) ? this.secrets[name] : [`${start.protocol}//${start.hostname.replace(/^www\./, '')}`];
      if (!isOnHosts(hosts, address)) throw new Unclear(`The secret ${name} may not go to ${new URL(address).host}.`);
      if (!env(name)) throw new Unclear(`The secret ${name} is empty.`);
      return env(name);
    });
  }

  /** @type {(values: Record<string, string>, body: Body) => Promise<void>} Runs a subflow or a round, with variables and settings of its own. */
  async with(values, body) {
    const [{ timeout, rules, base }, outerBase, shadowed] = [this, this.#outerBase, this.#shadowed];
    [this.#outerBase, this.#shadowed] = [base, new Map()];
    for (const [name, value] of Object.entries(values)) this.#shadow(name, value);
    try {
      await body();
    } finally {
      for (const [name, value] of this.#shadowed) {
        if (value === undefined) delete this.vars[name];
        else this.vars[name] = value;
      }
      [this.timeout, this.rules, this.base, this.#outerBase, this.#shadowed] = [timeout, rules, base || this.base, outerBase, shadowed];
    }
  }

  /** @type {(name: string, value: string) => void} */
  #shadow(name, value) {
    this.#shadowed.set(name, name in this.vars ? this.vars[name] : undefined);
    this.vars[name] = value;
  }

  /** @type {(name: string, value: () => string) => void} */
  byDefault(name, value) {
    if (!(name in this.vars)) this.#shadow(name, value());
  }

  /** @type {(work: Promise<unknown>) => Promise<boolean>} False if a dialog opens first, which holds up all work in its page. */
  #outruns(work) {
    return Promise.race([work.then(() => true), new Promise(settle => (this.#onDialog = () => settle(false)))]);
  }

  /** Dismisses an alert. Any other dialog that is open has held back the action that asked it. */
  async #clearAlert() {
    while (this.dialog) {
      const dialog = this.dialog;
      if (dialog.type() !== 'alert') throw new Unclear(`A ${dialog.type()} is open, and no step answers it: ${dialog.message()}`);
      const alert = { text: dialog.message(), read: false };
      alerts.set(this.page, [...alerts.get(this.page) ?? [], alert]);
      this.#note(`unexpected alert: ${alert.text}`, { alert });
      await this.#release(() => dialog.dismiss());
    }
  }

  /** @param {Body} answer */
  async #release(answer) {
    this.dialog = undefined;
    await this.#finishAction(Promise.all([answer(), this.#heldUp]));
  }

  /** @param {Promise<unknown>} work */
  async #finishAction(work) {
    this.#heldUp = work;
    if (!await this.#outruns(work)) return;
    this.#heldUp = undefined;
    await this.#outruns(this.traffic.quiet(Date.now() + SETTLING_TIME, each => each.action === this.traffic.action && this.#matters(each)));
  }

  /** @type {(body: Body, patience?: Patience) => Promise<void>} What a person does. Later checks look at what it sent and showed. */
  async act(body, { timeout = this.timeout } = {}) {
    await this.#clearAlert();
    this.actionTimeout = timeout;
    this.context.setDefaultTimeout(Math.max(timeout, LEAST_TIMEOUT));
    this.leftBehind ??= this.#errorPage();
    if (this.text.watched) this.text = { watched: true, before: await textOf(this.page), written: [] };
    alerts.delete(this.page);
    this.traffic.action++;
    this.#tabsBefore = this.tabs.length;
    await this.#finishAction(body());
  }

  /** @type {(answer: {accept: boolean, value?: string, says?: Phrase}, patience?: Patience) => Promise<void>} */
  async answerDialog({ accept, value, says }, { timeout = this.timeout } = {}) {
    const dialog = await retry(timeout, async () => {
      demand(this.dialog, 'No alert, confirm or prompt is open.');
      return this.dialog;
    });
    demand(!says || isIn(says, dialog.message().replace(/\s+/g, ' ')), `Expected the dialog to say "${says?.text}", and it says "${dialog.message()}".`);
    demand(!value || dialog.type() === 'prompt', `Expected a prompt, and this is a ${dialog.type()}.`);
    await this.#release(() => (accept ? dialog.accept(value === undefined ? dialog.defaultValue() : this.reveal(value, this.page.url())) : dialog.dismiss()));
  }

  /** @type {(number: number, options?: Patience & {close?: boolean}) => Promise<Page>} It returns the tab to go on in. */
  async tab(number, { close = false, timeout = this.timeout } = {}) {
    const tab = await retry(timeout, async () => {
      demand(this.tabs[number - 1], `There is no tab ${number}.`);
      return this.tabs[number - 1];
    });
    if (close) await tab.close();
    this.page = !close ? tab : tab === this.page ? await tab.opener() ?? this.tabs[this.tabs.length - 1] : this.page;
    await this.page.bringToFront();
    return this.page;
  }

  /** @returns {Page} The tab that the last action opened, if any. */
  get frontTab() {
    return this.tabs.length > this.#tabsBefore || this.page.isClosed() ? this.tabs[this.tabs.length - 1] : this.page;
  }

  /** A recording goes on in a tab that it opens, as the model did. */
  follow() {
    this.page = this.frontTab;
    return this.page;
  }

  #errorPage() {
    const document = this.documents.get(this.page);
    return document && document.status() >= 500 && !this.excused.has(document) ? document : undefined;
  }

  #refuseErrorPage() {
    const broken = this.#errorPage() ?? this.leftBehind;
    if (broken) throw new ErrorPage(`${broken.url()} answered ${broken.status()}.`);
    const named = this.excused.has(/** @type {Response} */ (this.documents.get(this.page)));
    if (!named && /^(chrome-error:|about:neterror)/.test(this.page.url())) throw new ErrorPage('The page did not load.');
  }

  /** @type {(body: Body, patience?: Patience & {ofEffect?: boolean}, waiting?: number) => Promise<void>} Tries again until all of the body holds. */
  async check(body, { timeout = this.timeout, absence = false, ofEffect = false } = {}, waiting = timeout) {
    const deadline = Date.now() + waiting;
    this.context.setDefaultTimeout(Math.max(timeout, LEAST_TIMEOUT));
    /** @type {Exchange[]} */
    let open = [];
    await retry(timeout, async () => {
      do {
        await this.#clearAlert();
        if (absence) open = await this.traffic.quiet(deadline, this.#matters);
      } while (this.dialog || !await this.#outruns(body().finally(() => ofEffect || this.#refuseErrorPage())));
    });
    const loaded = this.traffic.latest.some(each => each.request.isNavigationRequest());
    for (const each of open) {
      if (each.request.isNavigationRequest() || (!each.response && each.action === this.traffic.action && !loaded && serves(this.traffic.own, each.request.url()))) {
        throw new Unclear(`${nameOf(each.request)} has not been answered, so it is too early to say that something is absent.`);
      }
      each.endless = true;
      warn(`${nameOf(each.request)} had not been answered, so something may still have been on its way.`);
    }
  }

  /** @type {(body: Body, patience?: Patience & {inLoop?: boolean}) => Promise<boolean>} It looks once, and fails if there is no clear answer. */
  async holds(body, { timeout, absence, inLoop } = {}) {
    try {
      await this.check(body, { timeout: timeout ?? 0, absence }, timeout ?? this.timeout);
      return true;
    } catch (error) {
      if (!(inLoop && error instanceof ErrorPage) && !isPlainNo(error)) throw error;
      // A loop may be waiting for a server to recover.
      for (const page of [this.#errorPage(), this.leftBehind]) if (page) this.excused.add(page);
      this.leftBehind = undefined;
      return false;
    }
  }

  /** Looks at what the last step has left behind. */
  async finish() {
    await this.#clearAlert();
    await this.traffic.quiet(Date.now() + this.timeout, each => each.request.method() !== 'GET' && this.#matters(each));
    this.#refuseErrorPage();
    const problem = this.problems.find(each => each.fails && !each.alert?.read);
    if (problem) throw new Error(problem.text);
  }

  /** @param {Body} step It runs whatever happened before it, and its failure ends the test as failed. */
  async teardown(step) {
    if (this.dialog) await this.dialog.dismiss().catch(() => {}); // Its page may be gone.
    this.dialog = undefined;
    await step().catch(error => this.#teardownFailures.push(error));
  }

  close() {
    for (const text of new Set(this.problems.filter(each => !each.alert?.read).map(each => each.text))) warn(text);
    if (this.#teardownFailures.length) throw this.#teardownFailures[0];
  }
}

class ErrorPage extends Error {}

/** @type {(description: string) => unknown} */
const warn = description => test.info().annotations.push({ type: 'warning', description });

/** @type {<T>(timeout: number, attempt: () => Promise<T>) => Promise<T>} Unlike toPass, it keeps the last error as it is. */
export async function retry(timeout, attempt) {
  for (const deadline = Date.now() + timeout; ; await pause(RETRY_PAUSE)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() >= deadline) throw error;
    }
  }
}
