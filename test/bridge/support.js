import { once } from 'node:events';
import { WebSocket } from 'ws';

export const TOKEN = 'a-token-for-the-tests-only';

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
    async take(fields = {}) {
      for (;;) {
        const index = inbox.findIndex((message) => Object.keys(fields).every((key) => message[key] === fields[key]));
        if (index >= 0) return inbox.splice(index, 1)[0];
        await once(socket, 'message');
      }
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
