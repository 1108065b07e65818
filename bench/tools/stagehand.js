import { fork } from 'node:child_process';
import { once } from 'node:events';
import { DEADLINE_MS } from '../support/workspace.js';

const WORKER = new URL('stagehand-worker.js', import.meta.url);

/** Stagehand runs in a child process, with the environment and the folder that the peers get. */
export function stagehand(workspace) {
  let worker;
  const ask =
    (method) =>
    async (...args) => {
      worker.send({ method, args });
      const [{ result, error }] = await once(worker, 'message', { signal: AbortSignal.timeout(DEADLINE_MS) });
      if (error !== undefined) throw new Error(error);
      return result;
    };
  const methods = ['navigate', 'snapshot', 'type', 'select', 'click', 'evaluate', 'screenshot'];
  return {
    name: 'Stagehand',
    ...Object.fromEntries(methods.map((method) => [method, ask(method)])),
    check: ask('click'),
    targetOf: (_snapshot, { css }) => css,
    async start() {
      worker = fork(WORKER, { ...workspace.peer(), serialization: 'advanced', stdio: 'ignore' });
      await ask('start')(workspace.chrome);
    },
    async stop() {
      if (!worker) return;
      await ask('stop')().finally(() => worker.kill());
      worker = undefined;
    },
  };
}
