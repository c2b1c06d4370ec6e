// Scrolls through a list that draws only the rows in sight, to see the others.

import { EVERYWHERE } from '../observe/bands.js';
import { elementAt } from '../observe/dom.js';
import { LineWriter } from '../observe/lines.js';
import { pageScroller } from '../observe/panes.js';
import { styleOf } from '../observe/pass.js';
import { plainText } from '../observe/read.js';
import { settle } from '../settle/settle.js';
import { nextPaint } from '../settle/timing.js';
import { actionMutationCount } from '../settle/watch.js';
/** @import { Line } from '../observe/lines.js' */
/** @import { PartlyDrawn } from '../observe/read.js' */

/** How long one step waits for rows that have to be fetched, in milliseconds. */
const STEP_LIMIT = 1000;
/** An editor has all its lines at hand. */
const EDITOR_LIMIT = 150;
/** Some grids draw their cells over several frames. */
const MAX_FRAMES = 20;
const OVERLAP = 0.9;

export class Sweep {
  /** @param {PartlyDrawn} list */
  constructor({ el, lines, byWheel }) {
    this.el = el;
    this.lines = lines;
    this.byWheel = byWheel;
    // An editor may well have a real pane inside, and that can be moved exactly.
    const inner = byWheel && [...el.querySelectorAll(':scope > *')].find(child => /auto|scroll/.test(styleOf(child).overflowY) && child.textContent?.trim());
    this.pane = byWheel ? inner || null : el;
    /** Where it is: in pixels, or without a pane, in turns of the wheel from where it was. */
    this.position = this.pane?.scrollTop ?? 0;
    this.origin = this.position;
  }

  /** @returns {Promise<boolean>} Whether other rows are drawn now. */
  async redraw() {
    const before = new Set(this.texts());
    for (let frames = 0, seen = -1; frames < MAX_FRAMES && seen !== actionMutationCount(); frames++) {
      seen = frames ? actionMutationCount() : -1;
      await nextPaint();
    }
    this.look();
    // Rows that wait for their data are blank, or all say the same.
    const texts = this.texts();
    if (!texts.some(text => !before.has(text)) || (!this.byWheel && (new Set(texts).size < texts.length * 0.8 || !this.fillsPane()))) {
      await settle(this.byWheel ? EDITOR_LIMIT : STEP_LIMIT, true);
      this.look();
    }
    return !!this.pane || this.texts().some(text => !before.has(text));
  }

  /** @type {(line: Line) => number} How far down the list a line is, roughly. An editor's lines move as they are measured. */
  placeOf({ owner }) {
    const top = this.el === pageScroller() ? 0 : this.el.getBoundingClientRect().top;
    return this.byWheel ? 0 : Math.round((owner.getBoundingClientRect().top - top + this.el.scrollTop) / 8);
  }

  look() {
    this.lines = new LineWriter(EVERYWHERE).write(this.el === pageScroller() ? undefined : this.el);
  }

  /** @returns {string[]} */
  texts() {
    return this.lines.map(line => plainText(line));
  }

  /** @returns {boolean} Whether rows reach from the top of what is in sight to its bottom. */
  fillsPane() {
    const { top, bottom } = this.el === pageScroller() ? { top: 0, bottom: innerHeight } : this.el.getBoundingClientRect();
    const tops = this.lines.map(line => line.owner.getBoundingClientRect().top);
    return [0, 1, 2].every(third => tops.some(each => Math.floor((each - top) * 3 / (bottom - top)) === third));
  }

  /** @type {(down: boolean) => Promise<boolean>} */
  async turnWheel(down) {
    const box = this.el.getBoundingClientRect();
    const hit = elementAt(box.left + box.width / 2, box.top + box.height / 2);
    const target = hit && this.el.contains(hit) ? hit : this.lines.at(-1)?.owner ?? this.el;
    const deltaY = Math.round(box.height * OVERLAP) * (down ? 1 : -1);
    // Editors still read the older field, which counts the other way and in larger steps.
    const init = { deltaY, wheelDeltaY: -deltaY * 2, bubbles: true, cancelable: true, composed: true };
    target.dispatchEvent(new WheelEvent('wheel', init));
    const moved = await this.redraw();
    if (moved) this.position += down ? 1 : -1;
    return moved;
  }

  /** @type {(position: number, deadline?: number) => Promise<boolean>} Whether it got there, or to the end before that. */
  async moveTo(position, deadline = Infinity) {
    if (this.pane) {
      this.pane.scrollTo({ top: Math.max(0, position), behavior: 'instant' });
      await this.redraw();
      this.position = this.pane.scrollTop;
      return true;
    }
    while (this.position !== position && await this.turnWheel(position > this.position)) if (performance.now() > deadline) return false;
    return true;
  }

  /** @returns {Promise<boolean>} False at the end. */
  async next() {
    const { pane, position } = this;
    if (!pane) return this.turnWheel(true);
    const top = pane === pageScroller() ? 0 : pane.getBoundingClientRect().top;
    const sight = Math.min(pane.clientHeight, innerHeight);
    // Rows that are drawn below the edge need not be drawn again.
    const drawn = Math.max(...this.lines.slice(-20).map(line => line.owner.getBoundingClientRect().top - top));
    const stride = Math.min(Math.max(sight * OVERLAP, drawn - sight / 4), sight * 3);
    if (position + pane.clientHeight >= pane.scrollHeight - 1) return false;
    await this.moveTo(position + stride);
    return this.position > position;
  }

  /**
   * Shows `look` every part of the list from its start, until that has seen enough.
   * @type {(look: (lines: Line[]) => boolean, deadline: () => number) => Promise<boolean>} Whether it came to the end.
   */
  async run(look, deadline) {
    if (!await this.moveTo(-Infinity, deadline())) return false;
    while (!look(this.lines) && performance.now() < deadline()) if (!await this.next()) return true;
    return false;
  }
}
