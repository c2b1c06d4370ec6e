// What can be scrolled, how much of it is out of sight, and where a wheel reaches it.

/** @typedef {{dx: number, dy: number}} Direction */

/** @type {{pane: Element, top: number, left: number, dx: number, dy: number} | null} */
let scrolling = null;

const pageScroller = () => document.scrollingElement;

/** @type {(pane: Element, {dx, dy}: Direction) => number} Pixels left in a direction. */
function roomIn(pane, { dx, dy }) {
  const [offset, range] = dy ? [pane.scrollTop, pane.scrollHeight - pane.clientHeight] : [pane.scrollLeft, pane.scrollWidth - pane.clientWidth];
  // Right-to-left pages and reversed columns count from the far end, in negative numbers.
  const style = getComputedStyle(pane);
  const reversed = offset < 0 || (dy ? style.flexDirection === 'column-reverse' : style.direction === 'rtl');
  const fromStart = reversed ? range + offset : offset;
  return dx + dy > 0 ? range - fromStart : fromStart;
}

/** @type {(pane: Element, before: number, after?: number) => string} What lies beyond the given margins. */
function hiddenExtent(pane, before, after = before) {
  if (pane.scrollHeight <= pane.clientHeight + 1 && pane.scrollWidth <= pane.clientWidth + 1) return '';
  /** @type {[string, Direction][]} */
  const sides = [['above', { dx: 0, dy: -1 }], ['below', { dx: 0, dy: 1 }], ['to the left', { dx: -1, dy: 0 }], ['to the right', { dx: 1, dy: 0 }]];
  return sides.flatMap(([side, direction]) => {
    const room = scrollsAlong(pane, direction) ? roomIn(pane, direction) : 0;
    const screens = Math.max(1, Math.round(room / (direction.dy ? pane.clientHeight : pane.clientWidth)));
    return room > (direction.dx + direction.dy > 0 ? after : before) ? `${screens} screen${screens > 1 ? 's' : ''} ${side}` : [];
  }).join(', ');
}

/** @type {(el: Element, direction: Direction) => boolean} */
function scrollsAlong(el, { dy }) {
  if ((dy ? el.scrollHeight - el.clientHeight : el.scrollWidth - el.clientWidth) < 2) return false;
  /** @type {(of: Element) => string} */
  const overflow = of => getComputedStyle(of)[dy ? 'overflowY' : 'overflowX'];
  const root = overflow(document.documentElement);
  if (el === pageScroller()) return !/hidden|clip/.test(root === 'visible' && document.body ? overflow(document.body) : root);
  return /auto|scroll/.test(overflow(el)) && (el !== document.body || root !== 'visible');
}

/** @type {(el: Element | null, direction: Direction) => Element | null} */
const scrollerOf = (el, direction) => closest(el, each => scrollsAlong(each, direction));

/**
 * Samples the screen for what a wheel would move, and chooses what takes up most of it.
 * @param {string} ref The pane, or anything inside it; '' for no preference.
 * @param {Direction} direction
 * @returns {{point: Point, distance: number, area: number, room: number} | null}
 */
function chooseScroller(ref, direction) {
  const el = ref ? resolve(ref) : null;
  const wanted = el && (scrollerOf(el, direction) ?? el);
  if (wanted && wanted !== pageScroller()) wanted.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const box = wanted && wanted !== pageScroller() ? intersect(wanted.getBoundingClientRect(), viewport()) : viewport();
  /** @type {Map<Element, Point[]>} */
  const samples = new Map();
  const steps = [0.5, 0.3, 0.7, 0.1, 0.9, 0.01];
  for (const point of steps.flatMap(y => steps.map(x => ({ x: box.left + (box.right - box.left) * x, y: box.top + (box.bottom - box.top) * y })))) {
    const hit = elementAt(point.x, point.y);
    const pane = hit && !frameIds.has(hit) ? scrollerOf(hit, direction) : null;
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

/**
 * Waits for the wheel to take effect, and scrolls directly if the page swallowed it.
 * @type {(distance: number) => Promise<{moved: boolean, room: number}>}
 */
async function finishScroll(distance) {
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
