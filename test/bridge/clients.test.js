import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { Bridge } from '../../dist/bridge/bridge.js';
import { ClientSession } from '../../dist/bridge/client-session.js';
import { HANDSHAKE_MS } from '../../dist/bridge/handshake.js';
import { BrowserServer, runBrowserAgentWithProgress } from '../../index.js';
import { createCli } from '../support/cli.js';
import { openExtension, TOKEN } from './support.js';

describe("the bridge's own clients", () => {
  const cli = createCli({ PRAISONAI_BROWSER_TOKEN: TOKEN });
  let server;

  beforeEach(async () => {
    server = new BrowserServer({ port: 0, env: cli.env });
    await server.startBackground();
  });
  afterEach(() => server.stop());
  after(() => cli.dispose());

  describe('in a run whose extension gives no first answer', () => {
    async function startRun(...args) {
      const extension = await openExtension(server.port);
      const result = cli.browser('run', 'press Enter', '--url', 'http://127.0.0.1:1/', '--json', ...args);
      await extension.acceptSession();
      await extension.take({ type: 'action' });
      return { extension, result };
    }

    it('say why the session ended', async () => {
      const { extension, result } = await startRun();
      extension.socket.close();
      const { code, json } = await result;
      assert.match(json.error, /extension/i);
      assert.equal(code, 2);
    });

    it("keep the run's timeout, and do not tell the panel that it completed", async () => {
      const { extension, result } = await startRun('--timeout', '3');
      const { code, json } = await result;
      assert.deepEqual([code, json.error], [3, 'Timeout after 3s. Give it longer with --timeout.']);
      assert.equal((await extension.take({ type: 'status' })).status, 'failed');
    });
  });

  describe('on a clock that the test moves', () => {
    let extension;
    let bridge;
    const lengthy = { timeoutMs: 600_000 };

    async function start({ confirmed }) {
      const starting = ClientSession.start(bridge, { scope: 'own', downloadDir: cli.folder });
      if (confirmed) await extension.acceptSession();
      else await extension.take({ type: 'start_automation' }).then(() => mock.timers.tick(HANDSHAKE_MS));
      return starting;
    }

    async function answerNext() {
      const { session_id, step_number } = await extension.take({ type: 'action' });
      extension.send({ type: 'observation', session_id, step_number, result: 'a page' });
    }

    function noticeOf(session) {
      const notices = [];
      session.follow({ run: { goal: 'Buy milk', verbose: true }, notify: (text) => notices.push(text), abort() {} });
      return notices.join();
    }

    beforeEach(async () => {
      [extension, bridge] = await Promise.all([openExtension(server.port), new Bridge(cli).connect()]);
      mock.timers.enable({ apis: ['setTimeout'] });
    });
    afterEach(() => mock.timers.reset());

    it('give up after 30 s on an extension that never confirms, and free it', async () => {
      const session = await start({ confirmed: false });
      assert.equal(noticeOf(session), 'Warning: start_automation not confirmed');
      const looking = session.tab.observe({}, lengthy);
      mock.timers.tick(29_999);
      assert.equal(session.tab.isEnded, false);
      mock.timers.tick(1);
      await assert.rejects(looking, {
        exitCode: 2,
        message: 'No automation steps in 30s\n  Check: extension connected? side panel stopped? sessions=0?',
      });
      await extension.take({ status: 'failed' });
      assert.equal(server.health.extension_busy, false);
    });

    it('go on with one that has not confirmed, once a step has come', async () => {
      const { tab } = await start({ confirmed: false });
      await Promise.all([tab.observe({}, lengthy), answerNext()]);
      mock.timers.tick(60_000);
      assert.equal(tab.isEnded, false);
    });

    it('wait for a slow first step of one that has confirmed', async () => {
      const session = await start({ confirmed: true });
      assert.equal(noticeOf(session), 'start_automation delivered to extension');
      const looking = session.tab.observe({}, lengthy);
      mock.timers.tick(60_000);
      await answerNext();
      assert.equal(await looking, 'a page');
    });

    it('call off an action that gets no answer or is cancelled, and send none that was cancelled already', async () => {
      const { tab } = await start({ confirmed: true });
      await assert.rejects(tab.perform({ action: 'back' }, { signal: AbortSignal.abort() }), { code: 'CANCELLED' });
      const caller = new AbortController();
      for (const [interrupt, code] of [
        [() => mock.timers.tick(60_000), 'TIMEOUT'],
        [() => caller.abort(), 'CANCELLED'],
      ]) {
        const acting = tab.perform({ action: 'reload' }, { signal: caller.signal });
        const { action, step_number } = await extension.take();
        interrupt();
        await assert.rejects(acting, { code });
        const { type, step_number: calledOff } = await extension.take();
        assert.deepEqual([action, type, calledOff], ['reload', 'abort', step_number]);
      }
    });
  });

  describe('with PRAISONAI_BROWSER_SKIP_EXTENSION_WAIT', () => {
    const run = (value, timeout) =>
      runBrowserAgentWithProgress('Buy milk', {
        env: { ...cli.env, PRAISONAI_BROWSER_SKIP_EXTENSION_WAIT: value },
        timeout,
      });

    // Only the wait's own refusal lists the ways out.
    it('ask for a session at once, if it is true', async () => {
      for (const value of ['1', 'TRUE', 'yes', ' On ']) {
        await assert.rejects(run(value), { message: 'Bridge is up but no extension is connected' }, value);
      }
    });

    it('wait, for no longer than the timeout, with any other value', async () => {
      for (const value of [undefined, '0', 'false', 'off', 'maybe']) {
        await assert.rejects(run(value, 0.001), /no extension is connected\n {2}1\. Open Chrome/, value);
      }
    });

    it('use an extension that connects during the wait', async () => {
      const running = run(undefined);
      const extension = await openExtension(server.port);
      const { session_id } = await extension.acceptSession();
      extension.send({ type: 'stop_session', session_id });
      assert.equal((await running).status, 'stopped');
    });
  });
});
