import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { BrowserServer } from '@praisonai/browser-bridge';
import { WebSocket, WebSocketServer } from 'ws';
import { BridgeClient } from '../../dist/bridge/client.js';
import { EXTENSION_ORIGIN, MAX_MESSAGE_BYTES, prove } from '../../dist/bridge/handshake.js';
import { createCli } from '../support/cli.js';
import { openClient, openExtension, TOKEN } from './support.js';

const IDLE = { sessions: 0, extension_busy: false, active_session_id: null };
const DRIVEN = { type: 'start_session', goal: 'Buy milk', driver: 'client' };

describe('the bridge', () => {
  let cli;
  let server;
  let port;
  const serve = async (env = {}, options = {}) => {
    server = new BrowserServer({ port: 0, env: { ...cli.env, ...env }, ...options });
    await server.startBackground();
    port = server.port;
  };
  const restart = (env, options) => server.stop().then(() => serve(env, options));
  const health = async () => (await fetch(`http://127.0.0.1:${port}/health`)).json();
  const statusFor = async (headers) => {
    const [response] = await once(get({ host: '127.0.0.1', port, path: '/health', headers, agent: false }), 'response');
    response.resume();
    return response;
  };

  async function startSession() {
    const [extension, owner] = [await openExtension(port), await openClient(port)];
    owner.send(DRIVEN);
    await extension.acceptSession();
    const { session_id } = await owner.take({ status: 'running' });
    return { extension, owner, session_id };
  }

  before(() => {
    cli = createCli({ PRAISONAI_BROWSER_TOKEN: TOKEN });
  });
  beforeEach(() => serve());
  afterEach(() => server.stop());
  after(() => cli.dispose());

  describe('messages', () => {
    it('has six fields in /health, and counts only registered extensions', async () => {
      await Promise.all([openExtension(port), openClient(port), openClient(port, { origin: EXTENSION_ORIGIN })]);
      assert.deepEqual(await health(), { status: 'ok', connections: 2, extension_connections: 1, ...IDLE });
    });

    it('answers ping and heartbeat', async () => {
      const client = await openClient(port);
      assert.deepEqual(await client.ask({ type: 'ping' }), { type: 'pong' });
      assert.deepEqual(await client.ask({ type: 'heartbeat' }), { type: 'heartbeat_ack' });
    });

    it('refuses each kind of bad message with its code, and stays connected', async () => {
      const client = await openClient(port);
      for (const [message, code] of [
        ['{oops', 'PARSE_ERROR'],
        ['null', 'UNKNOWN_TYPE'],
        [{ type: 'constructor' }, 'UNKNOWN_TYPE'],
        [{ type: 'start_session', goal: ' ' }, 'MISSING_GOAL'],
        [{ type: 'start_session', goal: 'x', max_steps: -1 }, 'PROCESSING_ERROR'],
        [{ type: 'start_session', goal: 'x' }, 'NO_EXTENSION'],
        [{ type: 'stop_session' }, 'NO_SESSION'],
        [{ type: 'observation', session_id: 'none', step_number: 1 }, 'NO_SESSION'],
        [{ type: 'register', client: 'admin' }, 'INVALID_ROLE'],
      ]) {
        assert.equal((await client.ask(message)).code, code, JSON.stringify(message));
      }
    });

    it('closes a connection that passes the limit on size, and frees its session', async () => {
      const { owner, extension } = await startSession();
      owner.send('x'.repeat(MAX_MESSAGE_BYTES + 1));
      assert.equal(await owner.closed, 1009);
      await extension.take({ status: 'cancelled' });
    });
  });

  describe('sessions', () => {
    it('carries actions one way and observations the other', async () => {
      const { extension, owner, session_id } = await startSession();
      owner.send({ type: 'action', session_id, step_number: 1, action: 'click', args: { target: 'e1' } });
      assert.deepEqual((await extension.take({ type: 'action' })).args, { target: 'e1' });
      extension.send({ type: 'observation', session_id, step_number: 1, result: { message: 'Clicked' } });
      assert.deepEqual((await owner.take({ type: 'observation' })).result, { message: 'Clicked' });
    });

    it('runs one at a time', async () => {
      const { session_id } = await startSession();
      const { extension_busy, active_session_id, sessions } = await health();
      assert.deepEqual([extension_busy, active_session_id, sessions], [true, session_id, 1]);
      assert.equal((await (await openClient(port)).ask(DRIVEN)).code, 'EXTENSION_IN_USE');
    });

    it('lets nobody else stop or feed a session', async () => {
      const { extension, owner, session_id } = await startSession();
      const messages = [
        { type: 'stop_session' },
        { type: 'cancel_session' },
        { type: 'finish_session', status: 'completed' },
        { type: 'action', step_number: 1, action: 'back' },
        { type: 'observation', step_number: 1 },
        { type: 'answer', yes: true },
      ];
      for (const stranger of [await openClient(port), await openExtension(port)]) {
        for (const message of messages)
          assert.equal((await stranger.ask({ ...message, session_id })).code, 'NO_SESSION');
      }
      assert.deepEqual([extension.inbox, owner.inbox], [[], []]);
      assert.equal((await health()).active_session_id, session_id);
    });

    for (const [how, status, end] of [
      [
        'its owner finishes',
        'completed',
        (s) => s.owner.send({ type: 'finish_session', session_id: s.session_id, status: 'completed' }),
      ],
      ['its owner stops it', 'stopped', ({ owner }) => owner.send({ type: 'stop_session' })],
      ['the extension cancels it', 'cancelled', ({ extension }) => extension.send({ type: 'cancel_session' })],
      ['its owner vanishes', 'cancelled', ({ owner }) => owner.socket.terminate()],
      ['the extension vanishes', 'cancelled', ({ extension }) => extension.socket.terminate()],
    ]) {
      it(`frees the lease when ${how}`, async () => {
        const session = await startSession();
        end(session);
        const left = [session.owner, session.extension].filter(({ socket }) => socket.readyState === WebSocket.OPEN);
        for (const client of left) await client.take({ status, session_id: session.session_id });
        assert.equal((await health()).extension_busy, false);
      });
    }

    it('says why the extension did not start', async () => {
      const [extension, owner] = [await openExtension(port), await openClient(port)];
      owner.send(DRIVEN);
      const { session_id } = await extension.take({ type: 'start_automation' });
      extension.send({ type: 'automation_started', session_id, failure: { code: 'ENVIRONMENT', error: 'No tab.' } });
      const { code, error, failure } = await owner.take({ type: 'error' });
      assert.deepEqual(
        [code, error, failure.error],
        ['START_AUTOMATION_FAILED', 'Extension automation did not start.', 'No tab.'],
      );
      assert.equal((await health()).extension_busy, false);
    });

    it('lets a goal take over from page commands between two commands, but not during one', async () => {
      const [extension, commands, other] = [await openExtension(port), await openClient(port), await openClient(port)];
      commands.send({ type: 'start_session', driver: 'commands' });
      const { session_id } = await extension.acceptSession();
      commands.send({ type: 'action', session_id, step_number: 1, action: 'back' });
      await extension.take({ type: 'action' });
      assert.equal((await other.ask(DRIVEN)).code, 'EXTENSION_IN_USE');
      extension.send({ type: 'observation', session_id, step_number: 1 });
      await commands.take({ type: 'observation' });
      other.send(DRIVEN);
      await commands.take({ status: 'cancelled', session_id });
      assert.equal((await extension.acceptSession()).goal, 'Buy milk');
    });

    it('uses the browser that is named, and never another in its place', async () => {
      const [work, own] = [await openExtension(port, { browser: 'work' }), await openExtension(port)];
      const owner = await openClient(port);
      assert.equal((await owner.ask({ ...DRIVEN, browser: 'home' })).code, 'NO_EXTENSION');
      owner.send({ ...DRIVEN, browser: 'work' });
      await work.acceptSession();
      assert.deepEqual(own.inbox, []);
    });
  });

  describe('who gets in', () => {
    it('admits no origin but its extension, even with the token', async () => {
      const others = ['http://127.0.0.1:1', 'null', `chrome-extension://${'a'.repeat(32)}`, `${EXTENSION_ORIGIN}.test`];
      for (const origin of others) {
        await assert.rejects(openClient(port, { origin, authorization: `Bearer ${TOKEN}` }), /403/, origin);
        assert.equal((await statusFor({ origin })).statusCode, 403);
      }
    });

    it('admits the origins in BROWSER_CORS_ORIGINS, which still need the token', async () => {
      await restart({ BROWSER_CORS_ORIGINS: 'http://a.test, http://b.test/' });
      assert.equal(
        (await statusFor({ origin: 'http://b.test' })).headers['access-control-allow-origin'],
        'http://b.test',
      );
      assert.equal((await statusFor({ origin: 'http://c.test' })).statusCode, 403);
      assert.equal((await (await openClient(port, { origin: 'http://a.test' })).ask(DRIVEN)).code, 'UNAUTHORIZED');
    });

    it('admits no Host but its own', async () => {
      for (const host of [
        `rebound.test:${port}`,
        `127.0.0.1.test:${port}`,
        `a@127.0.0.1:${port}`,
        '127.0.0.1:1',
        `[::1]:${port}`,
      ]) {
        assert.equal((await statusFor({ host })).statusCode, 403, host);
        await assert.rejects(openClient(port, { host, authorization: `Bearer ${TOKEN}` }), /403/, host);
      }
      assert.equal((await statusFor({ host: `localhost:${port}` })).statusCode, 200);
    });

    it('gives a client without the token nothing but a refusal', async () => {
      const extension = await openExtension(port);
      await assert.rejects(openClient(port, { authorization: 'Bearer wrong' }), /401/);
      for (const message of [DRIVEN, { type: 'reload' }, { type: 'register', client: 'extension' }]) {
        const client = await openClient(port, { origin: EXTENSION_ORIGIN });
        client.send(message);
        await client.closed;
        assert.deepEqual(
          client.inbox.map(({ code }) => code),
          ['UNAUTHORIZED'],
        );
      }
      assert.deepEqual(extension.inbox, []);
    });

    it('takes a proof only for the challenge and the address that it was made for', async () => {
      const register = async (change) => {
        const client = await openClient(port, {});
        const exchange = {
          host: `127.0.0.1:${port}`,
          bridgeChallenge: client.greeting.challenge,
          clientChallenge: 'mine',
        };
        const proof = await prove(TOKEN, change.side ?? 'client', { ...exchange, ...change });
        const reply = await client.ask({ type: 'register', client: 'cli', challenge: 'mine', proof });
        return reply.status ?? reply.code;
      };
      assert.equal(await register({}), 'registered');
      for (const change of [{ host: '127.0.0.1:1' }, { bridgeChallenge: 'an earlier one' }, { side: 'bridge' }]) {
        assert.equal(await register(change), 'UNAUTHORIZED');
      }
    });

    it('is not mistaken for a server that only passes messages on to it', async () => {
      const relay = new WebSocketServer({ host: '127.0.0.1', port: 0 });
      const heard = [];
      relay.on('connection', (near) => {
        const far = new WebSocket(`ws://127.0.0.1:${port}/ws`);
        far.on('message', (data) => near.send(String(data)));
        near.on('message', (data) => heard.push(String(data)) && far.send(String(data)));
      });
      await once(relay, 'listening');
      try {
        await assert.rejects(
          BridgeClient.connect({ host: '127.0.0.1', port: relay.address().port }, TOKEN),
          /not the bridge/,
        );
        assert.equal(heard.length, 1);
        assert.ok(!heard[0].includes(TOKEN));
        assert.equal((await health()).connections, 0);
      } finally {
        relay.close();
      }
    });

    it('stays on loopback unless told otherwise', async () => {
      const warnings = [];
      await restart({}, { host: '0.0.0.0', onWarning: (line) => warnings.push(line) });
      assert.equal(server.host, '127.0.0.1');
      assert.match(warnings.join(), /^SECURITY.*PRAISONAI_BROWSER_ALLOW_REMOTE/);
      const hostWith = (value) =>
        new BrowserServer({ host: '0.0.0.0', env: { ...cli.env, PRAISONAI_BROWSER_ALLOW_REMOTE: value } }).host;
      assert.deepEqual(['true', 'TRUE', '1', 'false'].map(hostWith), ['0.0.0.0', '0.0.0.0', '127.0.0.1', '127.0.0.1']);
    });

    it('makes a private token when none is set, and refuses a short one', async () => {
      await restart({ PRAISONAI_BROWSER_TOKEN: '' });
      const file = join(cli.home, 'browser', 'bridge-token');
      assert.equal(statSync(file).mode & 0o777, 0o600);
      const client = await openClient(port, { authorization: `Bearer ${readFileSync(file, 'utf8').trim()}` });
      assert.equal((await client.ask({ type: 'ping' })).type, 'pong');
      assert.throws(
        () => new BrowserServer({ env: { ...cli.env, PRAISONAI_BROWSER_TOKEN: 'short' } }),
        /shorter than 16/,
      );
    });
  });
});
