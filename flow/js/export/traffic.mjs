// What the pages send: the requests that are still open, the checks on them, and the stubs that answer them.

import { setTimeout as pause } from 'node:timers/promises';
import { isRoute, samePath, serves } from './addresses.mjs';
import { compareEach, compareMessage, demand, Unclear, Unmet } from './values.mjs';
/** @import { BrowserContext, Request, Response } from '@playwright/test' */
/** @import { Wanted, WantedMessage } from './values.mjs' */
/** @import { Phrase } from './words.mjs' */

/** @typedef {{request: Request, action: number, response?: Response, ended?: number, failed?: boolean, stubbed?: boolean, endless?: boolean}} Exchange */
/** @typedef {{url: string | Phrase, method?: string}} Route */

/** What a page gets to show an answer, or to send the request that follows from it. */
const DRAWING_TIME = 100;

/** @type {(request: Request) => string} */
export const nameOf = request => `${request.method()} ${request.url().split(/[?#]/)[0]}`;

export class Traffic {
  /** @type {Map<Request, Exchange>} */
  exchanges = new Map();
  /** @type {string[]} The addresses that the flow has opened by itself. */
  own = [];
  /** Counts the flow's actions. */
  action = 0;
  offline = false;

  /**
   * @param {BrowserContext} context
   * @param {(text: string, status?: number) => void} onProblem
   */
  constructor(context, onProblem) {
    this.context = context;
    /** @type {(request: Request, change: Partial<Exchange>, fault?: string | number | false) => void} */
    const note = (request, change, fault) => {
      const exchange = Object.assign(this.exchanges.get(request) ?? { request, action: this.action }, change);
      this.exchanges.set(request, exchange);
      if (fault && !exchange.stubbed && !this.offline && serves(this.own, request.url()) && !request.url().endsWith('/favicon.ico')) {
        onProblem(`${request.method()} ${request.url()} ${typeof fault === 'number' ? 'answered' : 'failed:'} ${fault}`, Number(fault));
      }
    };
    this.note = note;
    context.on('request', request => note(request, {}));
    context.on('response', response => note(response.request(), { response }, response.status() >= 400 && response.status()));
    context.on('requestfinished', request => note(request, { ended: Date.now() }));
    context.on('requestfailed', request => {
      const reason = request.failure()?.errorText ?? '';
      const failed = !/abort|cancel/i.test(reason);
      note(request, { ended: Date.now(), failed }, failed && reason);
    });
  }

  /** @returns {Exchange[]} Those since the last action began. */
  get latest() {
    return [...this.exchanges.values()].filter(each => each.action === this.action);
  }

  /**
   * Waits for the requests that could still change the page, and returns those that are open at the deadline.
   * @type {(deadline: number, matters: (exchange: Exchange) => boolean) => Promise<Exchange[]>}
   */
  async quiet(deadline, matters) {
    for (const began = Date.now(); ; await pause(DRAWING_TIME / 5)) {
      const all = [...this.exchanges.values()];
      /** @type {(request: Request) => boolean} */
      const polls = request => this.latest.filter(each => each.ended && nameOf(each.request) === nameOf(request)).length >= (request.method() === 'GET' ? 3 : 10);
      const open = all.filter(each => Date.now() - (each.ended ?? Infinity) < DRAWING_TIME && !each.endless &&
        /^(document|xhr|fetch|script)$/.test(each.request.resourceType()) && matters(each) && !polls(each.request));
      if (Date.now() >= deadline || (!open.length && Date.now() - began >= DRAWING_TIME)) return open.filter(each => !each.ended);
    }
  }

  /** @param {string} wanted A method and a path. Every such request must have been accepted. */
  expectAccepted(wanted) {
    const [method, path] = wanted.split(/ +/);
    const sent = this.latest.filter(({ request }) => request.method() === method.toUpperCase() && samePath(path, new URL(request.url()).pathname));
    let accepted = false;
    for (const { response, failed, ended } of sent) {
      const status = response?.status() ?? 0;
      // A page may renew its login and send the same again.
      demand(!failed && (status || ended) && (status < 400 || status === 401), `${wanted} was not accepted: its status is ${status || 'not known'}.`);
      if (status) accepted = status !== 401;
    }
    demand(accepted, `Expected the action to send ${wanted}, and the site to accept it.`);
  }

  /** @param {Route & WantedMessage & {status?: number, body?: Phrase[], form?: Record<string, Wanted>, answer?: WantedMessage, times?: number}} wanted */
  async expectSent(wanted) {
    let [fitting, objection] = [0, /** @type {unknown} */ (null)];
    for (const exchange of this.latest.filter(each => isRoute(wanted, each.request, this.own))) {
      await compareExchange(exchange, wanted).then(() => fitting++, error => (objection = objection instanceof Unclear ? objection : error));
    }
    const judged = !objection || objection instanceof Unmet;
    if (wanted.times === undefined ? fitting > 0 : fitting === wanted.times && judged) return;
    throw objection ?? new Unmet(`Expected ${wanted.url} to be sent ${wanted.times ?? 'one or more'} times since the last action began, and it was sent ${fitting} times.`);
  }

  /** @param {Route & {status?: number, headers?: Record<string, string>, json?: unknown, body?: string, path?: string, contentType?: string, delay?: number, abort?: boolean, times?: number}} stub */
  async stub({ url, method, delay = 0, abort, times = Infinity, json, ...answer }) {
    await this.context.route(() => true, async (route, request) => {
      if (!isRoute({ url, method }, request, this.own) || times-- <= 0) return route.fallback();
      const answers = json !== undefined || Object.keys(answer).length > 0;
      this.note(request, { stubbed: answers || abort });
      await pause(delay);
      if (abort) return route.abort();
      if (!answers) return route.continue();
      const { contentType = 'text/plain; charset=utf-8', headers, ...rest } = { ...answer, ...(json !== undefined && { body: JSON.stringify(json), contentType: 'application/json' }) };
      return route.fulfill({ ...rest, headers: { 'content-type': contentType, 'cache-control': 'no-store', ...lowerNames(headers) } });
    });
  }
}

/** @type {(headers?: Record<string, string>) => Record<string, string>} */
export const lowerNames = (headers = {}) => Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

/** @type {(exchange: Exchange, wanted: Parameters<Traffic['expectSent']>[0]) => Promise<void>} */
async function compareExchange({ request, response, failed }, wanted) {
  const type = request.headers()['content-type'] ?? '';
  const body = () => {
    if (type && request.postData() === null) throw new Unclear(`The body of ${nameOf(request)} is not known.`);
    return request.postData() ?? '';
  };
  await compareMessage({ ...wanted, text: wanted.body }, request.headers(), body);
  if (wanted.form) {
    demand(/form-data|form-urlencoded/.test(type), `${nameOf(request)} is not a form.`);
    const form = await new globalThis.Response(body(), { headers: { 'content-type': type } }).formData();
    compareEach('the field', Object.fromEntries([...form.keys()].map(name => [name, form.getAll(name).join()])), wanted.form);
  }
  if (!wanted.status && !wanted.answer) return;
  if (!response) throw failed ? new Unmet(`${nameOf(request)} did not get through.`) : new Unclear(`${nameOf(request)} has not been answered.`);
  demand(!wanted.status || wanted.status === response.status(), `Expected ${nameOf(request)} to answer ${wanted.status}, and it answered ${response.status()}.`);
  await compareMessage(wanted.answer ?? {}, await response.allHeaders(), () => response.text());
}
