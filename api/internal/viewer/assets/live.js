// Shows a run's browser as it is, for as long as the panel is open and somebody is looking.

import { find, rest } from './page.js';
import { explain, request } from './server.js';
import { steadily } from './steady.js';

const WATCHING_MS = 700;
const WORKING_MS = 200;
const RETRY_MS = 1500;

/** @typedef {{image?: string, url: string, dialog?: string, message?: string}} Sight */

/** @type {WeakSet<Element>} */
const followed = new WeakSet();

/** @returns {HTMLDetailsElement | null} */
export const livePanel = () => document.querySelector('#live');

/** @param {Sight} sight */
function show(sight) {
  find('#live-address').textContent = sight.url;
  if (sight.image) Object.assign(find('#picture'), { src: `data:image/jpeg;base64,${sight.image}`, hidden: false });
  // Hiding it first holds the buttons of a dialog that follows another.
  steadily(() => (find('#live-dialog').hidden = true));
  if (!sight.dialog) return;
  steadily(() => {
    find('#live-dialog').hidden = false;
    find('#live-dialog p').textContent = `The page shows a dialog: ${sight.message ?? ''}`;
  });
}

/** @param {HTMLDetailsElement} panel */
async function follow(panel) {
  followed.add(panel);
  for (let seen = ''; panel.isConnected && panel.open; ) {
    let pause = panel.classList.contains('held') ? WORKING_MS : WATCHING_MS;
    try {
      const { sight, edition } = await (await request(`${panel.dataset.from}/picture?seen=${seen}`)).json();
      if (sight && panel.isConnected) show(sight);
      seen = edition;
    } catch (error) {
      if (panel.isConnected) find('#live-address').textContent = explain(error);
      [seen, pause] = ['', RETRY_MS];
    }
    await rest(pause);
  }
  followed.delete(panel);
}

/** Suits the panel to the view. A take-over opens it. */
export function followLive() {
  const panel = livePanel();
  if (!panel) return;
  const held = Boolean(find('#taken-over'));
  if (held && !panel.classList.contains('held')) panel.open = true;
  panel.classList.toggle('held', held);
  if (panel.open && !followed.has(panel)) follow(panel);
}

addEventListener('toggle', followLive, true);
