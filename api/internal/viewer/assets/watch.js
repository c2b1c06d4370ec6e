// Fetches the view that the address names, and keeps it up to date.

import { followLive } from './live.js';
import { find, rest } from './page.js';
import { forgetView, parse, present, reveal } from './present.js';
import { complain, forgetToken, hasToken, Refusal, request } from './server.js';
import { isAiming } from './steady.js';

const RETRY_MS = 2000;
const AIM_POLL_MS = 200;

/** Adds where the list's days begin and end in the reader's time zone. @param {URLSearchParams} query */
function addMoments(query) {
  for (const [day, moment, daysOn] of /** @type {const} */ ([['from', 'since', 0], ['to', 'until', 1]])) {
    const midnight = new Date(`${query.get(day)}T00:00`);
    midnight.setDate(midnight.getDate() + daysOn);
    if (query.has(day) && !isNaN(midnight.getTime())) query.set(moment, midnight.toISOString());
  }
}

/** @param {Refusal} refusal */
function showRefusal(refusal) {
  forgetView();
  if (refusal.status !== 401) {
    find('main').replaceChildren();
    complain(refusal);
    return;
  }
  complain(hasToken() && new Refusal(401, 'that is not this server’s token.'));
  forgetToken();
  present('token', /** @type {HTMLElement} */ (/** @type {HTMLTemplateElement} */ (find('#sign-in')).content.firstElementChild?.cloneNode(true)));
}

let watching = new AbortController();

/** Shows the view of the current address, for as long as it can change. The server holds a look back until there is an event after the last. */
export async function watch() {
  watching.abort();
  const { signal } = (watching = new AbortController());
  const [, path = 'runs', search] = location.hash.match(/^#\/(runs(?:\/[\w-]+)?|start|stuck|api)(?:\?(.*))?$/) ?? [];
  const query = new URLSearchParams(search);
  // A list's form shows its filter, so another filter is another view.
  const name = path === 'runs' ? `runs?${query}` : path;
  addMoments(query);
  for (let first = true, troubled = true; !signal.aborted; ) {
    try {
      const view = parse(await (await request(`viewer/${path}?${query}`, { signal })).text());
      if (troubled) complain();
      while (!first && isAiming()) await rest(AIM_POLL_MS);
      if (signal.aborted) return;
      present(name, view);
      followLive();
      if (first) reveal(query);
      first = troubled = false;
      if (!view.dataset.pause) return;
      query.set('after', view.dataset.after ?? '');
      await rest(Number(view.dataset.pause));
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Refusal && error.status < 500) return showRefusal(error);
      complain(error);
      troubled = true;
      query.delete('after');
      await rest(RETRY_MS);
    }
  }
}
