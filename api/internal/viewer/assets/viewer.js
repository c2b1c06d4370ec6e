// Starts the viewer, and handles its links, downloads and keys.

import './forms.js';
import { find } from './page.js';
import { complain, forgetToken, request } from './server.js';
import { watch } from './watch.js';

/** @param {string} path @param {string} name */
async function download(path, name) {
  const href = URL.createObjectURL(await (await request(path)).blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

addEventListener('click', event => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.closest('a')?.getAttribute('href') === location.hash) watch();
  if (target.dataset.file) download(target.dataset.file, target.textContent).catch(complain);
  if (target.id === 'sign-out') {
    forgetToken();
    watch();
  }
});

addEventListener('keydown', event => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || /** @type {Element} */ (event.target).matches('input:not([type=checkbox]), textarea, select, .graph')) return;
  find(`[aria-keyshortcuts="${CSS.escape(event.key)}"][href]`)?.click();
});

addEventListener('hashchange', watch);
watch();
