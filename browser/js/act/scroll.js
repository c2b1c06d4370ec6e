// Chooses what to scroll, and where a wheel reaches it.

import { areaOf, elementAt, intersect, viewport } from '../observe/dom.js';
import { holdsFrame } from '../observe/frames.js';
import { pageScroller, roomIn, scrollerOf, scrollsAlong } from '../observe/panes.js';
import { resolve } from '../observe/refs.js';
import { nextPaint } from '../settle/timing.js';
/** @import { Direction } from '../observe/panes.js' */
/** @import { Point } from './aim.js' */

/** @type {{pane: Element, top: number, left: number, dx: number, dy: number} | null} */
let scrolling = null;

/**
 * Samples the screen for what a wheel would move, and chooses what takes up most of it.
 * @param {string} ref The pane, or anything inside it; '' for no preference.
 * @param {Direction} direction
 * @returns {{point: Point, distance: number, area: number, room: number} | null}
 */
export function chooseScroller(ref, direction) {
  const el = ref ? resolve(ref) : null;
  const wanted = el && (scrollerOf(el, direction) ?? el);
  if (wanted && wanted !== pageScroller()) wanted.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const box = wanted && wanted !== pageScroller() ? intersect(wanted.getBoundingClientRect(), viewport()) : viewport();
  /** @type {Map<Element, Point[]>} */
  const samples = new Map();
  const steps = [0.5, 0.3, 0.7, 0.1, 0.9, 0.01];
  for (const point of steps.flatMap(y => steps.map(x => ({ x: box.left + (box.right - box.left) * x, y: box.top + (box.bottom - box.top) * y })))) {
    const hit = elementAt(point.x, point.y);
    const pane = hit && !holdsFrame(hit) ? scrollerOf(hit, direction) : null;
    if (pane) samples.set(pane, [...(samples.get(pane) ?? []), point]);
  }
  /** @type {(pane: Element) => number} One that has reached its end gives way only to another of some size. */
  const weight = pane => (samples.get(pane)?.length ?? 0) * (roomIn(pane, direction) >= 1 ? 1 : 0.3);
  const pane = wanted ?? [...samples.keys()].sort((a, b) => weight(b) - weight(a))[0];
  scrolling = pane ? { pane, top: pane.scrollTop, left: pane.scrollLeft, ...direction } : null;
  if (!pane) return null;
  const side = direction.dy ? Math.min(pane.clientHeight, innerHeight) : Math.min(pane.clientWidth, innerWidth);
  return {
    point: samples.get(pane)?.[0] ?? { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 },
    distance: Math.round(side * 0.9),
    area: (weight(pane) / steps.length ** 2) * areaOf(box),
    room: scrollsAlong(pane, direction) ? roomIn(pane, direction) : -1,
  };
}

/** @returns {Element | undefined} The pane that takes up most of the screen. */
export function mainPane() {
  chooseScroller('', { dx: 0, dy: 1 });
  return scrolling?.pane;
}

/**
 * Waits for the wheel to take effect, and scrolls directly if the page swallowed it.
 * @type {(distance: number) => Promise<{moved: boolean, room: number}>}
 */
export async function finishScroll(distance) {
  if (!scrolling) return { moved: false, room: 0 };
  const { pane, top, left, dx, dy } = scrolling;
  const moved = () => pane.scrollTop !== top || pane.scrollLeft !== left;
  for (let paints = 0; paints < 12 && !moved(); paints++) await nextPaint();
  if (!moved()) pane.scrollBy({ left: dx * distance, top: dy * distance, behavior: 'instant' });
  for (let last = NaN, paints = 0; paints < 60 && last !== pane.scrollTop + pane.scrollLeft; paints++) {
    last = pane.scrollTop + pane.scrollLeft;
    await nextPaint();
  }
  return { moved: moved(), room: roomIn(pane, scrolling) };
}
