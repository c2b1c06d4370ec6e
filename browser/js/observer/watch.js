// Listens to the page between surveys: who changes what, and which messages come and go.

const MESSAGE_LENGTH = 300;
const MAX_MESSAGES = 60;
/** These open and close in the course of one choice, and are no news. */
const OPTION_LISTS = '[role=listbox],[role=menu]';

/** @type {{text: string, el: Element}[]} Text that was put on show since the last snapshot. */
let messages = [];
/** @type {WeakMap<Element, number>} When each element was last restyled or scrolled. */
const movedAt = new WeakMap();
/** @type {Set<WeakRef<ShadowRoot>>} */
const shadowRoots = new Set();
/** @type {WeakSet<ShadowRoot>} */
const adoptedRoots = new WeakSet();
/** @type {Mover} The hook's latest answer. */
let reportedMover = 'unknown';
let actionMutations = 0;
/** The last text that the action put on show, even if the same was there before. */
let actionWrote = '';
/** @type {Set<EventTarget | null>} The fields that failed the browser's own validation during the action. */
const invalidFields = new Set();
let surveyTimer = 0;

const mutations = new MutationObserver(noteMutations);

/** @param {Document | ShadowRoot} root */
function watchRoot(root) {
  outdateSurvey();
  mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  root.addEventListener('scroll', noteScroll, { capture: true, passive: true });
  root.addEventListener('invalid', noteInvalid, true);
}

/** @type {Document | undefined} */
let watchedDocument;

/** A popup's or a frame's first page takes over the window of the blank one before it, and this observer with it. */
function followDocument() {
  if (watchedDocument !== document) watchRoot((watchedDocument = document));
}

/** @param {ShadowRoot} root */
function adoptShadow(root) {
  if (adoptedRoots.has(root)) return;
  adoptedRoots.add(root);
  if (root.mode === 'closed') closedRoots.set(root.host, root);
  shadowRoots.add(new WeakRef(root));
  watchGates(root);
  watchRoot(root);
}

/** @param {Event} event */
function noteScroll({ target }) {
  const pane = target instanceof Element ? target : document.documentElement;
  if (pane === target) {
    scrolledPanes.add(pane);
    outdateSurvey();
  }
  if (!armed) movedAt.set(pane, performance.now());
}

/** @param {Event} event */
function noteInvalid({ target }) {
  if (armed) invalidFields.add(target);
}

/** What the browser says in a bubble, which is in no DOM, when it holds a form back. It puts the focus on that field. */
function takeComplaint() {
  const field = /** @type {HTMLInputElement} */ (focusedElement());
  const message = invalidFields.has(field) && field.validationMessage;
  invalidFields.clear();
  return message ? `${mention(field)}: ${JSON.stringify(clip(fold(message), MESSAGE_LENGTH))}` : '';
}

function collectMutations() {
  const records = mutations.takeRecords();
  if (records.length) noteMutations(records);
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  outdateSurvey();
  journalMutations(records);
  if (document.readyState === 'loading' && !previousCells.size) return;
  reportedMover = armed ? 'action' : 'page';
  signal('who');
  const mover = /** @type {Mover} */ (reportedMover);
  const now = performance.now();
  let wanted = 20;
  for (const record of records) {
    const { target } = record;
    const el = target instanceof Element ? target : parentOf(target) ?? (target instanceof ShadowRoot ? target.host : null);
    if (!el) continue;
    if (movers.get(el) !== 'action') movers.set(el, mover);
    const restyled = record.type === 'attributes';
    if (record.attributeName === 'style') movedAt.set(el, now);
    for (const node of record.type === 'childList' ? record.addedNodes : [el]) {
      if (node instanceof Element && node !== el) movers.set(node, mover);
      if (!restyled || /^(class|style|hidden|open)$/.test(record.attributeName ?? '')) {
        if (wanted-- > 0) noteMessage(node instanceof Element ? node : el, mover === 'action' && records.length < 5);
      }
    }
  }
  if (mover === 'action') actionMutations++;
  // Counting a region's changes takes a survey after each, within a twentieth of the page's time.
  else surveyTimer ||= setTimeout(surveyUnrest, Math.max(60, latest.cost * 20));
}

function surveyUnrest() {
  surveyTimer = 0;
  if (movers.size) survey();
}

/**
 * @param {Element} el
 * @param {boolean} answers Whether the action wrote it, and little else.
 */
function noteMessage(el, answers) {
  if (restlessElements.has(el) || el.childElementCount > 8 || NEVER_DRAWN.has(el.localName) || el === document.body || el === document.documentElement) return;
  const length = el.textContent?.length ?? 0;
  if (!length || length > MESSAGE_LENGTH * 3 || !isShown(el) || isField(el) || el.closest('[contenteditable]')) return;
  if (el.closest(OPTION_LISTS + ',select') || el.querySelector(OPTION_LISTS)) return;
  // A toast starts transparent, but only if it is about to fade in.
  if (isConcealed(el, getComputedStyle(el), el.getBoundingClientRect()) && !el.matches('[role=alert],[role=status]')) return;
  const text = clip(visibleText(el, MESSAGE_LENGTH), MESSAGE_LENGTH);
  if (answers && text && text.length < 100 && !el.closest(CONTROLS) && !el.querySelector(CONTROLS)) actionWrote = text;
  if (text && messages.at(-1)?.text !== text) messages = [...messages.slice(1 - MAX_MESSAGES), { text, el }];
}

/**
 * Messages that are in neither the last snapshot nor this one.
 * @param {string} before The frame's text at the last snapshot.
 */
function takeVanishedMessages(before) {
  const taken = messages.filter(({ el }) => !closest(el, each => restlessElements.has(each) && each !== document.body));
  messages = [];
  /** @type {(text: string) => string} */
  const shape = text => text.replace(/\d+/g, '0');
  const gone = taken.filter(({ text, el }) => !(el.isConnected && isShown(el) && shape(visibleText(el, MESSAGE_LENGTH)).includes(shape(text))));
  if (!gone.length) return [];
  /** @type {(text: string) => string} */
  const squeeze = text => text.replace(/⟦[^⟧\n]*⟧|\s+/g, '');
  const lasting = squeeze(before + latest.text);
  return [...new Set(gone.map(({ text }) => text))].filter(text => !lasting.includes(squeeze(text))).slice(-3);
}
