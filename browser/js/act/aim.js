// Finds the point at which a pointer reaches an element, and makes sure that a press lands there.

import { areaOf, closest, elementAt, intersect, isShown, viewport, within } from '../observe/dom.js';
import { frameElementOf, frameIdOf } from '../observe/frames.js';
import { iconName } from '../observe/icons.js';
import { isField } from '../observe/kinds.js';
import { latestScan } from '../model/lastscan.js';
import { givenName, mention } from '../observe/names.js';
import { styleOf } from '../observe/pass.js';
import { describe, noteTarget, resolve } from '../observe/refs.js';
import { Refusal } from '../observe/refusal.js';
import { controlRole } from '../observe/roles.js';
import { isDisabled } from '../observe/states.js';
import { surfaceOf, visibleText } from '../observe/visibility.js';
import { lastMovedAt, nextPaint } from '../settle/timing.js';
import { pin, unpin } from './pin.js';
/** @import { Described } from '../observe/refs.js' */

/** @typedef {{x: number, y: number}} Point */

const STILLNESS_LIMIT = 1200;
/** Where to try within a box, as fractions of its size. */
const SPOTS = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85], [0.04, 0.1], [0.96, 0.9]];
/** @type {(ScrollLogicalPosition | null)[]} Each moves the element from under a different sticky bar. */
const ALIGNMENTS = [null, 'center', 'end', 'start'];

/**
 * The page can move between aiming and pressing. While this is set, a press anywhere else is swallowed.
 * @type {{target: Element | null, landed: boolean, strayed: string} | null}
 */
let pressGuard = null;
/** @type {Point | null} */
let aimedAt = null;

export function dropPressGuard() {
  pressGuard = null;
  unpin();
}

export function forgetAim() {
  aimedAt = null;
}

/** @returns {Element | null} What is now at the point that was last aimed at. */
export const elementAimedAt = () => aimedAt && elementAt(aimedAt.x, aimedAt.y);

/** @type {(hit: Element | null, el: Element) => boolean} */
export const reaches = (hit, el) => within(hit, el) || within(hit, surfaceOf(el)) || (isField(el) && [...el.labels ?? []].some(label => within(hit, label)));

