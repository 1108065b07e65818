import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import CDP from 'chrome-remote-interface';
import { WebSocketServer } from 'ws';
import { EXTENSION_ID, EXTENSION_ORIGIN } from '../../dist/bridge/handshake.js';
import { openTab } from '../../dist/index.js';
import { createCli } from '../support/cli.js';
import { startModel } from '../support/model.js';
import { startSite } from '../support/site.js';
import {
  bridgePortOf,
  eventually,
  healthOf,
  lastSessionOf,
  launchWatched,
  startBridge,
  untilConnected,
  untilIdle,
} from './support.js';

describe('the extension under faults', () => {
  let site;
  let model;
  let cli;
  let bridge;
  let chrome;
  let url;
  let tabId;
  const lastSession = () => lastSessionOf(cli);
  const untilDetached = () => eventually(async () => (await chrome.heldTabs()).length === 0);

  /** In this process, which is much quicker than starting a command. */
  async function works() {
    const tab = await openTab({ engine: 'extension', home: cli.home });
    await tab.click('text=Pay').finally(() => tab.close());
    assert.deepEqual(site.takeReports(), ['paid']);
    await untilIdle(cli);
  }

  /** A run that has clicked once, and now waits for a reply that never comes. */
  async function startStalledRun() {
    model.script([['click', { target: 'button' }]], () => undefined);
    const run = cli.start('praisonai', ['browser', 'run', 'Pay, then think', '--url', url]);
    await eventually(() => model.requests.length === 2);
    assert.deepEqual(site.takeReports(), ['paid']);
    return run;
  }

  async function stopWorker() {
    const worker = await chrome.find('background.js');
    await chrome.closeTarget(worker);
    await eventually(async () => !(await chrome.targets()).some(({ id }) => id === worker.id));
  }

  /** Resolves when the extension has connected anew. */
  async function closeOffscreenDocument() {
    await chrome.inWorker(`new Promise((resolve) => {
      chrome.storage.session.onChanged.addListener(({ link }) => link?.newValue.state === 'connected' && resolve());
      chrome.offscreen.closeDocument();
    })`);
    await untilConnected(cli);
  }

  async function killBridge() {
    bridge.child.kill('SIGKILL');
    await bridge.result;
  }

  async function restartBridge(...args) {
    bridge = await startBridge(cli, ...args);
    await untilConnected(cli);
  }

  before(async () => {
    [site, model] = await Promise.all([startSite(), startModel()]);
    cli = createCli(model.env);
    url = site.route('/shop', `<button onclick="report('paid')">Pay</button>`);
    bridge = await startBridge(cli, '--port', '0');
    chrome = await launchWatched(cli);
    tabId = await chrome.openTab(url);
  });
  after(async () => {
    bridge.child.kill();
    await cli.dispose();
    site.stop();
    model.stop();
  });

  it('cancels a run whose tab is closed', async () => {
    const { result } = await startStalledRun();
    await chrome.inWorker(`chrome.tabs.remove(${tabId})`);
    assert.match((await result).output, /tab was closed/);
    const { status, ended_at } = await lastSession();
    assert.deepEqual([status, typeof ended_at], ['cancelled', 'number']);
    await untilIdle(cli);
    tabId = await chrome.openTab(url);
  });

  for (const signal of ['SIGKILL', 'SIGINT']) {
    it(`cancels the session and lets go of the tab when the CLI gets ${signal}`, async () => {
      const { child, result } = await startStalledRun();
      child.kill(signal);
      assert.equal((await result).code, signal === 'SIGINT' ? 0 : null);
      await Promise.all([untilIdle(cli), untilDetached()]);
      const { status, steps } = await lastSession();
      assert.deepEqual([status, steps], ['cancelled', 1]);
    });
  }

  it("stops a run when the person cancels in Chrome's bar", async () => {
    const { result } = await startStalledRun();
    const source = `{ tabId: ${tabId} }`;
    await chrome.inWorker(
      `chrome.debugger.detach(${source}).then(() => chrome.debugger.onDetach.dispatch(${source}, 'canceled_by_user'))`,
    );
    assert.equal((await result).code, 1);
    assert.equal((await lastSession()).status, 'stopped');
  });

  it('says that the page crashed, and lets page commands go on', async () => {
    const page = (...args) => cli.browser(...args, '--engine', 'extension');
    await page('snapshot');
    const target = (await chrome.targets()).find((each) => each.url === url);
    const client = await CDP({ host: '127.0.0.1', port: chrome.port, target, local: true });
    client.send('Page.crash').catch(() => {});
    await once(client, 'Inspector.targetCrashed');
    await client.close();
    assert.match((await page('snapshot')).output, /crashed/);
    assert.match((await page('navigate', url)).output, /button "Pay"/);
    await cli.ok('close', '--engine', 'extension');
  });

  it('works after its service worker is stopped', async () => {
    await stopWorker();
    assert.equal((await healthOf(cli)).extension_connections, 1);
    await works();
  });

  it('ends a run whose service worker is stopped, and works afterwards', async () => {
    const { result } = await startStalledRun();
    await stopWorker();
    const { code, output } = await result;
    assert.equal(code, 2);
    assert.match(output, /service worker/);
    await untilDetached();
    await works();
  });

  it('replaces an offscreen document that is gone', async () => {
    const before = await chrome.find('offscreen.html');
    await closeOffscreenDocument();
    assert.notEqual((await chrome.find('offscreen.html')).id, before.id);
    await works();
  });

  it('ends a run whose bridge is killed during an action, sends nothing twice, and follows the next bridge, as page commands do', async () => {
    let release;
    await cli.ok('snapshot', '--engine', 'extension');
    site.route('/held', () => new Promise((resolve) => (release = resolve)));
    await chrome.openTab(site.route('/slow', `<button onclick="report('paid'); location = '/held'">Pay</button>`));
    const running = cli.browser('run', 'click "Pay"', '--url', url);
    await eventually(() => release);
    await killBridge();
    const { code, output } = await running;
    release('<p>Done');
    assert.equal(code, 1);
    assert.match(output, /outcome unknown/);
    assert.match(output, /connection to the PraisonAI Browser bridge was lost/);
    assert.equal((await lastSession()).status, 'failed');
    await untilDetached();
    await restartBridge('--port', '0');
    assert.deepEqual(site.takeReports(), ['paid']);
    tabId = await chrome.openTab(url);
    await works();
    assert.match((await cli.ok('snapshot', '--engine', 'extension')).stdout, /button "Pay"/);
    await cli.ok('close', '--engine', 'extension');
  });

  describe('with outsiders', () => {
    const trySocket = (port) => `new Promise((resolve) => {
      const socket = new WebSocket('ws://127.0.0.1:${port}/ws');
      socket.onmessage = ({ data }) => resolve(data);
      socket.onclose = () => resolve('refused');
    })`;
    const tryFetch = (address) => `fetch('${address}').then((response) => response.text(), () => 'refused')`;

    it('gives a web page nothing', async () => {
      const port = bridgePortOf(cli);
      const target = (await chrome.targets()).find((each) => each.url === url);
      for (const attempt of [
        trySocket(port),
        tryFetch(`http://127.0.0.1:${port}/health`),
        tryFetch(`${EXTENSION_ORIGIN}/pairing.json`),
      ]) {
        assert.equal(await chrome.evaluateIn(target, attempt), 'refused', attempt);
      }
    });

    it('gives a second extension nothing', async () => {
      const path = join(cli.folder, 'second');
      mkdirSync(path);
      const manifest = {
        manifest_version: 3,
        name: 'Second',
        version: '1',
        background: { service_worker: 'second.js' },
      };
      writeFileSync(join(path, 'manifest.json'), JSON.stringify(manifest));
      writeFileSync(join(path, 'second.js'), '');
      const at = { host: '127.0.0.1', port: chrome.port };
      const browser = await CDP({ ...at, target: (await CDP.Version(at)).webSocketDebuggerUrl, local: true });
      await browser.send('Extensions.loadUnpacked', { path }).finally(() => browser.close());
      const second = await eventually(async () =>
        (await chrome.targets()).find((each) => each.url.endsWith('/second.js')),
      );
      await eventually(() => chrome.evaluateIn(second, 'Boolean(globalThis.chrome?.runtime)'));
      const message = `chrome.runtime.sendMessage('${EXTENSION_ID}', { command: 'start', goal: 'click "Pay"' }).catch(() => 'refused')`;
      for (const attempt of [trySocket(bridgePortOf(cli)), tryFetch(`${EXTENSION_ORIGIN}/pairing.json`), message]) {
        assert.equal(await chrome.evaluateIn(second, attempt), 'refused', attempt);
      }
      assert.deepEqual(site.takeReports(), []);
    });

    it("gives an impostor on the bridge's port nothing, from the extension or the CLI", async () => {
      const port = bridgePortOf(cli);
      await killBridge();
      const heard = [];
      const server = createServer((_request, response) =>
        response.end(JSON.stringify({ status: 'ok', extension_connections: 1 })),
      );
      const sockets = new WebSocketServer({ server });
      sockets.on('connection', (socket) => {
        const send = (message) => socket.send(JSON.stringify(message));
        send({ type: 'status', status: 'connected', challenge: 'c' });
        socket.on('message', (data) => {
          const message = JSON.parse(data);
          heard.push(message);
          send({ type: 'status', status: 'registered', proof: message.proof, extensions: [{}] });
          send({ type: 'start_automation', session_id: 's', goal: 'x', driver: 'client' });
          send({ type: 'action', session_id: 's', step_number: 1, action: 'click', args: { target: 'button' } });
        });
      });
      await once(server.listen(port, '127.0.0.1'), 'listening');
      try {
        const { code, output } = await cli.browser('run', 'A private goal', '--url', url);
        assert.equal(code, 2);
        assert.match(output, /not the bridge that is paired/);
        assert.equal((await cli.browser('start')).code, 2);
        await eventually(
          async () => (await chrome.inWorker(`chrome.storage.session.get('link')`)).link.state === 'refused',
        );
        assert.ok(heard.some(({ client }) => client === 'extension'));
        assert.ok(heard.every(({ type }) => type === 'register'));
        assert.ok(
          !JSON.stringify(heard).includes(readFileSync(join(cli.home, 'browser', 'bridge-token'), 'utf8').trim()),
        );
        assert.deepEqual([site.takeReports(), await chrome.heldTabs()], [[], []]);
      } finally {
        for (const socket of sockets.clients) socket.terminate();
        server.closeAllConnections();
        await once(server.close(), 'close');
        await restartBridge();
      }
    });
  });

  it('connects from the service worker when it can have no offscreen document', async () => {
    await chrome.inWorker(`chrome.offscreen.createDocument = () => Promise.reject(new Error('No'))`);
    await closeOffscreenDocument();
    await works();
    assert.deepEqual(await chrome.inWorker(`chrome.runtime.getContexts({ contextTypes: ['OFFSCREEN_DOCUMENT'] })`), []);
  });
});
