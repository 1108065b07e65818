import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join, parse } from 'node:path';
import { createInterface } from 'node:readline';
import {
  type BridgeClient,
  BrowserError,
  connectBridge,
  DEFAULT_BRIDGE_PORT,
  defaultHome,
  errorFrom,
  makePrivateFolder,
  PACKAGE_ROOT,
  type PairingScope,
  unlessAborted,
} from 'praisonai-browser/plugin';

const START_MS = 30_000;

export interface BridgeWish {
  port?: number;
  /** For goals from the side panel. */
  model?: string;
  maxSteps?: number;
}

export interface ReachedBridge {
  client: BridgeClient;
  /** False if it was running already. */
  started: boolean;
}

/** Runs `start` in a process that outlives this one, and gives what it reports once it listens. */
async function spawnBridge(
  { home, env }: PairingScope,
  wish: BridgeWish,
  signal: AbortSignal,
): Promise<{ port: number; started: boolean }> {
  const options = Object.entries({ port: wish.port, model: wish.model, 'max-steps': wish.maxSteps });
  const flags = options.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`]));
  const logPath = join(makePrivateFolder(home, 'browser'), 'bridge.log');
  const log = openSync(logPath, 'w', 0o600);
  const bin = join(PACKAGE_ROOT, 'bin', 'praisonai-browser.cjs');
  const child = spawn(process.execPath, [bin, 'start', '--background', '--json', ...flags], {
    cwd: parse(home).root,
    env: { ...env, PRAISONAI_HOME: home },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', log],
  });
  closeSync(log);
  const stuck = setTimeout(() => child.kill(), START_MS);
  try {
    const lines = createInterface({ input: child.stdout as NodeJS.ReadableStream });
    const [line] = await unlessAborted(Promise.race([once(lines, 'line'), once(child, 'close')]), signal);
    if (typeof line !== 'string') throw new BrowserError('ENVIRONMENT', `The bridge did not start. See ${logPath}`);
    const report = JSON.parse(line);
    if (report.success) return report;
    throw errorFrom({ code: report.code, error: report.error.replace('--port', '--server-port') });
  } catch (error) {
    child.kill();
    throw error;
  } finally {
    clearTimeout(stuck);
    child.stdout?.destroy();
    child.unref();
  }
}

/** The state folder's bridge, if it is running. */
export async function findRunningBridge(
  scope: PairingScope,
  port: number | undefined,
): Promise<ReachedBridge | undefined> {
  const client = await connectBridge(scope, port).catch(() => undefined);
  return client && { client, started: false };
}

export async function startBridge(scope: PairingScope, wish: BridgeWish, signal: AbortSignal): Promise<ReachedBridge> {
  // The default port is left to the default state folder. Extensions follow a bridge to whichever port it gets.
  const usual = scope.home === defaultHome() ? DEFAULT_BRIDGE_PORT : 0;
  const { port, started } = await spawnBridge(scope, { ...wish, port: wish.port ?? usual }, signal);
  return { client: await connectBridge(scope, port), started };
}
