import { fork } from 'node:child_process';
import { once } from 'node:events';
import { DEADLINE_MS, execute } from '../support/workspace.js';

const NEEDED_NODE = '22.18';
const WORKER = new URL('stagehand-worker.js', import.meta.url);

async function checkNode(node) {
  const version = (await execute(node, ['--version'])).trim().slice(1);
  if (version.localeCompare(NEEDED_NODE, 'en', { numeric: true }) < 0) {
    throw new Error(`It needs Node ${NEEDED_NODE} or later, not ${version}. Name one with --node or BENCH_NODE.`);
  }
}

/** Stagehand is a library for a newer Node than ours may be, so it runs in a child process. */
export function stagehand(workspace, { node }) {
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
      await checkNode(node);
      worker = fork(WORKER, { ...workspace.peer(), execPath: node, serialization: 'advanced', stdio: 'ignore' });
      await ask('start')(workspace.chrome);
    },
    async stop() {
      if (!worker) return;
      await ask('stop')().finally(() => worker.kill());
      worker = undefined;
    },
  };
}
