// Listens to the page between scans: who changes what, and which messages come and go.

import { watchForUnapproved } from '../act/approval.js';
import { noteScrolledPane } from '../model/facts.js';
import { scan } from '../model/scan.js';
import { markMutations, markStale, OWN, WHOLE } from '../model/stale.js';
import { closest, focusedElement, hasChildren, isShown, NEVER_DRAWN, parentOf, registerClosedRoot } from '../observe/dom.js';
import { journalMutations } from '../observe/journal.js';
import { isField } from '../observe/kinds.js';
import { latestScan } from '../model/lastscan.js';
import { mention } from '../observe/names.js';
import { hasMoved, isNoisy, moverOf, noteMover } from '../model/noise.js';
import { styleOf } from '../observe/pass.js';
import { CONTROLS } from '../observe/roles.js';
import { clip, fold } from '../observe/text.js';
import { isConcealed, visibleText } from '../observe/visibility.js';
import { isActing, isAnswering, tellHook } from './action.js';
import { notePictureChange } from './picture.js';
import { noteMoved, renewPaint } from './timing.js';
/** @import { Mover } from '../model/noise.js' */

const MESSAGE_LENGTH = 300;
const MAX_MESSAGES = 60;
const NOTICES = '[role=alert],[role=status],[aria-live=assertive],output,[class*=toast i],[class*=snackbar i],[class*=flash i],[class*=notification i]';
/** These open and close in the course of one choice, and are no news. */
const OPTION_LISTS = '[role=listbox],[role=menu]';

/** @type {{text: string, el: Element, notice: boolean}[]} Text that was put on show since the last snapshot. */
let messages = [];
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
let scanTimer = 0;

export const mutations = new MutationObserver(noteMutations);

export const recentMessages = () => messages.map(({ text }) => text);

export const actionMutationCount = () => actionMutations;

export const textWrittenByAction = () => actionWrote;

export function forgetWrittenText() {
  actionWrote = '';
}

/** @param {Mover} mover The hook's answer to "who", which comes before that question returns. */
export function reportMover(mover) {
  reportedMover = mover;
}

/** @returns {(Document | ShadowRoot)[]} */
export function liveRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const held of shadowRoots) {
    const root = held.deref();
    if (!root) shadowRoots.delete(held);
    else if (roots.length < 200 && root.host.isConnected) roots.push(root);
  }
  return roots;
}

/** @param {Document | ShadowRoot} root */
function watchRoot(root) {
  mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  root.addEventListener('scroll', noteScroll, { capture: true, passive: true });
  root.addEventListener('invalid', noteInvalid, true);
  for (const type of ['focusin', 'focusout', 'selectionchange', 'animationend', 'transitionend']) root.addEventListener(type, notePictureChange, true);
}

/** @type {Document | undefined} */
let watchedDocument;

/** A popup's or a frame's first page takes over the window of the blank one before it, and this observer with it. */
export function followDocument() {
  if (watchedDocument !== document) watchRoot((watchedDocument = document));
}

/** @param {ShadowRoot} root */
export function adoptShadow(root) {
  if (adoptedRoots.has(root)) return;
  adoptedRoots.add(root);
  if (root.mode === 'closed') registerClosedRoot(root);
  shadowRoots.add(new WeakRef(root));
  markStale(root.host, WHOLE);
  watchForUnapproved(root);
  watchRoot(root);
}

/** @param {Event} event */
function noteScroll({ target }) {
  notePictureChange();
  const pane = target instanceof Element ? target : document.documentElement;
  if (pane === target) {
    noteScrolledPane(pane);
    markStale(pane, OWN);
  }
  if (!isActing()) noteMoved(pane, performance.now());
}

/** @param {Event} event */
function noteInvalid({ target }) {
  if (isActing()) invalidFields.add(target);
}

/** What the browser says in a bubble, which is in no DOM, when it holds a form back. It puts the focus on that field. */
export function takeComplaint() {
  const field = /** @type {HTMLInputElement} */ (focusedElement());
  const message = invalidFields.has(field) && field.validationMessage;
  invalidFields.clear();
  return message ? `${mention(field)}: ${JSON.stringify(clip(fold(message), MESSAGE_LENGTH))}` : '';
}

export function collectMutations() {
  const records = mutations.takeRecords();
  if (records.length) noteMutations(records);
}

