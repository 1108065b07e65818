import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { closeBrowsers } from '../../dist/daemon/ipc/remote.js';
import { callHook } from '../../dist/host/hooks.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const OUTSIDE_SETTINGS = /^(OPENAI_|ANTHROPIC_|GEMINI_|OLLAMA_|PRAISONAI_|BROWSER_|FORCE_COLOR)/;

/**
 * The real bins, in a temporary working folder with a state folder and a plugin folder of their own.
 * Call `dispose()` afterwards: it stops the daemon and its browsers.
 */
export function createCli(extraEnv = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'praisonai-test-')));
  const home = join(folder, 'home');
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTSIDE_SETTINGS.test(name))),
    PRAISONAI_HOME: home,
    PRAISONAI_DATA_DIR: join(folder, 'data'),
    PRAISONAI_CACHE_DIR: join(folder, 'cache'),
    BROWSER_HEADLESS: 'true',
    ...extraEnv,
  };

  /** Gives `{ child, result }`. The result is `{ code, signal, stdout, stderr, output, json }`; `output` has both streams. */
  function start(bin, args, { input = '', cwd = folder, env: moreEnv } = {}) {
    const child = spawn(process.execPath, [join(ROOT, 'bin', `${bin}.cjs`), ...args], {
      cwd,
      env: { ...env, ...moreEnv },
    });
    const seen = { stdout: '', stderr: '', output: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        seen[stream] += text;
        seen.output += text;
      });
    }
    child.stdin.on('error', () => {}).end(input);
    const result = once(child, 'close').then(([code, signal]) => ({
      code,
      signal,
      ...seen,
      get json() {
        return JSON.parse(seen.stdout);
      },
    }));
    return { child, result };
  }

  const run = (bin, args, options) => start(bin, args, options).result;
  /** `praisonai browser …` */
  const browser = (...args) => run('praisonai', ['browser', ...args]);
  return {
    folder,
    home,
    env,
    start,
    run,
    browser,
    /** As `browser`, but it throws unless the exit code is 0. */
    async ok(...args) {
      const result = await browser(...args);
      if (result.code !== 0) throw new Error(`${args.join(' ')} exited with ${result.code}: ${result.output}`);
      return result;
    },
    async dispose() {
      // As `close --all`, without the cost of a process.
      await Promise.all([closeBrowsers(home, {}, true), callHook('browser:stop', { home: home, env: env })]);
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
