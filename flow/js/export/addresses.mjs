// How a flow's addresses are resolved, and compared with those of pages and requests.

import { contains, isIn, words } from './words.mjs';
/** @import { Phrase } from './words.mjs' */

const ID = /\d|^[A-Za-z_-]*[A-Z][A-Za-z_-]{15,}$/;
const LOCAL = /^(localhost|[\d.]+|\[.*\])(:\d+)?$/;

/** @type {(text: string) => string} */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @type {(base: string, written: string) => string} */
export function resolve(base, written) {
  if (!written.trim()) throw new Error('An address is empty.');
  const first = written.trim().split(/[/?#]/)[0];
  const relative = first === '' || first[0] === '.' || (first !== 'localhost' && !/[.:]/.test(first)) || first.endsWith('.html');
  if (relative && base) return new URL(written, base).href;
  if (!first || first[0] === '.') throw new Error(`${written} is relative to nothing.`);
  return new URL(/^[a-z]+:(?!\d)/i.test(first) ? written : `${LOCAL.test(first) ? 'http' : 'https'}://${written.trim()}`).href;
}

/** @type {(address: string) => string} Playwright has no list of public suffixes, so a site is a name's last two parts. */
function siteOf(address) {
  const { hostname } = new URL(address);
  return LOCAL.test(hostname) ? hostname : hostname.split('.').slice(-2).join('.');
}

/** @type {(own: string[], address: string) => boolean} Whether a request goes to one of the flow's sites, on any port. */
export const serves = (own, address) => !own.length || own.some(each => siteOf(each) === siteOf(address));

/** @type {(wanted: string, got: string) => boolean} */
export function samePath(wanted, got) {
  const [a, b] = [wanted, got].map(path => path.replace(/\/$/, '').split('/').map(decoded));
  return a.length === b.length && a.every((part, i) => part === b[i] || (part === '*' && b[i] !== '') || (part === ':id' && ID.test(b[i])));
}

/** @type {(wanted: string | Phrase, current: string) => boolean} */
function matches(wanted, current) {
  if (typeof wanted !== 'string') return isIn(wanted, current) || isIn(wanted, decoded(current.replaceAll('+', ' ')));
  if (!/^(\/|\w+:\/\/)/.test(wanted)) return matches(contains(wanted), current);
  const got = new URL(current);
  const asked = new URL(wanted, got.host ? got : 'http://nowhere.invalid');
  return asked.origin === got.origin && samePath(asked.pathname, got.pathname) && (!asked.hash || samePath(asked.hash, got.hash)) &&
    [...asked.searchParams.keys()].every(name => JSON.stringify(asked.searchParams.getAll(name)) === JSON.stringify(got.searchParams.getAll(name)));
}

/** @type {(wanted: string | Phrase, current: string, own: string[]) => boolean} It looks at the path alone, unless a host or a query is named. */
export function isAt(wanted, current, own) {
  const got = new URL(current);
  if (typeof wanted !== 'string' || !got.host || wanted.includes('://')) return matches(wanted, current);
  const first = wanted.split('/')[0].toLowerCase();
  if (first && (first === got.host || first === got.hostname || (first.includes('.') && got.hostname.endsWith(`.${first}`)))) {
    return wanted.length <= first.length + 1 || matches(wanted.slice(first.length), current);
  }
  if (own.length && !own.some(each => serves([each], current) && new URL(each).port === got.port)) return false;
  if (!first || /[?=#]/.test(wanted)) return matches(wanted, current);
  const route = got.hash.slice(1).split('?')[0];
  return isIn(words(wanted), decoded(got.pathname)) || (!route.includes('=') && isIn(words(wanted), decoded(route)));
}

/** @type {(route: {url: string | Phrase, method?: string}, request: import('@playwright/test').Request, own: string[]) => boolean} */
export function isRoute({ url, method }, request, own) {
  if (method && method.toUpperCase() !== request.method()) return false;
  if (typeof url !== 'string') return matches(url, request.url());
  if (url.startsWith('/') && !serves(own, request.url())) return false;
  const got = new URL(request.url());
  const stem = url.replace(/\/\*\*(?=\?|$)/, '/');
  if (stem !== url) got.pathname = got.pathname.split('/').slice(0, new URL(stem, got).pathname.split('/').length - 1).join('/');
  return matches(stem, got.href);
}

/** @type {(hosts: string[], address: string) => boolean} A name covers its subdomains, and a port or https:// narrows it. */
export function isOnHosts(hosts, address) {
  const { protocol, hostname, port } = new URL(address);
  return hosts.flatMap(each => each.split(',')).some(host => {
    const [, scheme, below, name, only] = /^(https?:\/\/)?(\*\.)?(\[.*\]|[^:/]+)(?::(\d+))?\/?$/.exec(host.trim().toLowerCase()) ?? [];
    return !!name && (scheme !== 'https://' || protocol === 'https:') && (!only || only === (port || (protocol === 'https:' ? '443' : '80'))) &&
      (hostname.endsWith(`.${name}`) || (!below && hostname === name));
  });
}
