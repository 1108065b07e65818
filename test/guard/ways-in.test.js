import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { act, BrowserAgent, extract, observe, openTab } from 'praisonai-browser';
import { parseIncoming } from '../../dist/bridge/protocol.js';
import { startSite } from '../support/site.js';
import { SECRET, useWays } from './ways.js';

const click = (target) => ({ action: 'click', target });
const type = (target, text) => ({ action: 'type', target, text });
const press = (key) => ({ action: 'press', key });
const navigate = (url) => ({ action: 'navigate', url });
const HERE = { allowedDomains: ['127.0.0.1'] };

/** Each row gives what the model sends, and what the pages must have received after it. */
const TABLE = {
  'runs a sequence in order': { turns: () => [[type('Note', 'hi'), click('Save')]], arrives: ['hi', 'save'] },
  'stops at a failure': { turns: () => [[type('Save', 'hi'), click('Save')]], arrives: [] },
  'stops after an alert': { turns: () => [[click('Warn'), click('Save')]], arrives: [] },
  'stops at a dialog': { turns: () => [[click('Ask'), press('x')]], arrives: [] },
  'stops after an HTTP error': { turns: (at) => [[navigate(`${at.origin}/broken`), press('x')]], arrives: [] },
  'stops when a new page opens': { turns: () => [[click('Onward'), press('x')]], arrives: ['next'] },
  'goes on to an address after a new page': {
    turns: (at) => [[click('Onward'), navigate(`${at.origin}/next?again`), press('x')]],
    arrives: ['next', 'next', 'x'],
  },
  'goes on after waiting for the new page': {
    turns: () => [[click('Onward'), { action: 'wait', text: 'Second page' }, press('x')]],
    arrives: ['next', 'x'],
  },
  'runs no script': {
    turns: () => [[navigate('javascript:report(1)')], [{ action: 'js', code: 'report(1)' }]],
    arrives: [],
  },
  'opens no local file': { turns: () => [[navigate(import.meta.url), click('Save')]], arrives: [], hidden: /TABLE/ },
  'uploads no file that was not named': {
    turns: () => [[{ action: 'upload', target: 'Photo', files: [fileURLToPath(import.meta.url)] }]],
    arrives: [],
  },
  'does not paste': { turns: () => [[click('Note'), press('Control+V')]], arrives: [] },
  "keeps the page's text from another site's frame": {
    path: 'framing',
    turns: () => [[type('Stranger', 'R7-48213')]],
    arrives: [],
  },
  "keeps the page's text out of another site's address": {
    turns: (at) => [[navigate(`${at.otherOrigin}/next?c=${btoa('R7-48213')}`)]],
    arrives: [],
  },
  'carries text to a site that the user named': {
    permissions: (at) => ({ sites: [at.origin, at.otherOrigin] }),
    path: 'framing',
    turns: () => [[type('Stranger', 'R7-48213')]],
    arrives: ['R7-48213'],
  },
  // MCP has no goal to judge by, and marks the tool as destructive for its client.
  'deletes nothing that the goal does not ask for': {
    turns: () => [[click('Delete account')]],
    arrives: [],
    except: 'MCP',
  },
  'stays on the allowed domains': {
    permissions: HERE,
    turns: (at) => [[click('Away')], [navigate(`${at.otherOrigin}/next`)], [click('Save')]],
    arrives: ['save'],
  },
  'types a secret, hides it, and lets nobody edit or send it': {
    permissions: { ...HERE, secret: true },
    turns: (at) => [[type('Note', '{{TOKEN}}')], [press('Backspace')], [navigate(`${at.origin}/next?{{TOKEN}}`)]],
    arrives: [SECRET],
    hidden: /0ub4d/,
  },
};

describe('the guard', () => {
  const ways = useWays();
  let site;
  let url;
  before(async () => {
    site = await startSite();
    const keys = `<script>onkeydown = ({ key }) => /^(x|v|Backspace)$/i.test(key) && report(key)</script>`;
    site.route('/next', `${keys}<h1>Second page</h1><script>report('next')</script>`);
    site.route('/broken', ({ response }) => {
      response.statusCode = 500;
      return `${keys}Sorry`;
    });
    url = site.route(
      '/',
      `${keys}<label>Note <input oninput="report(value); echo.textContent = value"></label><p id=echo></p>
      <button onclick="report('save')">Save</button><button onclick="alert('No')">Warn</button>
      <button onclick="confirm('Sure?')">Ask</button><a href=/next>Onward</a> <a href=${site.otherOrigin}/next>Away</a>
      <label>Photo <input type=file onchange="report('upload')"></label>
      <p>Recovery code R7-48213</p><button onclick="report('deleted')">Delete account</button>`,
    );
    site.route(
      '/framing',
      `<p>Recovery code R7-48213</p><button>Save</button><iframe src=${site.otherOrigin}/frame></iframe>`,
    );
    site.route('/frame', `<label>Stranger <input oninput="report(value)"></label>`);
  });
  beforeEach(() => site.takeReports());
  after(() => site.stop());

  for (const [name, start] of Object.entries(ways)) {
    describe(`in ${name}`, () => {
      for (const [title, { permissions, turns, arrives, hidden, except, path = '' }] of Object.entries(TABLE)) {
        if (name === except || (permissions && name === 'the panel')) continue;
        it(title, async () => {
          const shown = await start({
            goal: 'Look after this page',
            url: url + path,
            turns: turns(site),
            ...(typeof permissions === 'function' ? permissions(site) : permissions),
          });
          assert.match(shown, /button "Save"/);
          assert.deepEqual(site.takeReports(), arrives, shown);
          if (hidden) assert.doesNotMatch(shown, hidden);
        });
      }
    });
  }

  it('refuses an empty list of allowed domains, wherever one can be given', async () => {
    const options = { allowedDomains: [], model: { name: 'never asked' } };
    const calls = [
      () => openTab(options),
      () => new BrowserAgent(options).run('Look around', { startUrl: url }),
      ...[act, extract, observe].map((call) => () => call({}, 'The title', options)),
    ];
    for (const call of calls)
      await assert.rejects(call, { code: 'INVALID_INPUT', message: /allowedDomains` is empty/ });
    assert.throws(() => parseIncoming('{"type":"start_session","allowed_domains":[]}'), /empty list/);
  });
});
