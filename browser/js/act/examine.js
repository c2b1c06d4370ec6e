// Reads an element's styles, attributes and place for a check, and scrolls to a place.

import { focusedElement, within } from '../observe/dom.js';
import { pageScroller, roomIn, scrollerOf } from '../observe/panes.js';
import { resolve } from '../observe/refs.js';
import { Refusal } from '../observe/refusal.js';
import { fieldIn } from '../observe/segments.js';
import { isPassword } from '../observe/states.js';
import { surfaceOf } from '../observe/visibility.js';
import { atMost, nextPaint } from '../settle/timing.js';
import { mainPane } from './scroll.js';

const DOWN = { dx: 0, dy: 1 };

/** @type {(colour: string) => string} The same for every spelling of a colour, and '' for anything else. */
function colourOf(colour) {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d');
  if (!canvas || !CSS.supports('color', colour) || /^(currentcolor|inherit|initial|unset|revert)|var\(/i.test(colour)) return '';
  canvas.fillStyle = colour;
  return canvas.fillStyle;
}

/** @param {Element} el Only an intersection observer knows of the frames around this one. */
async function isInView(el) {
  let seen = false;
  await atMost(1000, finish => new IntersectionObserver(([entry], observer) => {
    seen = entry.intersectionRatio > 0;
    observer.disconnect();
    finish();
  }).observe(surfaceOf(el)));
  return seen;
}

/** @type {(ref: string) => Element} An app may scroll one large pane in place of its document. */
function paneOf(ref) {
  const page = pageScroller() ?? document.documentElement;
  if (!ref) return page.scrollHeight > page.clientHeight || page.scrollWidth > page.clientWidth ? page : mainPane() ?? page;
  const el = resolve(ref);
  return [DOWN, { dx: 1, dy: 0 }].some(direction => scrollerOf(el, direction) === el) ? el : scrollerOf(el, DOWN) ?? el;
}

/** @type {(ref: string, styles: Record<string, string[] | null> | null) => Promise<object>} */
export async function examine(ref, styles) {
  const el = ref ? resolve(ref) : document.documentElement;
  const [computed, pane] = [getComputedStyle(el), paneOf(ref)];
  const attributes = el.getAttributeNames().filter(name => name !== 'value' || !isPassword(el));
  return {
    styles: Object.fromEntries(Object.entries(styles ?? {}).map(([name, spellings]) => {
      const value = computed.getPropertyValue(name);
      const impossible = value && spellings?.find(each => each && !CSS.supports(name, each));
      if (impossible) throw new Refusal('invalid', `The style ${name} can never be ${JSON.stringify(impossible)}: check its spelling and its unit.`);
      return [name, spellings?.find(each => colourOf(each) && colourOf(each) === colourOf(value)) ?? value];
    })),
    attributes: Object.fromEntries(attributes.map(name => [name.toLowerCase(), el.getAttribute(name)])),
    focused: document.hasFocus() && within(focusedElement(), fieldIn(el)),
    inView: await isInView(el),
    scrollX: Math.round(pane.scrollLeft), scrollY: Math.round(pane.scrollTop), roomBelow: roomIn(pane, DOWN),
  };
}

/** @type {(ref: string, where: ScrollLogicalPosition) => Promise<void>} */
export async function bringIntoView(ref, where) {
  surfaceOf(resolve(ref)).scrollIntoView({ block: where, inline: where, behavior: 'instant' });
  await nextPaint();
}

/** @type {(ref: string, x: string, y: string) => Promise<void>} */
export async function scrollToPlace(ref, x, y) {
  const pane = paneOf(ref);
  /** @type {(place: string, range: number) => number | undefined} */
  const pixels = (place, range) => {
    if (place && !/^[\d.]+%?$/.test(place)) throw new Refusal('invalid', `${JSON.stringify(place)} is no place to scroll to: give pixels, or a share such as 50%.`);
    return place ? parseFloat(place) * (place.endsWith('%') ? range / 100 : 1) : undefined;
  };
  pane.scrollTo({ left: pixels(x, pane.scrollWidth - pane.clientWidth), top: pixels(y, pane.scrollHeight - pane.clientHeight), behavior: 'instant' });
  await nextPaint();
}
