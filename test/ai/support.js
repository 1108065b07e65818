import { openTab } from 'praisonai-browser';
import { findModel } from '../../dist/model/client.js';
import { createCli } from '../support/cli.js';
import { startModel } from '../support/model.js';
import { startSite } from '../support/site.js';

/** Sets up, for the enclosing suite, a site, a scripted endpoint and the bins; with `withTab`, a library tab too. */
export function useRig({ withTab = true } = {}) {
  const rig = {};
  let pages = 0;
  before(async () => {
    [rig.site, rig.endpoint] = await Promise.all([startSite(), startModel()]);
    rig.cli = createCli(rig.endpoint.env);
    rig.model = findModel(undefined, rig.endpoint.env);
    rig.options = { model: rig.model, home: rig.cli.home };
    if (withTab) rig.tab = await openTab({ home: rig.cli.home, engine: 'cdp', headless: true });
  });
  beforeEach(() => {
    rig.endpoint.script();
    rig.site.takeReports();
  });
  after(async () => {
    await rig.tab?.close();
    await rig.cli.dispose();
    rig.site.stop();
    rig.endpoint.stop();
  });
  rig.open = async (html, path = `/page-${++pages}`) => {
    const url = rig.site.route(path, html);
    await (withTab ? rig.tab.navigate(url) : rig.cli.ok('navigate', url));
    return url;
  };
  return rig;
}

export const range = (count, make = (index) => index) => Array.from({ length: count }, (_, index) => make(index));

/** A reply to `act`. `steps` gets the request. */
export function ready(steps, lasting = true) {
  return (request) => JSON.stringify({ outcome: 'ready', steps: steps(request), lasting });
}

/** The numbered lines of a request from `extract` or `observe`. */
export function linesIn(request) {
  const matches = request.messages[1].content.matchAll(/^(\d+): (.*)$/gm);
  return [...matches].map(([, number, text]) => ({ number: Number(number), text }));
}

export function finding(data, more) {
  return JSON.stringify({ list: Array.isArray(data), limit: null, data, next: null, unfinished: false, ...more });
}

/** A reply with an item for each line that `read` makes one of, context lines included, as a careless model's is. */
export function rowsBy(read, { next = /\[(e\d+) \w+ "(?:Next|Load more)"/, wrap = (items) => items, ...more } = {}) {
  return (request) => {
    const lines = linesIn(request);
    const items = lines
      .map(({ number, text }, index) => ({ _line: number, _value: read(text, lines[index + 1]?.text) }))
      .filter(({ _value }) => _value);
    return finding(wrap(items), { next: next.exec(request.messages[1].content)?.[1] ?? null, ...more });
  };
}
