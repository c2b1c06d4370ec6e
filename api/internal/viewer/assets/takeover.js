// Passes a person's mouse and keys on to the browser that they have taken over.

import { livePanel } from './live.js';
import { find } from './page.js';
import { complain, post } from './server.js';

const INPUTS_AT_ONCE = 20;

/** @typedef {{kind: string, x?: number, y?: number, dx?: number, dy?: number, count?: number, text?: string}} Input */

/** @type {Input[]} */
let waiting = [];
/** The run and the question that they are for. */
let destination = { path: '', id: '' };
/** @type {Promise<void> | null} */
let sending = null;

/** One request at a time keeps them in order. */
async function sendWaiting() {
  while (waiting.length) {
    try {
      await post(destination.path, { id: destination.id, inputs: waiting.splice(0, INPUTS_AT_ONCE) });
    } catch (error) {
      waiting = []; // The rest of a password must not go to the wrong field.
      complain(error);
    }
  }
  sending = null;
}

/** @param {Input} input */
function pass(input) {
  const id = /** @type {HTMLInputElement | null} */ (document.querySelector('#taken-over [name=id]'))?.value;
  if (!id) return;
  if (id !== destination.id) [waiting, destination] = [[], { path: `${livePanel()?.dataset.from}/work`, id }];
  const last = waiting.at(-1);
  if (last?.kind === 'text' && input.kind === 'text') last.text += input.text ?? '';
  else if (last?.kind === 'wheel' && input.kind === 'wheel') Object.assign(last, { dx: (last.dx ?? 0) + (input.dx ?? 0), dy: (last.dy ?? 0) + (input.dy ?? 0) });
  else if (last?.kind === 'move' && input.kind === 'move') Object.assign(last, input);
  else waiting.push(input);
  sending ??= sendWaiting();
}

/** Resolves once the browser has had all that the person did. */
export const allPassed = () => sending;

const picture = () => /** @type {HTMLImageElement} */ (find('#picture'));

/** @param {Event} event @param {string} selector */
const isOn = (event, selector) => event.target instanceof Element && event.target.matches(`.held ${selector}`);

/** The pointer's place in the picture's own pixels. @param {MouseEvent} event */
function placeOf(event) {
  const box = picture().getBoundingClientRect();
  const scale = picture().naturalWidth / box.width;
  return { x: (event.clientX - box.x) * scale, y: (event.clientY - box.y) * scale };
}

let isDown = false;

addEventListener('pointerdown', event => {
  if (!isOn(event, '#picture') || event.button !== 0 || !event.isPrimary) return;
  picture().setPointerCapture(event.pointerId);
  isDown = true;
  pass({ kind: 'down', ...placeOf(event) });
});

addEventListener('pointermove', event => {
  if (isOn(event, '#picture') && event.isPrimary) pass({ kind: 'move', ...placeOf(event), count: Number(isDown) });
});

for (const type of /** @type {const} */ (['pointerup', 'pointercancel'])) {
  addEventListener(type, event => {
    if (isDown && isOn(event, '#picture')) pass({ kind: 'up', ...placeOf(event) });
    isDown = false;
  });
}

// The keys go through a field, since only that brings up a phone's keyboard and takes pasted or composed text.
addEventListener('mousedown', event => {
  if (!isOn(event, '#picture') && !isOn(event, '[data-key]')) return;
  event.preventDefault();
  find('#keys').focus({ preventScroll: true });
});

addEventListener('wheel', event => {
  if (!isOn(event, '#picture') || event.ctrlKey) return;
  event.preventDefault();
  pass({ kind: 'wheel', ...placeOf(event), dx: event.deltaX, dy: event.deltaY });
}, { passive: false });

addEventListener('click', event => {
  if (!isOn(event, 'button')) return;
  const { key, scroll, answer } = /** @type {HTMLElement} */ (event.target).dataset;
  if (key) pass({ kind: 'key', text: key });
  if (scroll) pass({ kind: 'wheel', x: picture().naturalWidth / 2, y: picture().naturalHeight / 2, dy: Number(scroll) });
  if (answer) pass({ kind: answer });
});

addEventListener('keydown', event => {
  if (!isOn(event, '#keys') || event.isComposing) return;
  // Escape leaves the field, which Tab cannot. The page gets it only from its button.
  if (event.key === 'Escape') find('#live summary').focus({ preventScroll: true });
  const selectsAll = (event.ctrlKey || event.metaKey) && event.key === 'a';
  if (!selectsAll && !/^(Enter|Tab|Backspace|Delete|Home|End|Page(Up|Down)|Arrow\w+)$/.test(event.key)) return;
  event.preventDefault();
  pass({ kind: 'key', text: selectsAll ? 'ControlOrMeta+a' : (event.shiftKey ? 'Shift+' : '') + event.key });
});

for (const type of ['input', 'compositionend']) {
  addEventListener(type, event => {
    if (!isOn(event, '#keys') || /** @type {InputEvent} */ (event).isComposing) return;
    const field = /** @type {HTMLInputElement} */ (event.target);
    if (field.value) pass({ kind: 'text', text: field.value });
    field.value = '';
  });
}
