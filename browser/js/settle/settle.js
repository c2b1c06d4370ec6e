// Waits for what an action started, and for nothing that was going on before it.

import { EVERYWHERE } from '../observe/bands.js';
import { closest } from '../observe/dom.js';
import { LineWriter } from '../observe/lines.js';
import { latestScan } from '../model/lastscan.js';
import { hasMoved, isNoisy, moverOf } from '../model/noise.js';
import { plainText } from '../observe/read.js';
import { unmarked } from '../observe/text.js';
import { actionBeganAt, setAnswering } from './action.js';
import { looksBusy, stopWatchingForBusy, watchForBusy } from './busy.js';
import { atMost, nextPaint, nextTask, painted } from './timing.js';
import { actionMutationCount, liveRoots, recentMessages } from './watch.js';

const ANIMATION_LIMIT = 1000;
const ANSWER_LIMIT = 2000;
const BUSY_POLL = 50;
/** Animating these changes neither what is where nor what can be read. */
const COSMETIC = /^(offset|easing|composite|computedOffset|filter|fill|stroke)$|color|shadow|outline|^background|^border/i;

/** How many of the action's timers and requests the hook is waiting for. */
let unfinished = 0;
let onFinished = () => {};
let downloadRequested = false;
/** A socket does not say when its answer is whole, so then the page's own signs count. */
let awaitsSocket = false;
let unanswered = false;
let mutationsBefore = 0;

export function resetUnfinishedWork() {
  unfinished = 0;
  awaitsSocket = unanswered = false;
  mutationsBefore = actionMutationCount();
  stopWatchingForBusy();
}

export function sentOverSocket() {
  if (!awaitsSocket) watchForBusy();
  awaitsSocket = unanswered = true;
}

export function heardOverSocket() {
  unanswered = false;
}

/** Whether all that the action has done is to send something over a socket. */
const onlyAsked = () => unanswered && actionMutationCount() === mutationsBefore;

export function workBegan() {
  unfinished++;
}

export function workEnded() {
  if (--unfinished <= 0) onFinished();
}

/** @param {boolean} requested */
export function setDownloadRequested(requested) {
  downloadRequested = requested;
}

/** @returns {Animation[]} */
function freshAnimations() {
  return liveRoots().flatMap(root => root.getAnimations()).filter(animation => {
    const { effect } = animation;
    if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target) return false;
    if (Number(animation.startTime ?? Infinity) < actionBeganAt() - 20 || Number(effect.getComputedTiming().endTime) > ANIMATION_LIMIT) return false;
    if (closest(effect.target, el => moverOf(el) === 'page' || isNoisy(el) || /ripple|wave/i.test(el.getAttribute('class') ?? ''))) return false;
    return effect.getKeyframes().some(keyframe => Object.keys(keyframe).some(property => !COSMETIC.test(property)));
  });
}

/**
 * @param {number} limit In milliseconds.
 * @param {boolean} paint Whether to let the frame be painted, which is when scroll and visibility callbacks run.
 * @returns {Promise<{waited: boolean, unfinished?: boolean, download?: boolean, unread?: number}>} `unread` counts the elements of a document that has yet to be scanned.
 */
export async function settle(limit, paint) {
  const began = performance.now();
  const left = () => limit - (performance.now() - began);
  let waited = false;
  if (!paint && !unfinished && !hasMoved()) return { waited };
  for (let idleRounds = 0, animationRounds = 0; left() > 0; ) {
    if (unfinished > 0) {
      waited = true;
      await atMost(left(), finish => (onFinished = finish));
    }
    if (paint && !idleRounds) await (waited ? nextPaint() : painted());
    const seen = actionMutationCount();
    await nextTask();
    if (unfinished > 0) continue;
    if (onlyAsked() && performance.now() - actionBeganAt() < ANSWER_LIMIT) {
      await atMost(Math.min(left(), BUSY_POLL), () => {});
      continue;
    }
    if (awaitsSocket && looksBusy()) {
      waited = true;
      setAnswering(true);
      await atMost(Math.min(left(), BUSY_POLL), () => {});
      continue;
    }
    const animations = animationRounds++ < 3 ? freshAnimations() : [];
    if (animations.length) {
      waited = true;
      await atMost(Math.min(left(), ANIMATION_LIMIT), finish => void Promise.allSettled(animations.map(each => each.finished)).then(finish));
    } else if (seen === actionMutationCount() || ++idleRounds > 5) break;
  }
  const unread = latestScan().root ? 0 : document.all.length;
  return { waited, unfinished: unfinished > 0 || onlyAsked() || (awaitsSocket && looksBusy()), download: downloadRequested, unread };
}

/** @type {(limit: number) => Promise<void>} Resolves when anything in the frame changes. */
export const nextChange = limit => atMost(limit, finish => {
  const watcher = new MutationObserver(finish);
  watcher.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  setTimeout(() => watcher.disconnect(), limit);
});

/** @type {(text: string) => boolean} Whether the text is shown, or was since the last snapshot. */
export function shows(text) {
  const wanted = unmarked(text).toLowerCase();
  /** @type {(shown: string) => boolean} */
  const holds = shown => unmarked(shown).toLowerCase().includes(wanted);
  return recentMessages().some(holds) || holds(new LineWriter(EVERYWHERE).write().map(line => plainText(line)).join(' '));
}
