// Checks what the page model has pieced together against a reading from scratch. Tests and the audit call it.

import { LineWriter } from '../observe/lines.js';
import { nameOf } from '../observe/names.js';
import { inOnePass } from '../observe/pass.js';
import { screenBand } from '../observe/view.js';
import { rescan } from '../settle/watch.js';
import { editsBetween } from './edits.js';
import { latestScan } from './lastscan.js';
import { STAMPS } from './noise.js';
import { Reader } from './parts.js';
import { alwaysReadSheets, printed } from './scan.js';
/** @import { Control } from '../observe/walk.js' */
/** @import { Scan } from './lastscan.js' */
/** @import { Part } from './parts.js' */

/** @type {(scan: Omit<Scan, 'cost' | 'knowsStyles'>, skips: boolean, idOf: (el: Element) => number) => Record<string, string>} */
function account({ text, lines, controls, look, notices, fixed, frames }, skips, idOf) {
  /** @type {(part: string | Control) => string} */
  const written = part => (typeof part === 'string' ? part : `[${part.role} ${idOf(part.el)} ${part.name ?? nameOf(part.el, part.role)}]`);
  const view = () => Object.assign(new LineWriter(screenBand()), { skips }).write().map(({ parts }) => parts.map(written).join('').trim() + '\n').join('');
  return {
    // Whether a time is blanked depends on when it was read.
    text: text.replace(STAMPS, '').replace(/ +/g, ''),
    figures: JSON.stringify({ lines, controls, look, notices, fixed: fixed.map(idOf), frames }) + '\n',
    view: skips ? inOnePass(view) : view(),
  };
}

/** @type {(kept: Part | undefined, fresh: Part) => string} The way down to the first part that differs. */
function firstDifference(kept, fresh) {
  /** @type {(part: Part | undefined) => string} */
  const summary = part => JSON.stringify(part && [part.presence, part.look, part.state, part.value, part.kids.map(kid => (typeof kid === 'string' ? kid : kid.tag))]);
  const name = [fresh.tag, ...fresh.el.classList].join('.');
  if (summary(kept) !== summary(fresh)) return `${name} is kept as ${summary(kept)?.slice(0, 200)} and reads ${summary(fresh).slice(0, 200)}`;
  const inner = fresh.kids.map((kid, i) => (typeof kid === 'string' ? '' : firstDifference(/** @type {Part} */ (kept?.kids[i]), kid))).find(Boolean);
  return inner ? `${name} > ${inner}` : '';
}

/** @returns {{faults: string[], text: string}} From now on, the frame is treated as a large one. */
export function checkModel() {
  rescan();
  /** @type {Map<Element, number>} */
  const ids = new Map();
  /** @type {(el: Element) => number} */
  const idOf = el => ids.get(el) ?? ids.set(el, ids.size).size - 1;
  const root = new Reader(() => {}).read(document.documentElement, 0, 0);
  const fresh = printed(root, false);
  const [have, want] = [account(latestScan(), true, idOf), account(fresh, false, idOf)];
  alwaysReadSheets();
  /** @type {(from: string, to: string) => string} */
  const added = (from, to) => JSON.stringify(editsBetween(from, to).map(({ add }) => add).join('').slice(0, 500));
  const faults = Object.keys(want).filter(name => have[name] !== want[name]).map(name => `${name}: has ${added(want[name], have[name])}, lacks ${added(have[name], want[name])}`);
  if (faults.length) faults.push(firstDifference(latestScan().root ?? undefined, root));
  return { faults, text: latestScan().text };
}
