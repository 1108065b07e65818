import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';

export const TOKEN = 'a-token-for-the-tests-only';

/** Asks until the answer is truthy, and gives it. */
export async function eventually(ask, what = String(ask), patienceMs = 20_000) {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(25)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`It never happened: ${what}`);
}

/** A user's own client: a plain socket, with the token as a header unless other headers are given. */
export async function openClient(port, headers = { authorization: `Bearer ${TOKEN}` }) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, { headers });
  const inbox = [];
  socket.on('message', (data) => inbox.push(JSON.parse(data)));
  const closed = new Promise((resolve) => socket.once('close', resolve));
  await once(socket, 'open');
  socket.on('error', () => {});
  const client = {
    socket,
    inbox,
    closed,
    send: (message) => socket.send(typeof message === 'string' ? message : JSON.stringify(message)),
    /** Removes and gives the first message that has these fields, waiting for it if need be. */
    take(fields = {}) {
      const find = () => {
        const index = inbox.findIndex((message) => Object.keys(fields).every((key) => message[key] === fields[key]));
        return index >= 0 && inbox.splice(index, 1)[0];
      };
      return eventually(find, `a message like ${JSON.stringify(fields)}`);
    },
    ask(message, fields) {
      client.send(message);
      return client.take(fields);
    },
  };
  client.greeting = await client.take({ status: 'connected' });
  return client;
}

/** A client in the extension's role, which does nothing unless the test makes it. */
export async function openExtension(port, identity = {}) {
  const client = await openClient(port);
  await client.ask({ type: 'register', client: 'extension', ...identity }, { status: 'registered' });
  return {
    ...client,
    async acceptSession() {
      const start = await client.take({ type: 'start_automation' });
      client.send({ type: 'automation_started', session_id: start.session_id });
      return start;
    },
  };
}
