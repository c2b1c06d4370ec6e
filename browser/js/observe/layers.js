// What a dialog or an overlay covers.

import { areaOf, closest, focusedElement, intersect, isShown, parentOf, shadowOf, viewport, within } from './dom.js';
import { latestScan } from '../model/lastscan.js';

/** @returns {Element | undefined} A layer that keeps the pointer from the whole page. */
export function findBlocker() {
  const screen = viewport();
  const layers = latestScan().fixed.filter(el => el.isConnected && isShown(el));
  const modals = layers.filter(el => el.matches(':modal'));
  if (modals.length) return modals.findLast(el => within(focusedElement(), el)) ?? modals.at(-1);
  const sheets = layers.filter(el => areaOf(intersect(el.getBoundingClientRect(), screen)) > areaOf(screen) * 0.9);
  if (!sheets.length) return undefined;
  return stackAt(2, innerHeight / 2).concat(stackAt(innerWidth / 2, innerHeight / 2)).find(el => sheets.includes(el));
}

/** @type {(x: number, y: number, root?: Document | ShadowRoot) => Element[]} Everything under a point, topmost first. */
function stackAt(x, y, root = document) {
  return root.elementsFromPoint(x, y).filter(el => el.getRootNode() === root).flatMap(el => {
    const shadow = shadowOf(el);
    return shadow ? [...stackAt(x, y, shadow), el] : el;
  });
}

/** @type {(el: Element, blocker: Element) => boolean} */
export function isBehind(el, blocker) {
  if (within(el, blocker)) return false;
  if (blocker.matches(':modal')) return true;
  // Content that is scrolled out of a dialog shares the dialog's place in front.
  let layer = closest(el, each => latestScan().fixed.includes(each)) ?? el;
  // A menu may share one layer with its backdrop, and then the middle of that says nothing about it.
  if (within(blocker, layer) && !within(blocker, el)) {
    layer = closest(el, each => within(blocker, parentOf(each) ?? each)) ?? el;
    if (areaOf(layer.getBoundingClientRect()) === 0) layer = el;
  }
  const box = intersect(layer.getBoundingClientRect(), viewport());
  if (areaOf(box) === 0) return true;
  const top = stackAt((box.left + box.right) / 2, (box.top + box.bottom) / 2).find(each => each === blocker || (each !== layer || !within(blocker, layer)) && within(each, layer) && !within(each, blocker));
  return top === undefined || top === blocker;
}
