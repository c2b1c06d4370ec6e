// Talks to the server, and says when that fails.

import { find } from './page.js';

const TOKEN = 'webagent-token';

export class Refusal extends Error {
  /** @param {number} status @param {string} message @param {{location?: string, message: string}[]} [faults] */
  constructor(status, message, faults = []) {
    super(message);
    this.status = status;
    this.faults = faults;
  }
}

export const hasToken = () => localStorage.getItem(TOKEN) !== null;

export const forgetToken = () => localStorage.removeItem(TOKEN);

/** A header holds bytes, and the server compares them as UTF-8. @param {string} token */
export const keepToken = token => localStorage.setItem(TOKEN, String.fromCharCode(...new TextEncoder().encode(token)));

/** @param {string} path @param {RequestInit} [options] @returns {Promise<Response>} */
export async function request(path, options) {
  const token = localStorage.getItem(TOKEN);
  const headers = { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }), ...options?.headers };
  const response = await fetch(path, { ...options, headers });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(response.status, problem.detail ?? `the server answered ${response.status}`, problem.errors);
}

/** @param {string} path @param {object} body @param {Record<string, string>} [headers] @returns {Promise<Response>} */
export const post = (path, body, headers) => request(path, { method: 'POST', body: JSON.stringify(body), headers });

/** @param {string} text @returns {string} */
export const sentence = text => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? '' : '.');

/** @param {unknown} error @returns {string} */
export const explain = error => sentence(error instanceof Refusal ? error.message : 'the server cannot be reached');

/** Without an error, it takes the last complaint back. @param {unknown} [error] */
export function complain(error) {
  find('#problem').textContent = error ? explain(error) : '';
}
