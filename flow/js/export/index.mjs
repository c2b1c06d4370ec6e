// All that an exported flow imports. These files need nothing but Playwright Test.

import { test as base } from '@playwright/test';
import { Flow } from './flow.mjs';
import { ENGINE } from './targets.mjs';

export { expect } from './matchers.mjs';
export { byButton, byLabel, byName, byTestId, byText, container, inCSS, inFrame, inRow, named, position, saying, section } from './targets.mjs';
export { env, unquoted } from './values.mjs';
export { contains, exactly, literally, pattern, whole, words } from './words.mjs';

/** Flows limit each step. This only ends a test whose page has hung. */
const TEST_TIMEOUT = 600_000;

export const test = base.extend(/** @type {import('@playwright/test').Fixtures<{flow: Flow}, {engine: void}, import('@playwright/test').PlaywrightTestArgs, import('@playwright/test').PlaywrightWorkerArgs>} */ ({
  engine: [async ({ playwright }, use) => {
    await playwright.selectors.register('webagent', { content: ENGINE }, { contentScript: true });
    await use();
  }, { scope: 'worker', auto: true }],

  flow: async ({ page }, use, info) => {
    info.setTimeout(info.timeout && Math.max(info.timeout, TEST_TIMEOUT));
    const flow = new Flow(page);
    await use(flow);
    flow.close();
  },
}));
