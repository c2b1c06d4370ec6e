// Turns a person's presses into clicks, drags and pointing.

import { closest, elementAt, within } from '../observe/dom.js';
import { isEditor, isField, takesText } from '../observe/kinds.js';
import { styleOf } from '../observe/pass.js';
import { controlRole, hearsPresses, takesDrops } from '../observe/roles.js';
import { showLayer, unwatched } from '../act/marks.js';
import { revealerOf } from './hover.js';
import { holdBack, numberOf, report } from './report.js';

const DOUBLE_CLICK_TIME = 250;
const LEAST_DRAG = 8;
const FLASH_TIME = 600;
const BUTTONS = ['left', 'middle', 'right'];

/** @type {{hit: Element, x: number, y: number, pointing: boolean} | null} The press that is being held back. */
let press = null;
/** @type {{el: Element, click: {count: number}, timer: number} | null} A click that may yet become a double one. */
let waiting = null;
/** @type {HTMLElement | null} Shown from F2 until the next click. */
let pointingSign = null;

/** @type {(hit: Element) => Element} */
function controlAt(hit) {
  const control = closest(hit, el => controlRole(el) || isEditor(el) || (el instanceof HTMLLabelElement && el.control));
  const drawn = hit instanceof SVGElement ? closest(hit, el => !(el instanceof SVGElement)) : null;
  const small = closest(hit, el => hearsPresses(el) && el.getBoundingClientRect().height < innerHeight / 4);
  return (control instanceof HTMLLabelElement && control.control) || (control ?? small ?? drawn ?? hit);
}

/** @type {(el: Element) => boolean} The browser works these by itself, and typing may follow at once. */
const isLeftToPerson = el => takesText(el) || (isField(el) && !/^(checkbox|radio|button|submit|reset|image|file)$/.test(el.type));

/** @type {(event: MouseEvent, hit: Element) => boolean} */
const isOnScrollbar = ({ offsetX, offsetY }, hit) => (hit.scrollHeight > hit.clientHeight && hit.clientWidth > 0 && offsetX >= hit.clientWidth + (hit === document.documentElement ? scrollX : 0)) ||
  (hit !== document.documentElement && hit.scrollWidth > hit.clientWidth && hit.clientHeight > 0 && offsetY >= hit.clientHeight);

/** @type {(el: Element, hit: Element) => boolean} An icon within a home-made control may have a job of its own, as the cross on a chip has. */
const isPlaceBound = (el, hit) => el instanceof HTMLCanvasElement || (hit instanceof SVGElement && el.matches('div[role=button],span[role=button]') && !!el.textContent?.trim());

export function flushClick() {
  if (!waiting) return;
  clearTimeout(waiting.timer);
  report('click', waiting.el, waiting.click);
  waiting = null;
}

export function togglePointing() {
  const sign = pointingSign;
  unwatched(() => sign?.remove());
  pointingSign = sign ? null : showLayer(layer => {
    const text = layer.appendChild(document.createElement('div'));
    text.textContent = 'Click what the flow should check. F2 cancels.';
    text.style.cssText = 'position:fixed;top:8px;left:50%;translate:-50%;padding:6px 14px;border-radius:6px;background:#1a7f37;color:#fff;font:14px sans-serif';
  });
}

/** @param {Element} el */
function flash(el) {
  const { left, top, width, height } = el.getBoundingClientRect();
  const layer = showLayer(root => {
    root.appendChild(document.createElement('div')).style.cssText = `position:fixed;outline:3px solid #1a7f37;left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
  });
  setTimeout(() => unwatched(() => layer.remove()), FLASH_TIME);
}

/** @param {PointerEvent} event */
function pressed(event) {
  const hit = elementAt(event.clientX, event.clientY);
  const pointing = event.altKey || !!pointingSign;
  press = null;
  if (!hit || event.button >= BUTTONS.length || isOnScrollbar(event, hit)) return;
  if (pointing || !isLeftToPerson(controlAt(hit))) press = { hit, x: event.clientX, y: event.clientY, pointing };
  else {
    flushClick();
    if (takesText(controlAt(hit))) report('enter', controlAt(hit), { hover: numberOf(revealerOf(controlAt(hit))) });
  }
}

/** @type {(event: PointerEvent, from: NonNullable<typeof press>) => void} */
function released(event, { hit, x, y, pointing }) {
  const el = controlAt(hit);
  const [dx, dy] = [Math.round(event.clientX - x), Math.round(event.clientY - y)];
  if (waiting && (waiting.el !== el || pointing)) flushClick();
  if (pointing) {
    const subject = controlRole(el) || isEditor(el) ? el : closest(hit, each => styleOf(each).display !== 'inline' || each instanceof HTMLImageElement) ?? hit;
    if (pointingSign) togglePointing();
    flash(subject);
    return report('point', subject);
  }
  const under = elementAt(event.clientX, event.clientY);
  const staysOnButton = /^(button|link)$/.test(controlRole(el)) && within(under, el);
  if (Math.hypot(dx, dy) >= LEAST_DRAG && !staysOnButton) {
    const moved = closest(hit, each => each.getAttribute('draggable') === 'true') ?? el;
    const goal = under && !within(under, moved) && !within(moved, under) ? under : null;
    return report('drag', moved, { dx, dy, to: numberOf(goal && (closest(goal, takesDrops) || goal.textContent?.trim()) ? controlAt(goal) : null) });
  }
  const box = el.getBoundingClientRect();
  const click = {
    button: BUTTONS[event.button], count: (waiting?.click.count ?? 0) + 1, hover: numberOf(revealerOf(el)), x: Math.floor(x - box.left), y: Math.floor(y - box.top),
    hold: [event.ctrlKey && 'Control', event.metaKey && 'Meta', event.shiftKey && 'Shift'].filter(Boolean).join('+'), onDrawing: isPlaceBound(el, hit),
  };
  clearTimeout(waiting?.timer);
  waiting = { el, click, timer: setTimeout(flushClick, DOUBLE_CLICK_TIME) };
  if (click.count === 3) flushClick();
}

/** @param {MouseEvent} event Any that a press gives rise to. */
export function onPress(event) {
  if (event.type === 'pointerdown') pressed(/** @type {PointerEvent} */ (event));
  // A key on a button makes a click too, with no press.
  if (!press || (event.type === 'click' && event.detail === 0)) return;
  holdBack(event);
  if (event.type === 'pointerup') released(/** @type {PointerEvent} */ (event), press);
}
