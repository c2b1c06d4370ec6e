// What is on the screen, and in a margin around it.

import { PANE_MARGIN } from './bands.js';
import { findBlocker, isBehind } from './layers.js';
import { LineWriter } from './lines.js';
import { hiddenExtent, pageScroller } from './panes.js';
import { inOnePass } from './pass.js';
import { keepSuspects } from './suspects.js';
import { withRefs } from './wire.js';
/** @import { Box } from './dom.js' */

const MAX_VIEW_LINES = 1200;

/** @returns {Box} */
export const screenBand = () => ({ left: -PANE_MARGIN, top: -PANE_MARGIN, right: innerWidth + 400, bottom: innerHeight + 400 });

/** @param {Box | null} band In this frame's own coordinates; null for the top frame. */
export const view = band => inOnePass(() => viewOf(band));

/** @param {Box | null} band */
function viewOf(band) {
  const writer = new LineWriter(band ?? screenBand());
  const all = writer.write().slice(0, MAX_VIEW_LINES);
  const blocker = findBlocker();
  const front = blocker ? all.filter(line => !isBehind(line.owner, blocker)) : all;
  // An empty layer, such as a spinner's veil, leaves nothing better to show than what it covers.
  const lines = front.length ? front : all;
  const scroller = pageScroller();
  return {
    lines: withRefs([...lines.filter(line => line.dialog), ...lines.filter(line => !line.dialog)], true),
    covered: front.length < all.length,
    more: scroller && lines.length === all.length ? hiddenExtent(scroller, band ? 8 : PANE_MARGIN, band ? 8 : 400) : '',
    suspects: keepSuspects(writer.suspects),
  };
}
