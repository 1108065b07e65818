import assert from 'node:assert/strict';
import { renderResult } from '../../dist/page/results.js';

let pages = 0;

export const button = (label, attributes = '') =>
  `<button ${attributes} onclick="report('${label}')">${label}</button>`;

/** What a test does with a tab, in the terms of someone who uses it. */
export function userOf(tab, site, folder) {
  const perform = (action, args, call) => tab.perform({ action, ...args }, { downloadDir: folder, ...call });
  const user = {
    tab,
    site,
    folder,
    seen: '',
    perform,
    /** Performs an action and gives its result as text. */
    do: async (action, args, call) => renderResult(await perform(action, args, call)),
    click: (target, args) => user.do('click', { target, ...args }),
    type: (target, text, args) => user.do('type', { target, text, ...args }),
    select: (target, option) => user.do('select', { target, option }),
    js: async (code) => (await perform('js', { code })).data.value,
    async look(options) {
      user.seen = (await tab.observe(options)).text;
      return user.seen;
    },
    /** Responses that never end. A browser keeps only a few connections to a site, so they are cut after the test. */
    hanging: [],
    hang: (path, start = () => {}) =>
      site.route(path, ({ response }) => {
        user.hanging.push(response);
        start(response);
      }),
    serve: (html) => site.route(`/page${++pages}`, html),
    async open(html) {
      await perform('navigate', { url: user.serve(html) });
      return user.look();
    },
    /** The ref of the element with this name in the last snapshot. */
    ref(name, nth = 0) {
      const refs = [...user.seen.matchAll(/\[(e\d+) \w+ "((?:[^"\\]|\\.)*)"/g)].filter((match) => match[2] === name);
      assert(refs[nth], `No ref for "${name}" in:\n${user.seen}`);
      return refs[nth][1];
    },
    refused: (code, message, action, args, call) =>
      assert.rejects(perform(action, args, { patienceMs: 200, ...call }), { code, message }),
    /** Checks what the page itself reported since the last check. */
    happened: (...expected) => assert.deepEqual(site.takeReports(), expected),
    /** A snapshot's lines, without the header and with every ref as `e`. */
    body: (text = user.seen) =>
      text
        .split('\n')
        .slice(1)
        .join('\n')
        .replace(/\[e\d+ /g, '[e '),
  };
  return user;
}