/** Scans the frame, once the mutations that are still queued have been heard. */
export function rescan() {
  collectMutations();
  const { root, look } = latestScan();
  scan(adoptShadow);
  if (root !== latestScan().root || look !== latestScan().look) notePictureChange();
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  notePictureChange();
  markMutations(records);
  journalMutations(records);
  if (document.readyState === 'loading' && !latestScan().root) return;
  reportedMover = isActing() ? 'action' : 'page';
  tellHook('who');
  const mover = isAnswering() ? 'action' : /** @type {Mover} */ (reportedMover);
  const now = performance.now();
  let wanted = 20;
  for (const record of records) {
    const { target } = record;
    const el = target instanceof Element ? target : parentOf(target) ?? (target instanceof ShadowRoot ? target.host : null);
    if (!el) continue;
    if (moverOf(el) !== 'action') noteMover(el, mover);
    const restyled = record.type === 'attributes';
    if (/^(style|transform|c?[xy])$/.test(record.attributeName ?? '')) noteMoved(el, now);
    for (const node of record.type === 'childList' ? record.addedNodes : [el]) {
      if (node instanceof Element && node !== el) noteMover(node, mover);
      if (!restyled || /^(class|style|hidden|open)$/.test(record.attributeName ?? '')) {
        if (wanted-- > 0) noteMessage(node instanceof Element ? node : el, mover === 'action' && records.length < 5, records.length < 5 && !record.removedNodes.length);
      }
    }
  }
  if (mover === 'action') {
    actionMutations++;
    renewPaint();
  } else {
    // Counting a region's changes takes a scan after each, within a twentieth of the page's time.
    scanTimer ||= setTimeout(scanForNoise, Math.max(60, latestScan().cost * 20));
  }
}

function scanForNoise() {
  scanTimer = 0;
  if (hasMoved()) rescan();
}

/**
 * @param {Element} el
 * @param {boolean} answers Whether the action wrote it, and little else.
 * @param {boolean} alone Whether it came by itself and replaced nothing, unlike the parts of a page that is drawn again.
 */
function noteMessage(el, answers, alone) {
  if (isNoisy(el) || hasChildren(el, 9) || NEVER_DRAWN.has(el.localName) || el === document.body || el === document.documentElement) return;
  const length = el.textContent?.length ?? 0;
  if (!length || length > MESSAGE_LENGTH * 3 || !isShown(el) || isField(el) || el.closest('[contenteditable]')) return;
  if (el.closest(OPTION_LISTS + ',select') || el.querySelector(OPTION_LISTS)) return;
  // A toast starts transparent, but only if it is about to fade in.
  if (isConcealed(el, styleOf(el), el.getBoundingClientRect()) && !el.matches('[role=alert],[role=status]')) return;
  const text = clip(visibleText(el, MESSAGE_LENGTH), MESSAGE_LENGTH);
  if (answers && text && text.length < 100 && !el.closest(CONTROLS) && !el.querySelector(CONTROLS)) actionWrote = text;
  if (text && messages.at(-1)?.text !== text) messages = [...messages.slice(1 - MAX_MESSAGES), { text, el, notice: isNotice(el, alone) }];
}

/** @type {(el: Element, alone: boolean) => boolean} Whether the text is meant as a message. */
function isNotice(el, alone) {
  let levels = 4;
  const inner = el.querySelector(NOTICES)?.textContent?.length ?? 0;
  const marked = closest(el, each => levels-- > 0 && each.matches(NOTICES)) || inner * 2 > (el.textContent?.length ?? 0);
  if (marked) return !el.querySelector('table,[role=row]');
  if (el.closest(`${CONTROLS},tr,[role=row],[role=tooltip]`) || el.querySelector(`${CONTROLS},tr,[role=row]`)) return false;
  return alone || !el.firstElementChild;
}

/**
 * Messages that are in neither the last snapshot nor this one.
 * @param {string} before The frame's text at the last snapshot.
 */
export function takeVanishedMessages(before) {
  const taken = messages.filter(({ el, notice }) => notice && !closest(el, each => isNoisy(each) && each !== document.body));
  messages = [];
  /** @type {(text: string) => string} */
  const shape = text => text.replace(/\d+/g, '0');
  const gone = taken.filter(({ text, el }) => !(el.isConnected && isShown(el) && shape(visibleText(el, MESSAGE_LENGTH)).includes(shape(text))));
  if (!gone.length) return [];
  /** @type {(text: string) => string} */
  const squeeze = text => text.replace(/⟦[^⟧\n]*⟧|\s+/g, '');
  const lasting = squeeze(before + latestScan().text);
  return [...new Set(gone.map(({ text }) => text))].filter(text => !lasting.includes(squeeze(text))).slice(-3);
}
