// Whether the page says, by its markup, that it is working on something.

import { areaOf, intersect, isShown, viewport } from '../observe/dom.js';
import { moverOf } from '../model/noise.js';
import { setAnswering } from './action.js';
import { collectMutations, liveRoots } from './watch.js';

const BUSY_MARKUP = '[aria-busy=true],progress:not([value]),[role=progressbar]:not([aria-valuenow])';
const MAX_ASKED = 20000;
const BUSY_STATE = /^(running|busy|loading|pending)$/i;

/** @type {WeakSet<Element>} Those that were there before the action. */
let oldSigns = new WeakSet();
/** @type {Set<Element>} Elements whose state attribute was set to a busy value during the action. */
const flagged = new Set();

/** @type {(el: Element) => boolean} */
const isFlagged = el => el.getAttributeNames().some(name => /^data-.*(state|status)$/.test(name) && BUSY_STATE.test(el.getAttribute(name) ?? ''));

/** @returns {Element[]} */
function signs() {
  const marked = liveRoots().flatMap(root => [...root.querySelectorAll(BUSY_MARKUP)]);
  const spinning = document.getAnimations().flatMap(({ effect, playState }) => {
    const endless = playState === 'running' && effect instanceof KeyframeEffect && effect.getComputedTiming().endTime === Infinity;
    // A caret blinks for ever too, but does not turn.
    return endless && effect.target && effect.getKeyframes().some(frame => frame.rotate || /rotate/.test(String(frame.transform))) ? effect.target : [];
  });
  return [...marked, ...spinning].filter(el => isShown(el) && areaOf(intersect(el.getBoundingClientRect(), viewport())) > 0);
}

/** @param {MutationRecord[]} records */
function noteFlags(records) {
  for (const { target, attributeName } of records) if (attributeName?.startsWith('data-') && isFlagged(/** @type {Element} */ (target))) flagged.add(/** @type {Element} */ (target));
  if (flagged.size) setAnswering(true);
}

const flagWatcher = new MutationObserver(noteFlags);

/** Begins to tell new signs from old. It costs a pass over the page, so it is for an action that has sent something over a socket. */
export function watchForBusy() {
  collectMutations();
  // A page usually shows that it is busy before it sends.
  oldSigns = new WeakSet(signs().filter(el => ![el, el.parentElement].some(each => each && moverOf(each) === 'action')));
  flagWatcher.observe(document, { subtree: true, attributes: true });
}

export function stopWatchingForBusy() {
  flagWatcher.disconnect();
  flagged.clear();
}

export const looksBusy = () => [...flagged].some(el => el.isConnected && isFlagged(el)) || signs().some(el => !oldSigns.has(el));

/** Whether anything says so now, whenever it began to. A row's status is that of its item, and not of the page. */
export const showsBusy = () => signs().length > 0 || liveRoots().some(root => root.querySelectorAll('*').values().take(MAX_ASKED).some(el => isFlagged(el) && isShown(el) && !el.closest('tr,li,[role=row]')));
