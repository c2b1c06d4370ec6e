// Moves the time that a page's scripts read. Timers and performance.now() measure spans, and are left alone unless the clock is advanced.

import { takeOverTimers } from './timers.js';

const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
const SETTER = Symbol.for('webagent.clock');

/**
 * @typedef {object} Setting
 * @property {number} shift Milliseconds to add to the real time.
 * @property {number | null} frozenAt The time, if it stands still.
 * @property {number | null} advanced How far it has been moved on in all, or null if it never will be.
 */

/** @param {Setting} setting */
export function setClock(setting) {
  // This runs again for each new setting, and when a frame's first document hands its window on to the next.
  if (!(SETTER in Date)) defineProperty(Date, SETTER, { value: install(setting) });
  Reflect.get(Date, SETTER)(setting);
}

/** @type {(current: Setting) => (next: Setting) => void} */
function install(current) {
  const realNow = Date.now;
  /** How far the time is behind the setting, while the timers on the way there are run. */
  let behind = 0;
  /** @type {ReturnType<typeof takeOverTimers> | undefined} */
  let advance;
  const now = () => (current.frozenAt ?? realNow() + current.shift) - behind;
  shiftDate(now);
  shiftFormats(now);
  shiftTemporal(now);
  shiftCookies(() => now() - realNow());
  return next => {
    const span = (next.advanced ?? 0) - (current.advanced ?? next.advanced ?? 0);
    current = next;
    if (next.advanced !== null) advance ??= takeOverTimers();
    if (span > 0) advance?.(span, left => (behind = Math.round(left)));
  };
}

/** @param {() => number} now */
function shiftDate(now) {
  const RealDate = Date;
  RealDate.now = now;
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, given, subclass) => construct(target, given.length ? given : [now()], subclass),
  });
}

/** @param {() => number} now A format that is given no date takes the present, without asking Date. */
function shiftFormats(now) {
  const { prototype } = Intl.DateTimeFormat;
  const { formatToParts } = prototype;
  const boundFormat = /** @type {() => (date: Date | number) => string} */ (getOwnPropertyDescriptor(prototype, 'format')?.get);
  prototype.formatToParts = function (date = now()) { return apply(formatToParts, this, [date]); };
  defineProperty(prototype, 'format', {
    get() {
      const format = apply(boundFormat, this, []);
      return (date = now()) => format(date);
    },
  });
}

/** @param {() => number} now */
function shiftTemporal(now) {
  if (typeof Temporal === 'undefined') return;
  const { Now, Instant } = Temporal;
  const instant = () => Instant.fromEpochMilliseconds(now());
  /** @type {typeof Now.zonedDateTimeISO} */
  const zoned = (zone = Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  Now.instant = instant;
  Now.zonedDateTimeISO = zoned;
  Now.plainDateTimeISO = zone => zoned(zone).toPlainDateTime();
  Now.plainDateISO = zone => zoned(zone).toPlainDate();
  Now.plainTimeISO = zone => zoned(zone).toPlainTime();
}

/** @param {() => number} shift The browser expires cookies by the real time, so a page in the past would lose each one that it sets. */
function shiftCookies(shift) {
  const write = /** @type {(text: string) => void} */ (getOwnPropertyDescriptor(Document.prototype, 'cookie')?.set);
  /** @type {(whole: string, key: string, date: string) => string} */
  const inRealTime = (whole, key, date) => Number.isNaN(Date.parse(date)) ? whole : key + new Date(Date.parse(date) - shift()).toUTCString();
  defineProperty(Document.prototype, 'cookie', {
    set(text) { apply(write, this, [String(text).replace(/(;\s*expires\s*=)([^;]*)/i, inRealTime)]); },
  });
}
