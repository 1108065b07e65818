import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join, parse } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Bridge, BrowserError, unlessAborted } from 'praisonai-browser/plugin';
import type { BridgeClient } from './bridge.js';

const START_MS = 30_000;

export interface BridgeOptions {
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

/** Runs `start` in a process that outlives this one, and connects once that reports that it listens. */
export async function startBridge(bridge: Bridge, options: BridgeOptions, signal: AbortSignal): Promise<ReachedBridge> {
  const { home, env } = bridge;
  // Other state folders take any free port. The extension finds it in its pairing file.
  const { port = bridge.ownsDefaultPort ? Bridge.defaultPort : 0, model, maxSteps } = options;
  const given = Object.entries({ port, model, 'max-steps': maxSteps });
  const flags = given.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`]));
  const logPath = join(home, 'browser', 'bridge.log');
  const log = openSync(logPath, 'w', 0o600);
  const bin = fileURLToPath(
    new URL('bin/praisonai-browser.cjs', import.meta.resolve('praisonai-browser/package.json')),
  );
  const child = spawn(process.execPath, [bin, 'start', '--background', '--json', ...flags], {
    cwd: parse(home).root,
    env: { ...env, PRAISONAI_HOME: home },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', log],
  });
  closeSync(log);
  const stuck = setTimeout(() => child.kill(), START_MS);
  let report: { success: boolean; port: number; started: boolean } & ReturnType<BrowserError['toJSON']>;
  try {
    const lines = createInterface({ input: child.stdout as NodeJS.ReadableStream });
    const [line] = await unlessAborted(Promise.race([once(lines, 'line'), once(child, 'close')]), signal);
    if (typeof line !== 'string') throw new BrowserError('ENVIRONMENT', `The bridge did not start. See ${logPath}`);
    report = JSON.parse(line);
    if (!report.success) throw new BrowserError(report.code, report.error.replace('--port', '--server-port'));
  } catch (error) {
    child.kill();
    throw error;
  } finally {
    clearTimeout(stuck);
    child.stdout?.destroy();
    child.unref();
  }
  return { client: await new Bridge(bridge, report.port).connect(), started: report.started };
}