/** @param {Event} event */
export function guardPress(event) {
  if (!pressGuard || !event.isTrusted || pressGuard.landed) return;
  if (!pressGuard.strayed) {
    const { clientX, clientY } = /** @type {MouseEvent} */ (event);
    const { target } = pressGuard;
    // The event's own path ends at a closed shadow root.
    const hit = target && event.composedPath().includes(target) ? target : elementAt(clientX, clientY);
    if (target && reaches(hit, target)) return void (pressGuard.landed = true);
    pressGuard.strayed = hit ? mentionCover(hit, target) : 'the page';
  }
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @type {(hit: Element, target: Element | null) => string} Names the whole layer, not the pixel's owner. */
function mentionCover(hit, target) {
  let layer = hit;
  closest(hit, el => {
    if (target && within(target, el)) return true;
    if (/fixed|sticky|absolute/.test(styleOf(el).position)) layer = el;
    return false;
  });
  if (visibleText(layer, 10) || givenName(layer)) return mention(layer);
  const dialog = latestScan().fixed.findLast(el => el !== layer && el.isConnected && isShown(el) && el.matches('dialog,[role$=dialog],[aria-modal],[class*=modal]') && visibleText(el, 10));
  return dialog ? 'the backdrop of ' + mention(dialog) : `an empty layer (${layer.localName}${iconName(layer) && ' ' + iconName(layer)})`;
}

/** @type {(el: Element) => Promise<boolean>} False if it keeps moving. */
async function waitUntilStill(el) {
  const began = performance.now();
  let endless = false;
  const moving = closest(el, each => {
    const running = each.getAnimations().filter(animation => animation.playState === 'running');
    endless ||= running.some(animation => animation.effect?.getComputedTiming().endTime === Infinity);
    return running.length || began - lastMovedAt(each) < 100;
  });
  if (!moving) return true;
  let still = 0;
  for (let last = ''; still < 2 && performance.now() - began < (endless ? 100 : STILLNESS_LIMIT); ) {
    const place = JSON.stringify(el.getBoundingClientRect());
    still = place === last ? still + 1 : 0;
    last = place;
    await nextPaint();
  }
  return still >= 2;
}

/** @param {Element} el A virtual list turns the pointer off while it scrolls, and for a moment after. */
async function waitForPointer(el) {
  const began = performance.now();
  const scrolled = () => closest(el, each => performance.now() - lastMovedAt(each) < STILLNESS_LIMIT);
  while (getComputedStyle(el).pointerEvents === 'none' && performance.now() - began < STILLNESS_LIMIT && scrolled()) await nextPaint();
}

/** @type {(el: Element) => Point[]} */
function spotsOn(el) {
  const boxes = [...el.getClientRects()].filter(box => areaOf(box) > 0);
  // A link around floated or positioned content has no area of its own.
  if (!boxes.length) boxes.push(...[...el.querySelectorAll('*')].slice(0, 10).map(child => child.getBoundingClientRect()));
  return boxes.slice(0, 5).map(box => intersect(box, viewport())).filter(box => areaOf(box) > 0).flatMap(box =>
    SPOTS.map(([x, y]) => ({ x: box.left + (box.right - box.left) * x, y: box.top + (box.bottom - box.top) * y })));
}

/**
 * @param {Element} el
 * @param {boolean} recentre Scroll first, because a parent frame found the last point out of reach.
 * @param {boolean} again The last press missed, so the element may move in a way that was not noticed.
 * @returns {Promise<Point>}
 */
async function pointOn(el, recentre, again) {
  const surface = surfaceOf(el);
  if (!isShown(surface) && styleOf(surface).display !== 'contents') {
    throw new Refusal('hidden', `${mention(el)} is hidden now. Open whatever holds it, or use another element.`);
  }
  unpin();
  if (!await waitUntilStill(surface) || again) await pin(surface);
  /** @type {Element | null} */
  let cover = null;
  for (const block of ALIGNMENTS.slice(recentre ? 1 : 0)) {
    if (block) surface.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
    if (block) await waitForPointer(surface);
    /** @type {Point | undefined} */
    let onInnerControl;
    for (const spot of spotsOn(surface)) {
      const hit = elementAt(spot.x, spot.y);
      if (!reaches(hit, el)) cover = block && !cover ? hit : cover;
      else if (closest(hit, each => each === surface || each === el || controlRole(each) || each.localName === 'label') === surface || hit === el) return spot;
      else onInnerControl ??= spot;
    }
    if (onInnerControl) return onInnerControl;
  }
  if (!cover) throw new Refusal('hidden', `${mention(el)} cannot be brought into view. Open whatever holds it, or use another element.`);
  if (within(surface, cover) && !cover.matches(':modal')) {
    const modal = document.querySelector(':modal');
    if (!modal) throw new Refusal('disabled', `${mention(el)} does not take the pointer: it is clipped, inert or switched off.`);
    cover = modal;
  }
  throw coveredBy(el, cover);
}

/** @type {(el: Element, spot: Point) => Point} `spot` is from its top left corner. */
function pointInside(el, spot) {
  const place = () => {
    const { left, top } = el.getBoundingClientRect();
    return { x: left + spot.x, y: top + spot.y };
  };
  const { width, height } = el.getBoundingClientRect();
  if (spot.x < 0 || spot.y < 0 || spot.x >= width || spot.y >= height) {
    throw new Refusal('invalid', `(${spot.x}, ${spot.y}) is outside ${mention(el)}, which is ${Math.round(width)} by ${Math.round(height)} pixels.`);
  }
  if (!reaches(elementAt(place().x, place().y), el)) scrollBy({ left: place().x - innerWidth / 2, top: place().y - innerHeight / 2, behavior: 'instant' });
  if (!reaches(elementAt(place().x, place().y), el)) throw new Refusal('covered', `That point of ${mention(el)} is covered, or out of view.`);
  return place();
}

/** @type {(el: Element, cover: Element) => Refusal} */
const coveredBy = (el, cover) => new Refusal('covered', `${mention(el)} is covered by ${mentionCover(cover, el)}. Close or answer that first.`, cover);

/**
 * Custom checkboxes, sliders and pickers draw themselves over the real field, and that drawing takes the click.
 * @type {(el: Element, cover: Element) => Element | null} The widget that holds both, if that is the case.
 */
function widgetAround(el, cover) {
  let levels = 4;
  const widget = closest(el, each => levels-- <= 0 || within(cover, each));
  const small = widget && widget !== document.body && within(cover, widget) && widget.getBoundingClientRect().height <= 80;
  return small && isField(el) && !closest(cover, each => within(each, widget) && each !== widget && controlRole(each)) ? widget : null;
}

/**
 * @param {string} ref
 * @param {{press: boolean, recentre: boolean, again: boolean, spot: Point | null}} options
 */
export async function aim(ref, { press, recentre, again, spot }) {
  const el = resolve(ref);
  if (press && isDisabled(el)) throw new Refusal('disabled', `${mention(el)} is disabled. Something else on the page must be done first.`);
  let target = el;
  const point = await pointOn(el, recentre, again).then(found => spot ? pointInside(el, spot) : found).catch(error => {
    const widget = error instanceof Refusal && error.cover && widgetAround(el, error.cover);
    if (!widget) throw error;
    target = widget;
    return spotsOn(el)[0];
  });
  resolve(ref); // It may have gone while it was moving.
  noteTarget(el);
  aimedAt = point;
  if (press) pressGuard = { target, landed: false, strayed: '' };
  return point;
}

/** @type {(id: string) => Element} */
export function holderOf(id) {
  const el = frameElementOf(id);
  if (!el?.isConnected || !isShown(el)) throw new Refusal('hidden', 'The frame that holds this element is no longer shown.');
  return el;
}

/** @type {(el: Element) => {left: number, top: number, scaleX: number, scaleY: number}} */
export function frameOrigin(el) {
  const box = el.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (el);
  const { paddingLeft, paddingTop } = getComputedStyle(el);
  const [scaleX, scaleY] = [box.width / offsetWidth, box.height / offsetHeight];
  return { left: box.left + (el.clientLeft + parseFloat(paddingLeft)) * scaleX, top: box.top + (el.clientTop + parseFloat(paddingTop)) * scaleY, scaleX, scaleY };
}

/**
 * Carries a point from a child frame into this one.
 * @type {(id: string, inner: Point, press: boolean) => Promise<Point>}
 */
export async function fromFrame(id, inner, press) {
  const el = holderOf(id);
  await waitUntilStill(el);
  const { left, top, scaleX, scaleY } = frameOrigin(el);
  const point = { x: left + inner.x * scaleX, y: top + inner.y * scaleY };
  const hit = elementAt(point.x, point.y);
  if (hit !== el) {
    // A cross-site frame scrolls its parents only after a delay.
    await nextPaint();
    throw hit ? coveredBy(el, hit) : new Refusal('covered', 'The frame that holds this element cannot be brought into view.');
  }
  // The browser routes a press to a frame by what it last painted.
  await nextPaint();
  if (press) pressGuard = { target: null, landed: false, strayed: '' };
  return point;
}

export function pressReport() {
  const report = { landed: pressGuard?.landed ?? true, strayed: pressGuard?.strayed ?? '' };
  dropPressGuard();
  return report;
}

/** @type {(point: Point) => {element?: Described, frame?: string, point?: Point}} */
export function whatIsAt({ x, y }) {
  const hit = elementAt(x, y);
  if (!hit) throw new Refusal('invalid', `(${x}, ${y}) is outside the view, which is ${innerWidth} by ${innerHeight}.`);
  const frame = frameIdOf(hit);
  aimedAt = { x, y };
  if (!frame) return { element: describe(closest(hit, controlRole) ?? hit) };
  const { left, top, scaleX, scaleY } = frameOrigin(hit);
  return { frame, point: { x: (x - left) / scaleX, y: (y - top) / scaleY } };
}

/** @type {(point: Point) => Point} A phone shows a wide page scaled down, so a screenshot's pixels are not the page's. */
export function fromScreen({ x, y }) {
  const scale = visualViewport?.scale ?? 1;
  return { x: x / scale, y: y / scale };
}
