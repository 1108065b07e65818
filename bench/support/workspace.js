import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { quote } from 'shell-quote';
import { requireChrome } from '../../dist/browser/chrome/find.js';
import { createCli } from '../../test/support/cli.js';
import { startModel } from '../../test/support/model.js';

export const DEADLINE_MS = 120_000;

const CHROME_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
];

const NO_CALLS_HOME = {
  AGENT_BROWSER_NO_VERSION_CHECK: '1',
  NO_UPDATE_NOTIFIER: '1',
  CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
};

/** Runs a program to its end and gives its standard output. */
export async function execute(program, args, { input = '', ...options } = {}) {
  const running = promisify(execFile)(program, args, { timeout: DEADLINE_MS, maxBuffer: 2 ** 28, ...options });
  running.child.stdin.on('error', () => {}).end(input);
  try {
    return (await running).stdout;
  } catch (error) {
    if (error.killed) throw new Error(`It did not finish within ${DEADLINE_MS / 1000} s.`);
    throw new Error(`${error.stderr ?? ''}${error.stdout ?? ''}`.trim() || error.message);
  }
}

/** Temporary folders, the one Chrome that every tool starts, and a scripted model. `clear` undoes what a section made. */
export async function createWorkspace() {
  const root = mkdtempSync(join(tmpdir(), 'bench-'));
  const chrome = join(root, 'chrome');
  const program = requireChrome(process.env);
  writeFileSync(chrome, `#!/bin/sh\nexec ${quote([program, ...CHROME_FLAGS])} "$@"\n`, { mode: 0o700 });
  const model = await startModel();
  // The library reads this process's environment.
  for (const name of Object.keys(process.env))
    if (/^(PRAISONAI|BROWSER|AGENT_BROWSER)_/.test(name)) delete process.env[name];
  Object.assign(process.env, model.env, NO_CALLS_HOME, { CHROME_PATH: chrome, PRAISONAI_DATA_DIR: join(root, 'data') });

  const cleanups = [];
  let peers = 0;
  const clear = async () => {
    while (cleanups.length > 0) {
      try {
        await cleanups.pop()();
      } catch (error) {
        console.error(`Could not clean up: ${error.message}`);
      }
    }
  };
  return {
    chrome,
    model,
    chromeVersion: (await execute(program, ['--version'])).trim(),
    defer: (cleanup) => void cleanups.push(cleanup),
    /** Our bins, with a state folder of their own. */
    ours(env) {
      const cli = createCli({ ...model.env, ...env });
      cleanups.push(cli.dispose);
      return cli;
    },
    /** A folder and an environment in which a peer meets none of the user's settings or daemons. */
    peer(env) {
      const cwd = join(root, String(++peers));
      mkdirSync(cwd, { mode: 0o700 });
      const folders = ['HOME', 'XDG_RUNTIME_DIR', 'XDG_CACHE_HOME', 'XDG_CONFIG_HOME', 'TMPDIR'].map((name) => [
        name,
        cwd,
      ]);
      return { cwd, env: { ...process.env, ...Object.fromEntries(folders), ...env } };
    },
    clear,
    async dispose() {
      await clear();
      model.stop();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
