// Puts a view on the page, or brings the one that is there up to date.

import { find } from './page.js';
import { hasToken } from './server.js';
import { steadily } from './steady.js';

/** The server's views are the only markup that the page accepts. @type {{createHTML(html: string): string} | undefined} */
const policy = /** @type {any} */ (window).trustedTypes?.createPolicy('view', { createHTML: (/** @type {string} */ html) => html });

/** The markup that each part arrived with, since the reader may have opened or filled in something since. @type {WeakMap<Element, string>} */
const arrived = new WeakMap();
/** The path of the view that is shown. */
let shown = '';

/** @param {string} html @returns {HTMLElement} */
export function parse(html) {
  const template = document.createElement('template');
  template.innerHTML = policy?.createHTML(html) ?? html;
  const view = /** @type {HTMLElement} */ (template.content.firstElementChild);
  for (const time of view.querySelectorAll('time')) time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: 'short', timeStyle: 'medium' });
  for (const part of view.querySelectorAll('[data-part]')) arrived.set(part, part.innerHTML);
  return view;
}

/** Replaces a part, and keeps the reader's place in it. @param {Element} old @param {Element} fresh */
function replacePart(old, fresh) {
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const scrolled = [...old.querySelectorAll('[id]')].filter(each => each.scrollTop).map(each => ({ id: each.id, top: each.scrollTop }));
  for (const details of old.querySelectorAll('details[data-toggled]')) {
    const same = fresh.querySelector('details');
    same?.toggleAttribute('open', details.hasAttribute('open'));
    same?.toggleAttribute('data-toggled', true);
  }
  arrived.set(old, fresh.innerHTML);
  old.replaceChildren(...fresh.childNodes);
  for (const { id, top } of scrolled) document.getElementById(id)?.scrollTo({ top });
  if (focused) (document.getElementById(focused.id) ?? find('h1')).focus({ preventScroll: true });
}

/** @param {string} path @param {HTMLElement} view */
export const present = (path, view) => steadily(() => update(path, view));

/** Makes the next view replace this one whole. */
export function forgetView() {
  shown = '';
}

/** @param {string} path @param {HTMLElement} view */
function update(path, view) {
  const before = document.querySelector('[aria-current=step]')?.id;
  document.title = `${view.dataset.title} – webagent`;
  find('#sign-out').hidden = !hasToken();
  if (path !== shown) {
    shown = path;
    find('main').replaceChildren(view);
    scrollTo(0, 0);
    /** @type {HTMLElement} */ (view.querySelector('[data-focus]') ?? view.querySelector('h1')).focus({ preventScroll: true });
  } else {
    for (const fresh of view.querySelectorAll('[data-part]')) {
      const old = find(`#${fresh.id}`);
      if (arrived.get(old) !== arrived.get(fresh)) replacePart(old, fresh);
    }
  }
  const entry = find('[aria-current=step]');
  if (entry && entry.id !== before) find('#entries').scrollTo({ top: entry.offsetTop - find('#entries').clientHeight / 2 });
}

/** Brings into sight what the address points at. @param {URLSearchParams} query */
export function reveal(query) {
  const schema = document.getElementById(`at-${query.get('at')}`);
  schema?.toggleAttribute('open', true);
  schema?.querySelector('summary')?.focus({ preventScroll: true });
  schema?.scrollIntoView();
  if (query.has('step') && find('#step').getBoundingClientRect().top > innerHeight * 0.7) find('#step').scrollIntoView();
}

addEventListener('click', event => /** @type {Element} */ (event.target).closest('summary')?.parentElement?.toggleAttribute('data-toggled', true));
