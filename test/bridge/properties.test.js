import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { parseIncoming, Refusal } from '../../dist/bridge/protocol.js';
import { Hub } from '../../dist/bridge/server/hub.js';
import { TOKEN } from './support.js';

const SEEDED = { seed: 8765, numRuns: 400 };
const FINAL = ['completed', 'failed', 'stopped', 'cancelled'];

const session_id = fc.constantFrom('a', 'b');
const step_number = fc.nat(2);
const typed = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
const wellFormed = fc.oneof(
  {
    weight: 4,
    arbitrary: typed('start_session', {
      goal: fc.string(),
      session_id,
      driver: fc.constantFrom('bridge', 'client', 'commands'),
    }),
  },
  { weight: 2, arbitrary: typed('automation_started', { session_id, busy: fc.boolean() }) },
  { weight: 2, arbitrary: typed('action', { session_id, step_number, action: fc.constant('back') }) },
  typed('observation', { session_id, step_number, result: fc.jsonValue() }),
  typed('abort', { session_id, step_number }),
  typed('answer', { session_id, yes: fc.boolean() }),
  typed('finish_session', { session_id, status: fc.constantFrom(...FINAL) }),
  typed('stop_session', { session_id, code: fc.constantFrom('constructor', 'FAILED') }),
  typed('cancel_session'),
  typed('register', { client: fc.constantFrom('cli', 'extension'), challenge: fc.constant('c'), proof: fc.string() }),
  typed('ping'),
);
const damaged = fc
  .tuple(wellFormed, fc.nat(), fc.jsonValue())
  .map(([message, pick, value]) => ({ ...message, [Object.keys(message)[pick % Object.keys(message).length]]: value }));
const anyText = fc.oneof(
  { weight: 12, arbitrary: wellFormed.map((message) => JSON.stringify(message)) },
  { weight: 2, arbitrary: damaged.map((message) => JSON.stringify(message)) },
  fc.json(),
  fc.string({ unit: 'binary' }),
);

async function createBridge() {
  const runGoal = ({ signal }) =>
    new Promise((resolve) => signal.addEventListener('abort', () => resolve({ status: 'cancelled' })));
  const hub = new Hub(TOKEN, { downloadDir: '', runGoal, abandoned() {}, log() {} });
  const join = (trusted) => {
    const peer = { host: '127.0.0.1:1', trusted, inbox: [], send: (message) => peer.inbox.push(message), close() {} };
    hub.join(peer);
    return peer;
  };
  const [extension, first, second, stranger] = [join(true), join(true), join(true), join(false)];
  await hub.receive(extension, JSON.stringify({ type: 'register', client: 'extension' }));
  for (const peer of [first, second]) await hub.receive(peer, JSON.stringify({ type: 'register', client: 'cli' }));
  return { hub, extension, stranger, peers: [extension, first, second, stranger] };
}

describe('bridge messages, by seeded property tests', () => {
  it('are parsed or refused with a code, whatever the text', () => {
    fc.assert(
      fc.property(anyText, (text) => {
        try {
          const message = parseIncoming(text);
          assert.deepEqual(parseIncoming(JSON.stringify(message)), JSON.parse(JSON.stringify(message)));
        } catch (error) {
          assert.ok(error instanceof Refusal, error);
          assert.match(error.code, /^(PARSE_ERROR|UNKNOWN_TYPE|PROCESSING_ERROR)$/);
        }
      }),
      { ...SEEDED, numRuns: 3000 },
    );
  });

  it('keep one session at a time, end each exactly once, and tell a stranger nothing, in any order', async () => {
    let sessions = 0;
    const traffic = fc.array(fc.tuple(fc.nat(3), anyText), { maxLength: 60, size: 'max' });
    await fc.assert(
      fc.asyncProperty(traffic, async (sent) => {
        const { hub, extension, stranger, peers } = await createBridge();
        let owner;
        for (const [index, text] of sent) {
          const [sender, before, heard] = [peers[index], hub.health, extension.inbox.length];
          await hub.receive(sender, text);
          const news = extension.inbox.slice(heard);
          if (sender === stranger || (before.extension_busy && sender !== owner && sender !== extension)) {
            assert.deepEqual([hub.health, news], [before, []]);
          }
          if (news.some(({ type }) => type === 'start_automation')) owner = sender;
        }
        for (const peer of peers.slice(1)) hub.leave(peer);
        hub.leave(extension);
        const story = extension.inbox
          .map(({ type, status }) => (type === 'start_automation' ? '(' : FINAL.includes(status) ? ')' : ''))
          .join('');
        assert.match(story, /^(\(\))*$/);
        sessions += story.length / 2;
        assert.equal(hub.health.extension_busy, false);
        assert.ok(stranger.inbox.slice(1).every(({ type }) => type === 'error'));
      }),
      SEEDED,
    );
    assert.ok(sessions > SEEDED.numRuns, `only ${sessions} sessions were tried`);
  });
});
