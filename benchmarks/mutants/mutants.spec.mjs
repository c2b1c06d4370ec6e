// The flows of this folder, step for step, in Playwright Test. Each runs once for each of its mutants, on a fresh app.
import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { flows } from './flows.mjs';

const plan = JSON.parse(readFileSync(process.env.MUTANTS, 'utf8'));

/** The same rule as kindOf in flow/watcher.go. */
const kindOf = request => `${request.method()} ${new URL(request.url()).pathname.split('/').map(part => (/\d|^[A-Za-z_-]*[A-Z][A-Za-z_-]{15,}$/.test(part) && !/^[a-z]+\d$/.test(part) ? ':id' : part)).join('/')}`;

async function changeWire(page, { Kind: kind, Spared: spared, Answer: answer }, applied) {
  let seen = 0;
  await page.route(() => true, async route => {
    const request = route.request();
    const meant = kind ? kindOf(request) === kind : ['document', 'fetch', 'xhr'].includes(request.resourceType());
    if (!meant || ++seen <= spared) return route.fallback();
    applied();
    await new Promise(done => setTimeout(done, answer.Delay / 1e6));
    const headers = Object.fromEntries(Object.entries(answer.Header ?? {}).filter(([, values]) => values?.length).map(([name, values]) => [name, values.join('\n')]));
    return answer.Status ? route.fulfill({ status: answer.Status, headers, body: Buffer.from(answer.Body ?? '', 'base64') }) : route.fallback();
  });
}

plan.Cases.forEach(({ Flow: flow, App: app, Script: script, Wire: wire }, number) => {
  test(String(number), async ({ page, request }) => {
    const applied = () => test.info().annotations.push({ type: 'applied' });
    const base = await (await request.get(`${plan.Starter}/start?app=${app}`, { timeout: 0 })).text();
    try {
      page.on('console', message => message.text() === plan.Sign && applied());
      if (script) await page.addInitScript(script);
      if (wire) await changeWire(page, wire, applied);
      await flows[flow](page, base, expect);
    } finally {
      await request.get(`${plan.Starter}/stop?site=${base}`, { timeout: 0 });
    }
  });
});
