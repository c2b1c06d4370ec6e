// Works out which controls are on show only because the pointer has rested on something.

import { closest, elementAt, parentOf, within } from '../observe/dom.js';
import { CONTROLS, controlRole, hasAny, reactsToHover } from '../observe/roles.js';

const LOOK_EVERY = 100;
const NEAR_LEVELS = 3;

/** @type {Map<Element, Element | null>} Each control that is shown, with what the pointer was on when it came. */
let shown = new Map();
/** @type {Element | null} */
let hovered = null;
let lookedAt = -Infinity;

/** @type {(cause: (el: Element) => Element | null) => void} */
function look(cause) {
  const now = [...document.querySelectorAll(CONTROLS)].filter(el => el.checkVisibility({ visibilityProperty: true, opacityProperty: true }));
  shown = new Map(now.map(el => [el, shown.has(el) ? shown.get(el) ?? null : cause(el)]));
  lookedAt = performance.now();
}

/** What is on show after an action has come by that action. */
export function forgetHovering() {
  look(() => null);
  for (const { effect, playState } of document.getAnimations()) {
    if (playState === 'running' && effect instanceof KeyframeEffect) for (const fadingIn of effect.target?.querySelectorAll(CONTROLS) ?? []) shown.set(fadingIn, null);
  }
}

/** @param {Element} under What the pointer is on now. */
export function noteHovering(under) {
  if (under === hovered && performance.now() - lookedAt < LOOK_EVERY) return;
  const before = hovered;
  hovered = under;
  // The pointer cannot have brought out what it is already on.
  const onNews = !!closest(under, el => el.matches(CONTROLS) && !shown.has(el));
  look(() => (before && (onNews ? before : under)));
}

/** @type {(el: Element) => Element | null} Content that loads late also comes while the pointer is somewhere, but seldom right beside it. */
export function revealerOf(el) {
  const under = shown.get(/** @type {Element} */ (closest(el, each => shown.has(each))));
  if (!under?.isConnected) return null;
  const opener = closest(under, controlRole) ?? under;
  const box = opener.getBoundingClientRect();
  // What lies under an open menu's backdrop cannot be hovered over.
  if (!within(elementAt(box.left + box.width / 2, box.top + box.height / 2), opener)) return null;
  let around = opener;
  for (let level = 0; level < NEAR_LEVELS && !within(el, around); level++) around = parentOf(around) ?? around;
  const beside = within(el, around) && around.getBoundingClientRect().height < innerHeight / 2 && around !== document.body;
  return opener !== el && (beside || reactsToHover(opener) || hasAny(opener, 'aria-haspopup', 'aria-expanded')) ? opener : null;
}
