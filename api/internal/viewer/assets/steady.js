// Keeps a click from reaching a control that the person cannot have meant.

/** How long a weighty button stays disabled after it has appeared or moved: longer than it takes to react. */
const HOLD_MS = 700;
/** How long the list stays as it is after the pointer has moved over it. */
const AIM_MS = 1500;
const CONTROL = 'button, a[href], summary';

/** @type {WeakMap<Element, number>} */
const holds = new WeakMap();
/** The control that was under the latest press, and the one that the latest single click reached. @type {Element | null} */
let pressed = null;
/** @type {Element | null} */
let clicked = null;
let aimedAt = -Infinity;

/** @returns {Map<HTMLButtonElement, string>} Where each button is whose click cannot be taken back. */
function places() {
  const buttons = /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll('button[data-weighty]'));
  return new Map([...buttons].map(button => {
    const { x, y } = button.getBoundingClientRect();
    return [button, `${Math.round(x)} ${Math.round(y)}`];
  }));
}

/** Changes the page, and holds the buttons that are new or elsewhere afterwards. @param {() => void} change */
export function steadily(change) {
  const before = places();
  change();
  for (const [button, place] of places()) {
    if (before.get(button) === place) continue;
    button.disabled = true;
    clearTimeout(holds.get(button));
    holds.set(button, setTimeout(() => (button.disabled = false), HOLD_MS));
  }
}

/** Whether the person seems to be about to click in the list of runs. */
export const isAiming = () => performance.now() - aimedAt < AIM_MS;

/** @param {Event} event @returns {Element | null} */
const controlOf = event => (event.target instanceof Element ? event.target.closest(CONTROL) : null);

addEventListener('pointermove', event => {
  if (/** @type {Element} */ (event.target).closest?.('#runs tbody')) aimedAt = event.timeStamp;
});

addEventListener('pointerdown', event => {
  const control = controlOf(event);
  pressed = control?.matches(':disabled') ? null : control;
}, true);

addEventListener('click', event => {
  const control = controlOf(event);
  const weighty = control?.matches('[data-weighty]');
  // The second half of a double click may land on whatever the first has brought. A key's click has a detail of 0.
  const stray = event.detail > 1 ? weighty || control !== clicked : weighty && event.detail === 1 && control !== pressed;
  if (event.detail === 1) clicked = control;
  if (!control || !stray) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);
