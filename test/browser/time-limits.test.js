import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { socketTransport } from '../../dist/browser/chrome/socket.js';
import { orTimeout } from '../../dist/deadline.js';

describe('the time limit on reaching a browser', () => {
  it('ends the wait for a silent port, even after a garbage collection', async () => {
    setFlagsFromString('--expose-gc');
    const silent = createServer((socket) => socket.resume().unref()).listen(0, '127.0.0.1');
    await once(silent, 'listening');
    const signal = orTimeout(new AbortController().signal, 300);
    const attaching = socketTransport(`http://127.0.0.1:${silent.address().port}`, signal);
    const refused = assert.rejects(attaching, {
      code: 'ENVIRONMENT',
      message: /Cannot attach.*did not answer in time/,
    });
    await nextTurn();
    runInNewContext('gc')();
    await refused.finally(() => silent.close());
  });
});
