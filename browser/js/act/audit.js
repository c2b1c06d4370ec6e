// Runs axe-core, which Go has loaded into this world, on one frame at a time.

import { within } from '../observe/dom.js';
import { frameIdOf } from '../observe/frames.js';
import { resolve } from '../observe/refs.js';
import { Refusal } from '../observe/refusal.js';
/** @import Axe from 'axe-core' */

const LISTED_ELEMENTS = 5;

/** @type {Axe.RunOptions} */
let options = {};

/** @type {() => typeof Axe} */
const axe = () => Reflect.get(globalThis, 'axe');

/**
 * @param {string | Axe.SerialContextObject} scope A ref, '' for the whole document, or what the parent frame passed on.
 * @param {string[]} tags
 * @param {string[] | null} except
 * @param {string[] | null} ignored Refs.
 */
export async function auditFrame(scope, tags, except, ignored) {
  // Its preloading would fetch style sheets again, as if the page had.
  options = { runOnly: tags, rules: Object.fromEntries((except ?? []).map(id => [id, { enabled: false }])), preload: false, resultTypes: ['violations', 'incomplete'] };
  const whole = typeof scope === 'string' && (scope ? resolve(scope) : document.body);
  if (whole && ignored?.some(ref => within(whole, resolve(ref)))) throw new Refusal('invalid', 'Nothing is left to check, because all of it is ignored.');
  /** @type {any} */
  const given = typeof scope === 'string' ? { ...(scope && { include: [resolve(scope)] }) } : scope;
  const context = () => ({ ...withCopiedLists(given), exclude: [...(given.exclude ?? []), ...(ignored ?? []).map(resolve)] });
  const frames = axe().utils.getFrameContexts(context(), options).map(({ frameSelector, frameContext }) => {
    const el = axe().utils.shadowSelect(frameSelector);
    return { id: el && frameIdOf(el), scope: frameContext };
  });
  return { unmasked: JSON.stringify(await axe().runPartial(context(), options)), frames };
}

/** @type {(given: Record<string, unknown>) => object} axe-core changes the lists that it is given. */
const withCopiedLists = given => Object.fromEntries(Object.entries(given).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]));

/** @param {(string | null)[]} parts */
export async function finishAudit(parts) {
  const { violations, incomplete } = await axe().finishRun(parts.map(part => part && JSON.parse(part)), options);
  return [...violations, ...incomplete].map(result => ({
    rule: result.id, help: result.help, impact: result.impact, certain: violations.includes(result), count: result.nodes.length,
    elements: result.nodes.slice(0, LISTED_ELEMENTS).map(node => ({
      selector: node.target.flat().join(' » '),
      fault: [...node.all, ...node.none, ...node.any][0]?.message ?? '',
    })),
  }));
}
