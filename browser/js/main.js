// The observer's entry point, and the calls that Go makes into it.

import { aim, dropPressGuard, elementAimedAt, forgetAim, fromFrame, fromScreen, guardPress, pressReport, whatIsAt } from './act/aim.js';
import { approve, findUnapproved, forgetApprovals, setNamesToApprove, watchForUnapproved } from './act/approval.js';
import { auditFrame, finishAudit } from './act/audit.js';
import { hasScrolled, movedWhereabouts, noteWhereabouts } from './act/caret.js';
import { elementShowing, watchDrop, welcomesDrop } from './act/drops.js';
import { bringIntoView, examine, scrollToPlace } from './act/examine.js';
import { approachValue, describeField, focusEditor, focusRef, focusSegment, pasteLines, readBack, selectContent, setValue, sliderState, splitForSegments } from './act/fields.js';
import { find } from './act/find.js';
import { clearMarks, drawMarks, drawOutlines } from './act/marks.js';
import { beforeOpening, beginChoice, clearChoices, findOption, finishChoice, hasClosed, optionState, choiceBeside, shownChoice } from './act/options.js';
import { download, pdfIn } from './act/pdfs.js';
import { heldText, moveToEnd, selectedCode, selectPiece, textKind } from './act/pieces.js';
import { forgetPrint, notePrint, takeOverPrint, takePrint } from './act/printing.js';
import { chooseScroller, finishScroll } from './act/scroll.js';
import { clearCovers, drawCovers, drawnText, insertSecret, secretBoxes } from './act/secrets.js';
import { boxesFromFrame, boxOfRef, pageBoxes, resumeMotion, stillMotion, wireBox } from './act/stills.js';
import { concealTyped, typedByPerson, watchTyping } from './act/takeover.js';
import { isUnclear } from './act/unclear.js';
import { collecting } from './collect/calls.js';
import { watchChooser } from './hand/fields.js';
import { forgetHovering } from './hand/hover.js';
import { listenToPerson } from './hand/listen.js';
import { describeNumbered, letThrough, numbered } from './hand/report.js';
import { checkModel } from './model/check.js';
import { editsBetween } from './model/edits.js';
import { noteRuleHeld, noteRulesAdded } from './model/styles.js';
import { registerFrame } from './observe/frames.js';
import { startJournal } from './observe/journal.js';
import { latestScan } from './model/lastscan.js';
import { noteListener } from './observe/listeners.js';
import { allFrameNames, inspect, locate } from './observe/locate.js';
import { actionHadEffect, beginCountingEffects, endCountingEffects, exportNoise, hasMoved, importNoise } from './model/noise.js';
import { wholeText } from './observe/pagetext.js';
import { addressOf, read } from './observe/read.js';
import { describe, forgetRefs, nextFreeRef, nodeOf, resolve, skipRefsBefore } from './observe/refs.js';
import { Refusal } from './observe/refusal.js';
import { fieldIn } from './observe/segments.js';
import { clearSuspect, shadowSuspect } from './observe/suspects.js';
import { clip, fold } from './observe/text.js';
import { view } from './observe/view.js';
import { connectHook, hearHook, isActing, setActing } from './settle/action.js';
import { showsBusy } from './settle/busy.js';
import { notePictureChange, pictureEdition } from './settle/picture.js';
import { heardOverSocket, nextChange, resetUnfinishedWork, sentOverSocket, setDownloadRequested, settle, shows, workBegan, workEnded } from './settle/settle.js';
import { forgetInput, nextPaint, noteInput } from './settle/timing.js';
import { adoptShadow, followDocument, forgetWrittenText, liveRoots, reportMover, rescan, takeComplaint, takeVanishedMessages, textWrittenByAction } from './settle/watch.js';
/** @import { Matcher } from './observe/wording.js' */

/** @type {string | null} What Go has of the frame's text. */
let snapshotText = null;
/** @type {Event | null} The latest key that the action pressed in this frame. */
let lastKey = null;

