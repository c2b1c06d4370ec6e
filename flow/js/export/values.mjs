// Variables, and the comparison of data: cookies, attributes, headers and JSON.

import { randomInt, randomUUID } from 'node:crypto';
import { isIn } from './words.mjs';
/** @import { Phrase } from './words.mjs' */

/** @typedef {{is?: string, not?: string, contains?: string, pattern?: Phrase, min?: string, max?: string, absent?: boolean, count?: Wanted}} Wanted */
/** @typedef {{text?: Phrase[], json?: unknown, at?: Record<string, Wanted>, count?: Wanted, headers?: Record<string, Wanted>}} WantedMessage */

/** There is no answer, so a condition may not take it for a no. */
export class Unclear extends Error {}

/** Something does not hold, or not yet. */
export class Unmet extends Error {}

/** @type {(holds: unknown, message: string) => asserts holds} */
export function demand(holds, message) {
  if (!holds) throw new Unmet(message);
}

/** @returns {Record<string, string>} Reading one that no step has set is an error, and never the text "undefined". */
export function newVariables() {
  const uniques = { unique: `u${randomUUID().replaceAll('-', '').slice(0, 9)}`, 'unique.number': String(randomInt(1e8, 1e9)), 'unique.uuid': randomUUID() };
  return new Proxy(Object.create(null), {
    get(all, /** @type {keyof typeof uniques} */ name) {
      if (name in all || Object.hasOwn(uniques, name)) return all[name] ?? uniques[name];
      throw new Unclear(`The variable ${String(name)} has not been set.`);
    },
  });
}

/** @type {(name: string, fallback?: string) => string} */
export function env(name, fallback) {
  const value = process.env[name] || (fallback ?? process.env[name]);
  if (value === undefined) throw new Unclear(`The environment variable ${name} is not set.`);
  return value;
}

/** @type {(value: unknown) => unknown} */
function precise(value) {
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) throw new Unclear(`JavaScript cannot keep every digit of ${value}.`);
  return value;
}

/** @type {(text: string) => unknown} What a variable with no quotes is in JSON. */
export const unquoted = text => (/^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)$/.test(text) ? precise(JSON.parse(text)) : text);

/** @type {(value: unknown) => string} */
export const asText = value => (typeof value === 'string' ? value : JSON.stringify(precise(value)));

/** @type {(text: string) => number} NaN fails every comparison. */
const numberIn = text => Number(/^(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:px|%|s|deg)?$/.exec(text.trim())?.[1]);

/** @type {(what: string, value: string | number | null | undefined, wanted: Wanted) => void} */
export function compare(what, value, wanted) {
  const { is, not, contains = '', pattern, min, max, absent } = wanted;
  if (value === null || value === undefined) return demand(absent, `Expected ${what}, and there is none.`);
  if (wanted.contains === '') throw new Unclear('An empty text would match anything.');
  const text = String(value);
  /** @type {(other: string | undefined) => boolean} */
  const equals = other => other !== undefined && (typeof value === 'number' ? numberIn(other) === value : other === value);
  demand(!absent && (is === undefined || equals(is)) && !equals(not) && text.includes(contains) && (!pattern || isIn(pattern, text)) &&
    (min === undefined || numberIn(text) >= numberIn(min)) && (max === undefined || numberIn(text) <= numberIn(max)),
  `Expected ${what} to fit ${JSON.stringify(wanted)}, and it is ${JSON.stringify(value)}.`);
}

/** @type {(what: string, values: Record<string, string>, wanted: Record<string, Wanted>, keyFor?: (name: string) => string) => void} */
export function compareEach(what, values, wanted, keyFor = String) {
  for (const [name, each] of Object.entries(wanted)) compare(`${what} "${name}"`, Object.hasOwn(values, keyFor(name)) ? values[keyFor(name)] : null, each);
}

/** @type {(body: string, pointer: string) => unknown} */
export function valueAt(body, pointer) {
  let value;
  try {
    value = JSON.parse(body.replace(/^\ufeff/, ''));
  } catch {
    throw new Unmet('The body is not JSON.');
  }
  for (const part of pointer.split('/').slice(1).map(each => each.replaceAll('~1', '/').replaceAll('~0', '~'))) {
    value = value && typeof value === 'object' && Object.keys(value).includes(part) ? value[part] : undefined;
  }
  return value;
}

/** @type {(wanted: any, got: any) => boolean} An object may have more fields, but a list must have the same length. */
function fits(wanted, got) {
  if (!wanted || typeof wanted !== 'object') return wanted === got;
  if (!got || typeof got !== 'object' || Array.isArray(wanted) !== Array.isArray(got) || (Array.isArray(wanted) && wanted.length !== got.length)) return false;
  return Object.keys(wanted).every(name => Object.hasOwn(got, name) && fits(wanted[name], got[name]));
}

/** @type {(wanted: WantedMessage, headers: Record<string, string>, read: () => Promise<string> | string) => Promise<void>} */
export async function compareMessage({ text = [], json, at = {}, count, headers: wantedHeaders = {} }, headers, read) {
  compareEach('the header', headers, wantedHeaders, name => name.toLowerCase());
  for (const each of text) demand(isIn(each, await read()), `Expected "${each.text}" in the body.`);
  if (json !== undefined) demand(fits(json, valueAt(await read(), '')), `Expected the body to hold ${JSON.stringify(json)}.`);
  for (const [pointer, wanted] of /** @type {[string, Wanted][]} */ ([...Object.entries(at), ...(count ? [['', { count }]] : [])])) {
    const value = valueAt(await read(), pointer);
    compare(`the value at "${pointer}"`, value === undefined ? null : typeof precise(value) === 'number' ? Number(value) : asText(value), wanted);
    if (wanted.count && value !== undefined) compare(`a list's length at "${pointer}"`, Array.isArray(value) ? value.length : NaN, { min: '0', ...wanted.count });
  }
}
