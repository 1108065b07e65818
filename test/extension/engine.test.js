import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { basename } from 'node:path';
import { runBrowserAgentWithProgress } from '../../index.js';
import { createCli } from '../support/cli.js';
import { done, refIn, startModel } from '../support/model.js';
import { addSignupForm, startSite } from '../support/site.js';
import { eventually, healthOf, launchWatched, untilIdle } from './support.js';

describe('the extension engine', () => {
  let site;
  let model;
  let cli;
  let chrome;
  const page = (...args) => cli.ok(...args, '--engine', 'extension');

  before(async () => {
    [site, model] = await Promise.all([startSite(), startModel()]);
    cli = createCli(model.env);
    chrome = await launchWatched(cli, '--url', addSignupForm(site));
  });
  after(async () => {
    await cli.dispose();
    site.stop();
    model.stop();
  });

  it('completes a goal in the launched tab, with no --engine, and lets go of it', async () => {
    model.script(
      (request) => [
        ['type', { target: refIn(request, 'Full name'), text: 'Ada' }],
        ['click', { target: refIn(request, 'Register') }],
      ],
      done('Joined'),
    );
    const { stdout, output } = await cli.ok('run', 'Sign Ada up', '--url', site.origin, '-v');
    assert.match(stdout, /Joined/);
    assert.match(output, /URL \(context only; extension uses the active tab\)/);
    assert.match(output, /start_automation delivered to extension/);
    assert.ok(site.requests.some((url) => url.includes('/joined?name=Ada')));
    await eventually(async () => (await chrome.heldTabs()).length === 0);
    assert.equal((await healthOf(cli)).extension_busy, false);
  });

  it('holds and marks only the active tab and the tabs opened from it', async () => {
    site.route('/child', '<h1>Child</h1>');
    await chrome.openTab(site.route('/private', '<h1>Private</h1>'));
    const given = await chrome.openTab(site.route('/given', '<a href=/child target=_blank>Open</a>'));
    await page('click', 'text=Open');
    await chrome.openTab(site.route('/later', '<h1>Later</h1>'));
    const { stdout } = await page('pages');
    assert.deepEqual(stdout.match(/\/(given|child|private|later|joined)/g), ['/given', '/child']);
    assert.equal((await chrome.heldTabs()).length, 2);
    assert.equal(await chrome.inWorker(`chrome.action.getBadgeText({ tabId: ${given} })`), 'ON');
    await cli.ok('close', '--engine', 'extension');
    await eventually(async () => (await chrome.heldTabs()).length === 0);
    await eventually(async () => (await chrome.inWorker(`chrome.action.getBadgeText({ tabId: ${given} })`)) === '');
  });

  it("opens a blank tab when the active one is Chrome's own", async () => {
    await chrome.openTab('chrome://version');
    const url = site.route('/plain', '<p>Plain');
    await cli.ok('run', `go to ${url}; expect "Plain"`, '--url', url);
    assert.ok((await chrome.targets()).some((target) => target.url.startsWith('chrome://version')));
  });

  it('gets away from a security warning, on which Chrome refuses every command', async () => {
    const making = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout - -subj /CN=untrusted';
    const pem = execFileSync('openssl', making.split(' '), { stdio: 'pipe' });
    const server = createServer({ key: pem, cert: pem }).listen(0, '127.0.0.1').unref();
    await once(server, 'listening');
    const untrusted = `https://127.0.0.1:${server.address().port}/`;
    const url = site.route('/safe', '<p>Safe');
    const failing = async (...args) => (await cli.browser(...args, '--engine', 'extension')).stderr;
    assert.match(await failing('navigate', untrusted), /certificate is not trusted/);
    assert.match(await failing('snapshot'), /security warning.*Navigate to another page/);
    assert.match((await page('navigate', url)).stdout, /Safe/);
    await page('close');

    const warned = await chrome.openTab(untrusted);
    assert.match((await page('navigate', url)).stdout, /Safe/);
    assert.equal((await chrome.inWorker(`chrome.tabs.get(${warned})`)).url, untrusted);
    server.close();
  });

  it('lets a goal in between page commands, whose refs are not used again', async () => {
    const url = site.route('/refs', '<button onclick="report(1)">Pay</button>');
    await page('navigate', url);
    const refOf = async () => /\[(e\d+) button "Pay"/.exec((await page('snapshot')).stdout)[1];
    const old = await refOf();
    await cli.ok('run', 'expect "Pay"', '--url', url);
    assert.notEqual(await refOf(), old);
    assert.match((await cli.browser('click', old, '--engine', 'extension')).output, /stale/);
    assert.deepEqual(site.takeReports(), []);
  });

  it('keeps a download that begins in a new tab, under its name', async () => {
    site.route(
      '/file',
      ({ response }) =>
        void response.writeHead(200, { 'content-disposition': 'attachment; filename="sums.csv"' }).end('1,2'),
    );
    await page('navigate', site.route('/files', '<a href=/file target=_blank>Get</a>'));
    const [, path] = /Downloaded (.*)/.exec((await page('click', 'text=Get')).stdout);
    assert.deepEqual([basename(path), readFileSync(path, 'utf8')], ['sums.csv', '1,2']);
  });

  it("keeps even a popup's first request within the allowed domains, and leaves the person's tabs alone", async () => {
    const away = `${site.otherOrigin}/away`;
    const own = await chrome.openTab(site.route('/own', '<p>Own'));
    const url = site.route(
      '/fenced',
      `<a href=# onclick="href = '${away}?link'" target=_blank rel=noreferrer>Link</a>
      <button onclick="window.open('').fetch('${away}?fetch'); window.open('${away}?popup', '', 'width=300')">Popups</button>`,
    );
    await chrome.openTab(url);
    for (const name of ['Link', 'Popups']) {
      await chrome.openTab(url);
      model.script(async (request) => {
        await chrome.inWorker(`chrome.tabs.update(${own}, { url: '${site.otherOrigin}/own?${name}' })`);
        await eventually(() => site.requests.some((each) => each.endsWith(`/own?${name}`)));
        return [['click', { target: refIn(request, name) }]];
      }, done('Tried'));
      await cli.ok('run', `Try ${name}`, '--url', url, '--allow-domain', '127.0.0.1');
    }
    assert.ok((await chrome.targets()).some((target) => target.url.startsWith(away)));
    assert.deepEqual(
      site.requests.filter((each) => each.includes('/away')),
      [],
    );
    await eventually(
      async () => (await chrome.inWorker('chrome.declarativeNetRequest.getSessionRules()')).length === 0,
    );
  });

  it("holds act's popups and requests to the allowed domains, and then lets them go", async () => {
    const away = `${site.otherOrigin}/beyond`;
    const html = `<button onclick="fetch('${away}?fetch'); window.open('${away}?popup')">Leave</button>`;
    await page('navigate', site.route('/limited', html));
    await cli.browser('act', 'click Leave', '--allow-domain', '127.0.0.1', '--engine', 'extension');
    assert.ok((await chrome.targets()).some(({ url }) => url === `${away}?popup`));
    await page('navigate', site.route('/beyond', 'Beyond').replace(site.origin, site.otherOrigin));
    assert.deepEqual(
      site.requests.filter((each) => each.includes('/beyond')),
      [away],
    );
  });

  it("runs a library user's goal in the bridge, with that session's model and step limit", async () => {
    await chrome.openTab(site.route('/count', '<button onclick="this.textContent += 1">More</button>'));
    model.script([['click', { target: 'button' }]]);
    const seen = [];
    const options = { env: cli.env, model: 'named-model', maxSteps: 2, onProgress: ({ state }) => seen.push(state) };
    const { status, steps, sessionId } = await runBrowserAgentWithProgress('Count for ever', options);
    assert.deepEqual([status, steps.length, seen], ['stopped', 2, ['running', 'ok', 'running', 'ok']]);
    assert.deepEqual(
      model.requests.map((request) => request.model),
      ['named-model', 'named-model'],
    );
    assert.match((await cli.ok('history', sessionId)).stdout, /Count for ever/);
  });

  it("stops a library user's goal at its timeout", async () => {
    model.script(() => undefined);
    await assert.rejects(runBrowserAgentWithProgress('Think it over', { env: cli.env, timeout: 0.3 }), {
      code: 'TIMEOUT',
    });
    await untilIdle(cli);
  });

  it('refuses settings that only another engine can honour', async () => {
    const { code, output } = await cli.browser('snapshot', '--engine', 'extension', '--proxy', site.origin);
    assert.equal(code, 2);
    assert.match(output, /--proxy needs --engine cdp/);
  });

  it('passes doctor', async () => {
    const { json } = await cli.ok('doctor', 'extension', '--port', String(chrome.port), '--json');
    assert.deepEqual(
      json.results.map(({ status }) => status),
      ['pass', 'pass', 'pass'],
    );
    assert.equal(json.results[1].message, 'Extension connected to bridge (1 connection(s))');
  });

  it('reloads, and works afterwards', async () => {
    const before = await chrome.find('offscreen.html');
    await cli.ok('reload');
    assert.notEqual((await chrome.find('offscreen.html')).id, before.id);
    await cli.ok('run', 'expect "More"', '--url', site.origin);
  });
});