/**
 * Ends the action and reports the whole frame.
 * @param {[number, number][] | null} knownNoise From earlier visits to the same site.
 * @param {boolean} wantsText All of it, and not only the edits.
 */
function snapshot(knownNoise, wantsText) {
  if (knownNoise) importNoise(knownNoise);
  rescan();
  const acted = isActing();
  endAction();
  const [before, sent] = [snapshotText ?? '', snapshotText !== null];
  const latest = latestScan();
  snapshotText = latest.text;
  return {
    url: location.href,
    title: clip(fold(document.title), 200),
    edits: wantsText || !sent ? null : editsBetween(before, latest.text),
    text: wantsText || !sent ? latest.text : '',
    lines: latest.lines,
    notices: latest.notices,
    controls: latest.controls,
    look: latest.look,
    frames: latest.frames,
    frameNames: latest.frames.length ? allFrameNames() : null,
    pdfs: latest.embeds.flatMap(pdfIn),
    affected: actionHadEffect(),
    wrote: textWrittenByAction(),
    complaint: takeComplaint(),
    cut: latest.cut,
    moved: acted ? movedWhereabouts(elementAimedAt()) : null,
    scrolled: acted && hasScrolled(),
    vanished: takeVanishedMessages(before),
  };
}

/**
 * @param {boolean} counts False for a wait, during which the page is left to itself.
 * @param {Matcher[] | null} toApprove The names that need approval.
 */
function beginAction(counts, toApprove) {
  setNamesToApprove(toApprove ?? []);
  noteWhereabouts();
  lastKey = null;
  forgetPrint();
  notePictureChange(); // The pointer or the focus may move.
  // What changed since the last look must not be put down to this action.
  if (hasMoved() || latestScan().drawn || latestScan().cost < 3) rescan();
  dropPressGuard();
  forgetAim();
  forgetWrittenText();
  setDownloadRequested(false);
  beginCountingEffects(counts);
  if (counts) {
    forgetApprovals();
    resetUnfinishedWork();
    setActing(true);
  }
  return exportNoise();
}

function endAction() {
  endCountingEffects();
  dropPressGuard();
  setActing(false);
}

