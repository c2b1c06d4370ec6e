// Draws over the page for a screenshot, and takes the drawing away again.

import { areaOf, elementAt, intersect, viewport } from '../observe/dom.js';
import { nodeOf } from '../observe/refs.js';
import { surfaceOf } from '../observe/visibility.js';
import { collectMutations, mutations } from '../settle/watch.js';
import { reaches } from './aim.js';

/** @type {HTMLElement | null} */
let marksLayer = null;

/** @type {(draw: (layer: ShadowRoot) => void) => HTMLElement} */
export function showLayer(draw) {
  const host = document.createElement('div');
  host.popover = 'manual'; // The top layer lies above even a modal dialog.
  host.style.cssText = 'all:initial!important;position:fixed!important;inset:0!important;pointer-events:none!important';
  // Boxes are measured in the viewport's pixels, whatever the page's own zoom.
  host.style.setProperty('zoom', String(1 / document.documentElement.currentCSSZoom), 'important');
  draw(host.attachShadow({ mode: 'closed' }));
  unwatched(() => {
    document.documentElement.append(host);
    host.showPopover();
  });
  return host;
}

/** @param {string[]} refs Those of other frames are ignored. */
export function drawMarks(refs) {
  marksLayer = showLayer(layer => {
    for (const ref of refs) {
      const el = nodeOf(ref);
      const box = el?.isConnected ? intersect(surfaceOf(el).getBoundingClientRect(), viewport()) : null;
      if (!el || !box || !areaOf(box) || !reaches(elementAt((box.left + box.right) / 2, (box.top + box.bottom) / 2), el)) continue;
      const outline = layer.appendChild(document.createElement('div'));
      outline.style.cssText = `position:fixed;box-sizing:border-box;border:1px solid #d6006f;left:${box.left}px;top:${box.top}px;` +
        `width:${box.right - box.left}px;height:${box.bottom - box.top}px`;
      const tag = outline.appendChild(document.createElement('span'));
      tag.textContent = ref;
      tag.style.cssText = `position:absolute;left:-1px;top:${box.top < 12 ? 0 : -12}px;padding:0 2px;background:#d6006f;color:#fff;font:bold 11px/12px sans-serif`;
    }
  });
}

/** @param {string[]} refs */
export function drawOutlines(refs) {
  marksLayer = showLayer(layer => {
    for (const el of refs.map(nodeOf)) {
      if (!el?.isConnected) continue;
      const { left, top, width, height } = surfaceOf(el).getBoundingClientRect();
      layer.appendChild(document.createElement('div')).style.cssText =
        `position:fixed;outline:3px solid #d6006f;outline-offset:2px;box-shadow:0 0 0 7px #fff8;left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    }
  });
}

export function clearMarks() {
  unwatched(() => marksLayer?.remove());
  marksLayer = null;
}

/** @param {() => void} change One of ours, which is neither noise nor an effect. */
export function unwatched(change) {
  collectMutations();
  change();
  mutations.takeRecords();
}
