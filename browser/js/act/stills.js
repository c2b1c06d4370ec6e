// Holds the page still for a picture that is to be compared, and says where things are in it.

import { focusedElement } from '../observe/dom.js';
import { resolve } from '../observe/refs.js';
import { surfaceOf } from '../observe/visibility.js';
import { atMost, nextPaint } from '../settle/timing.js';
import { liveRoots } from '../settle/watch.js';
import { frameOrigin, holderOf } from './aim.js';

/** @typedef {{Left: number, Top: number, Right: number, Bottom: number}} Box */

const LOADING_LIMIT = 3000;

/** @type {(() => void)[]} */
let undo = [];

/** An animation that would end is taken to its end, and an endless one to how its element looks without it. */
export async function stillMotion() {
  const loading = [document.fonts.ready, ...[...document.images].filter(image => !image.complete && image.loading !== 'lazy').map(image => image.decode())];
  await atMost(LOADING_LIMIT, finish => void Promise.allSettled(loading).then(finish));
  for (const root of new Set([document, ...liveRoots()])) {
    for (const animation of root instanceof Document || root instanceof ShadowRoot ? root.getAnimations() : []) {
      if (animation.playState !== 'running' || !animation.playbackRate || !(animation.timeline instanceof DocumentTimeline)) continue;
      if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
      else {
        animation.cancel();
        undo.push(() => animation.play());
      }
    }
  }
  // Unlike a style, this leaves the document as it is.
  const noCaret = focusedElement()?.animate({ caretColor: 'transparent' }, { fill: 'forwards' });
  undo.push(() => noCaret?.cancel());
  await nextPaint();
}

export function resumeMotion() {
  for (const each of undo) each();
  undo = [];
}

/** @type {(box: {left: number, top: number, right: number, bottom: number}) => Box} */
export const wireBox = ({ left, top, right, bottom }) => ({ Left: left, Top: top, Right: right, Bottom: bottom });

/** @type {(ref: string) => Box} */
export const boxOfRef = ref => wireBox(surfaceOf(resolve(ref)).getBoundingClientRect());

export function pageBoxes() {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return {
    window: wireBox(new DOMRect(Math.round(scrollX), Math.round(scrollY), innerWidth, innerHeight)),
    page: wireBox(new DOMRect(0, 0, Math.max(scrollWidth, innerWidth), Math.max(scrollHeight, innerHeight))),
  };
}

/** @type {(id: string, boxes: Box[]) => Box[]} Carries boxes from a child frame into this one, less what lies outside that frame. */
export function boxesFromFrame(id, boxes) {
  const el = holderOf(id);
  const [{ left, top, scaleX, scaleY }, frame] = [frameOrigin(el), el.getBoundingClientRect()];
  /** @type {(x: number) => number} */
  const across = x => Math.min(Math.max(left + x * scaleX, frame.left), frame.right);
  /** @type {(y: number) => number} */
  const down = y => Math.min(Math.max(top + y * scaleY, frame.top), frame.bottom);
  return boxes.map(box => ({ Left: across(box.Left), Top: down(box.Top), Right: across(box.Right), Bottom: down(box.Bottom) }));
}