/** @type {<T>(work: () => Promise<T>) => Promise<T>} Runs what is no action of the model's, and yet changes the page. */
async function asAction(work) {
  resetUnfinishedWork();
  beginCountingEffects(true);
  setActing(true);
  try {
    return await work();
  } finally {
    rescan();
    endAction();
    takeVanishedMessages('');
  }
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const calls = {
  snapshot, view, locate, inspect, shows, showsBusy, nextChange, nextPaint,
  aim, fromFrame, fromScreen, pressReport, whatIsAt, elementShowing, watchDrop, welcomesDrop, download,
  describeField, selectContent, readBack, approachValue, setValue, sliderState, focusRef,
  textKind, heldText, selectedCode, selectPiece, moveToEnd,
  clearChoices, beginChoice, finishChoice, beforeOpening, hasClosed, findOption, optionState, choiceBeside, shownChoice,
  splitForSegments, focusSegment, pasteLines,
  chooseScroller, finishScroll, drawMarks, drawOutlines, clearMarks,
  examine, bringIntoView, scrollToPlace, auditFrame, finishAudit,
  stillMotion, resumeMotion, pageBoxes, boxOfRef, boxesFromFrame,
  insertSecret, drawnText, drawCovers, clearCovers, findUnapproved, isUnclear, approve, checkModel,
  describeNumbered, letThrough, forgetHovering,
  ...collecting,
  secretBoxes: (/** @type {string[]} */ echoes, /** @type {string[]} */ searched) => secretBoxes(echoes, searched).map(wireBox),
  wholeText: () => ({ ...wholeText(), frameNames: allFrameNames() }),
  settle: async (/** @type {number} */ limit, /** @type {boolean} */ paint) => ({ ...await settle(limit, paint), printout: takePrint() }),
  begin: beginAction,
  typedByPerson,
  yieldToPerson() {
    setNamesToApprove([]);
    endAction();
    watchTyping();
  },
  takeBackFromPerson() {
    concealTyped();
    endAction();
    takeVanishedMessages('');
  },
  tookLastKey: () => !!lastKey?.defaultPrevented,
  read: (/** @type {string} */ ref, /** @type {boolean} */ links) => read(ref ? resolve(ref) : undefined, links),
  focusCodeEditor: (/** @type {string} */ ref) => void focusEditor(ref),
  pictureEdition() {
    rescan();
    return pictureEdition(liveRoots());
  },
  find: (/** @type {Matcher} */ asked) => find(asked, asAction),
  addressOf: (/** @type {string} */ ref) => addressOf(resolve(ref)),
  describe: (/** @type {string} */ ref) => describe(resolve(ref)),
};

/** @type {Element | null | undefined} */
let listenedTo;
let isWorkedByHand = false;

/** document.open() drops the window's listeners, and replaces the root element. */
function listenToInput() {
  if (listenedTo === document.documentElement) return;
  listenedTo = document.documentElement;
  if (isWorkedByHand) listenToPerson();
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu']) addEventListener(type, guardPress, true);
  watchForUnapproved(window);
  addEventListener('keydown', event => (lastKey = event), true);
  for (const type of ['pointerup', 'keyup']) addEventListener(type, noteInput, true);
  for (const type of ['pointermove', 'pointerdown', 'keydown', 'beforeinput', 'wheel']) addEventListener(type, forgetInput, { capture: true, passive: true });
}

/**
 * @param {string} channel Prefix of the events shared with the hook.
 * @param {boolean} byHand
 */
export function startObserver(channel, byHand) {
  isWorkedByHand = byHand;
  connectHook(channel);
  /** @type {(name: string, listener: (node: any) => void) => void} */
  const on = (name, listener) => hearHook(name, node => {
    followDocument();
    listener(node);
  });
  on('busy', workBegan);
  on('idle', workEnded);
  on('page', () => reportMover('page'));
  on('action', () => reportMover('action'));
  on('socket', sentOverSocket);
  on('answer', heardOverSocket);
  on('print', notePrint);
  on('shadow', adoptShadow);
  on('rules', noteRulesAdded);
  on('rule', noteRuleHeld);
  for (const name of ['rules', 'rule']) on(name, notePictureChange);
  for (const gesture of /** @type {const} */ (['press', 'hover', 'drop', 'wheel', 'capture'])) on(gesture, el => noteListener(gesture, el));
  followDocument();
  startJournal();
  window.navigation?.addEventListener('navigate', event => event.downloadRequest !== null && setDownloadRequested(true));
  listenToInput();

  let visit = 0;
  return {
    /**
     * @param {number} id Differs when the browser brings this document back from its cache.
     * @param {number} firstFreeRef
     * @param {string} name
     * @param {unknown[]} [args]
     */
    async call(id, firstFreeRef, name, args = []) {
      if (id !== visit) {
        forgetRefs();
        snapshotText = null;
        visit = id;
      }
      skipRefsBefore(firstFreeRef);
      if (name !== 'settle' && name !== 'pressReport') forgetInput();
      followDocument();
      listenToInput();
      try {
        return JSON.stringify({ value: await calls[name](...args), nextRef: nextFreeRef() });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return JSON.stringify({ cause: error.kind, message: error.message, advice: error.advice, nextRef: nextFreeRef() });
      }
    },
    adoptFrame: registerFrame,
    adoptShadow,
    takeOverPrint,
    shadowSuspect,
    clearSuspect,
    node: nodeOf,
    watchChooser,
    /** @type {(number: number, index: number) => File | undefined} */
    chosenFile: (number, index) => /** @type {HTMLInputElement} */ (numbered(number)).files?.[index],
    /** @type {(ref: string) => Element} */
    field: ref => fieldIn(resolve(ref)),
  };
}
