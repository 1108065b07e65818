import childProcess = require('node:child_process');
import fs = require('node:fs');
import path = require('node:path');
import timers = require('node:timers/promises');
import lockfile = require('proper-lockfile');
import address = require('./address.cjs');

import type { Socket } from 'node:net';
import type { Env } from '../../options.js' with { 'resolution-mode': 'import' };

const DAEMON_MAIN = path.join(__dirname, '..', '..', 'cli', 'daemon', 'main.js');
const START_MS = 30_000;
const POLL_MS = 10;
/** A young heap of half V8's default saves some 16 MB. Allocating it up front avoids collections during start-up. */
const YOUNG_HEAP = ['--min-semi-space-size=8', '--max-semi-space-size=8'];
/** How soon the lock of a client that was killed while it started the daemon may be taken over. */
const STALE_LOCK_MS = 5000;

function tryLock(folder: string): (() => void) | undefined {
  try {
    const lockfilePath = path.join(folder, 'spawn.lock');
    return lockfile.lockSync(folder, { lockfilePath, stale: STALE_LOCK_MS, onCompromised: () => {} });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ELOCKED') return undefined;
    throw error;
  }
}

/** Settles once the daemon listens, which it says on its standard output, or has ended. */
function launch(home: string, env: Env, logPath: string): Promise<void> {
  const log = fs.openSync(logPath, 'w', 0o600);
  const daemon = childProcess.spawn(process.execPath, [...YOUNG_HEAP, DAEMON_MAIN, home], {
    // Running in the caller's folder would keep that folder from being deleted or unmounted.
    cwd: path.parse(home).root,
    env: { ...env, PRAISONAI_HOME: home },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', log],
  });
  fs.closeSync(log);
  daemon.unref();
  return new Promise<void>((resolve, reject) => {
    daemon.once('error', reject);
    daemon.stdout?.once('data', () => resolve()).once('close', resolve);
    setTimeout(resolve, START_MS).unref();
  }).finally(() => daemon.stdout?.destroy());
}

/** Starts the daemon, or waits for whoever is starting it, and connects. */
async function spawnDaemon(home: string, env: Env): Promise<Socket> {
  const folder = address.daemonFolder(home);
  const logPath = path.join(folder, 'log');
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  fs.chmodSync(folder, 0o700);
  for (const deadline = Date.now() + START_MS; Date.now() < deadline; await timers.setTimeout(POLL_MS)) {
    const unlock = tryLock(folder);
    try {
      const running = await address.connectToDaemon(home);
      if (running) return running;
      if (!unlock) continue;
      await launch(home, env, logPath);
      const started = await address.connectToDaemon(home);
      if (started) return started;
      break;
    } finally {
      unlock?.();
    }
  }
  throw new Error(`see ${logPath}`);
}

export = spawnDaemon;
