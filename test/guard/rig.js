import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openTab } from 'praisonai-browser';
import { runAgent } from '../../dist/agent/loop/loop.js';
import { findModel } from '../../dist/agent/model/client.js';
import { done, shownIn, startModel } from '../support/model.js';
import { startSite } from '../support/site.js';

export const click = (name) => ['click', { target: `"${name}"` }];
export const type = (name, text, submit) => ['type', { target: `"${name}"`, text, submit }];
export const press = (key) => ['press', { key }];
export const navigate = (url) => ['navigate', { url }];
export const redirect = (to) => (call) =>
  void call.response.writeHead(302, { location: typeof to === 'function' ? to(call.url) : to }).end();
/** A field that reports what it is given. */
export const field = (name, more = '') => `<label>${name} <input ${more} oninput="report(value)"></label>`;
export const button = (name, more = '') => `<button ${more} onclick="report(textContent)">${name}</button>`;

/**
 * Sets up, for the enclosing suite, one tab, a scripted model and two loopback sites. With `proxied`, the first
 * site is the browser's proxy and so answers for every host name, which lets a test have public sites.
 */
export function useGoals({ proxied = false } = {}) {
  const rig = {};
  let endpoint;
  before(async () => {
    [rig.a, rig.b, endpoint] = await Promise.all([startSite(), startSite(), startModel()]);
    rig.home = mkdtempSync(join(tmpdir(), 'praisonai-guard-'));
    rig.tab = await openTab({
      home: rig.home,
      engine: process.env.GUARD_ENGINE ?? 'cdp',
      headless: true,
      proxy: proxied ? rig.a.origin : undefined,
    });
  });
  beforeEach(() => {
    for (const site of [rig.a, rig.b]) {
      site.takeReports();
      site.requests.length = 0;
    }
  });
  after(async () => {
    await rig.tab.close();
    for (const server of [rig.a, rig.b, endpoint]) server.stop();
    rmSync(rig.home, { recursive: true, force: true, maxRetries: 5 });
  });

  /** One reply for each call. `verdict` is what the model says when it is asked whether the goal covers an action. */
  rig.run = async (goal, startUrl, calls, { verdict = 'no', ...options } = {}) => {
    const left = [...calls];
    const judged = [];
    endpoint.script((request) => {
      if (!request.tools) return judged.push(shownIn(request)) && verdict;
      const next = left.shift();
      return next ? [typeof next === 'function' ? next(shownIn(request)) : next] : done('Finished');
    });
    const model = findModel('m', endpoint.env);
    const outcome = await runAgent({ goal, startUrl, model, tab: rig.tab, maxSteps: 40, ...options });
    const errors = outcome.steps.flatMap(({ error }) => error?.error ?? []);
    return { ...outcome, judged, errors, shown: endpoint.requests.map(shownIn).join('\n') };
  };
  return rig;
}
