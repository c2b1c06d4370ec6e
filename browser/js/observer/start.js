// The observer's entry point, and the calls that Go makes into it.

let snapshotText = '';

/**
 * Ends the action and reports the whole frame.
 * @param {[number, number][] | null} knownUnrest From earlier visits to the same site.
 * @param {boolean} wantsText Even if it has not changed.
 */
function snapshot(knownUnrest, wantsText) {
  if (knownUnrest) importUnrest(knownUnrest);
  survey();
  endAction();
  const before = snapshotText;
  snapshotText = latest.text;
  return {
    url: location.href,
    title: clip(fold(document.title), 200),
    text: latest.text === before && !wantsText ? null : latest.text,
    notices: latest.notices,
    controls: latest.controls,
    look: latest.look,
    frames: latest.frames,
    affected: effects > 0,
    wrote: actionWrote,
    complaint: takeComplaint(),
    cut: latest.cut,
    vanished: takeVanishedMessages(before),
  };
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const calls = {
  snapshot, view, find, read, pageText, locate, inspect, shows, nextChange, settle,
  aim, fromFrame, fromScreen, pressReport, whatIsAt, elementShowing,
  describeField, selectContent, readBack, setValue, sliderValue, focusRef, movedFocus,
  clearChoices, beginChoice, finishChoice, beforeOpening, findOption,
  splitForSegments, focusSegment, pasteLines, newSelection,
  chooseScroller, finishScroll, drawMarks, clearMarks,
  insertSecret, drawnText, drawCovers, clearCovers, findGate, openGate,
  begin(/** @type {boolean} */ counts, /** @type {string[] | null} */ gated) {
    setGatedNames(gated ?? []);
    if (counts) openGates.clear();
    focusBefore = focusedElement();
    selectedBefore = selectedText();
    return beginAction(counts);
  },
  describe: (/** @type {string} */ ref) => describe(resolve(ref)),
};

/** @param {string} channel Prefix of the events shared with the hook. */
function startObserver(channel) {
  hookChannel = channel;
  /** @type {(name: string, listener: (node: any) => void) => void} */
  const on = (name, listener) => hookBus.addEventListener(channel + name, event => {
    followDocument();
    listener(/** @type {FocusEvent} */ (event).relatedTarget);
  });
  on('busy', () => unfinished++);
  on('idle', () => --unfinished <= 0 && onFinished());
  on('page', () => (reportedMover = 'page'));
  on('action', () => (reportedMover = 'action'));
  on('shadow', adoptShadow);
  for (const [gesture, elements] of Object.entries(listeners)) on(gesture, el => elements.add(el));
  followDocument();
  startJournal();
  window.navigation?.addEventListener('navigate', event => (downloadRequested ||= event.downloadRequest !== null));
  const guardPresses = () => {
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu']) addEventListener(type, guardPress, true);
    watchGates(window);
  };
  guardPresses();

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
        referents.clear();
        snapshotText = '';
        visit = id;
      }
      nextRef = Math.max(nextRef, firstFreeRef);
      followDocument();
      guardPresses(); // document.open() drops listeners.
      try {
        return JSON.stringify({ value: await calls[name](...args), nextRef });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return JSON.stringify({ cause: error.kind, message: error.message, nextRef });
      }
    },
    /** @type {(el: Element, id: string) => void} */
    adoptFrame(el, id) {
      outdateSurvey();
      frameIds.set(el, id);
      frameElements.set(id, new WeakRef(el));
    },
    adoptShadow,
    /** @type {(i: number) => Element} */
    shadowSuspect(i) {
      checkedHosts.add(shadowSuspects[i]);
      return shadowSuspects[i];
    },
    /** @param {number} i */
    clearSuspect: i => void plainTags.add(shadowSuspects[i].localName),
    /** @type {(ref: string) => Element} */
    field: ref => fieldIn(resolve(ref)),
  };
}
