// Finds out whether an action would reach an element that needs a person's yes, and holds back what gets there by another way.

/** @typedef {{el: Element, label: string, redo?: () => void}} Gate */

/** @type {RegExp[]} */
let gatedNames = [];
/** @type {Map<Element, string>} What has been approved for the current action, as it read then. */
const openGates = new Map();
/** @type {Gate | null} The one that the person is being asked about. */
let gateInQuestion = null;
/** @type {Gate | null} */
let heldGate = null;

/** @param {string[]} names */
function setGatedNames(names) {
  gatedNames = names.map(name => wholeWords(fold(name), 'i'));
}

/** @type {(el: Element) => string[]} Every text by which a person might know the element. */
function namesForGate(el) {
  if (el instanceof HTMLOptionElement) return [el.label];
  const role = controlRole(el);
  if (takesText(el) || NAMED_BY_LABEL.has(role)) return [nameOf(el, role)];
  if (el === document.body || el === document.documentElement) return [];
  if (role || isLeaf(el)) return [nameOf(el, roleOf(el)), visibleText(el, NAME_LENGTH, controlRole), hintedName(el), el instanceof HTMLInputElement ? el.value : ''];
  return referentOf.has(el) && hearsPresses(el) ? [headline(el)] : [];
}

/** @type {(el: Element | null | undefined) => Element | null} A press on an element is also one on what holds it. */
function gatedAround(el) {
  /** @type {(each: Element) => Element} */
  const worked = each => (each instanceof HTMLLabelElement && each.control) || each;
  /** @type {(each: Element) => boolean} */
  const isGated = each => namesForGate(worked(each)).some(name => gatedNames.some(pattern => pattern.test(fold(name))));
  const control = closest(el ?? null, controlRole);
  const found = closest(control, isGated) ?? closest(el ?? null, isGated);
  return found && worked(found);
}

/** @type {(form: HTMLFormElement) => Element | undefined} */
const defaultButtonOf = form => [.../** @type {Document} */ (form.getRootNode()).querySelectorAll('button,input')]
  .find(each => /** @type {HTMLInputElement} */ (each).form === form && /^(submit|image)$/.test(/** @type {HTMLInputElement} */ (each).type));

/** @type {(field: Element) => Element | null} Without a form to say what Enter does, any button nearby may be what it stands for. */
function gatedByEnter(field) {
  const { form } = /** @type {HTMLInputElement} */ (field);
  const button = form && defaultButtonOf(form);
  if (button) return gatedAround(button);
  const buttons = 'button,[role=button],[type=button],[type=submit],[onclick]';
  let levels = 5;
  const group = form ?? closest(field, each => levels-- <= 0 || each.querySelector(buttons));
  return [...(group?.querySelectorAll(buttons) ?? [])].slice(0, 50).filter(isShown).map(gatedAround).find(Boolean) ?? null;
}

/** @type {Record<string, (...detail: any[]) => Element | null>} */
const reachedBy = {
  ref: ref => gatedAround(resolve(ref)),
  point: ({ x, y }) => gatedAround(elementAt(x, y)),
  aim: () => gatedAround(aimedAt && elementAt(aimedAt.x, aimedAt.y)),
  option(ref, text) {
    const { options } = /** @type {HTMLSelectElement} */ (fieldIn(resolve(ref)));
    return gatedAround(matchOptions([...options], option => [option.label, option.value], text, false)[0]);
  },
  key(key) {
    const focused = focusedElement();
    if (!focused || key === 'Tab' || key === 'Escape') return null;
    return gatedAround(focused) ?? (key === 'Enter' && (isField(focused) || isEditor(focused)) ? gatedByEnter(focused) : null);
  },
};

/** @type {(names: string[], reach: string, ...detail: unknown[]) => {element: string, row: string} | {frame: string} | null} */
function findGate(names, reach, ...detail) {
  setGatedNames(names);
  const frame = reach === 'key' && frameIds.get(/** @type {Element} */ (focusedElement()));
  if (frame) return { frame };
  const el = reach === 'held' ? heldGate?.el : reachedBy[reach](...detail);
  // A button that has turned from "Pay 10" to "Pay 1000" is asked about again.
  if (!el || openGates.get(el) === mention(el)) return null;
  gateInQuestion = reach === 'held' ? heldGate : { el, label: mention(el) };
  if (reach === 'held') heldGate = null;
  pressGuard = null;
  return { element: gateInQuestion?.label ?? '', row: rowText(el) };
}

function openGate() {
  if (gateInQuestion) openGates.set(gateInQuestion.el, gateInQuestion.label);
  gateInQuestion?.redo?.();
  gateInQuestion = null;
}

/** @param {Event} event A click or a submit, which a shortcut or another element's script may have caused. */
function guardGates(event) {
  // Between actions, a real click is a person's own.
  if (!gatedNames.length || (event.isTrusted && event.type === 'click' && !armed)) return;
  const source = /** @type {HTMLElement} */ (event.composedPath()[0]);
  // The listener inside a closed root will see what was really clicked.
  if (!(source instanceof Element) || (closedRoots.has(source) && !controlRole(source))) return;
  const submitter = event instanceof SubmitEvent && source instanceof HTMLFormElement ? event.submitter ?? defaultButtonOf(source) ?? null : source;
  const el = gatedAround(submitter);
  if (!el || [...openGates.keys()].some(open => within(el, open) || within(open, el))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const redo = event instanceof SubmitEvent
    ? () => HTMLFormElement.prototype.requestSubmit.call(source, event.submitter)
    : () => void source.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, composed: true }));
  heldGate = { el, label: mention(el), redo };
}

/** @param {EventTarget} root */
function watchGates(root) {
  for (const type of ['click', 'submit']) root.addEventListener(type, guardGates, true);
}
