import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { settlesWithin } from '../../deadline.js';
import type { CdpTransport } from '../cdp/transport.js';
import type { BrowserRequest } from '../engine.js';
import { chromeArguments } from './arguments.js';
import { requireChrome } from './find.js';
import { chromeProfileFolder, isSnap, tmpdirForChrome } from './folders.js';
import { pipeTransport } from './pipe.js';
import { seedPreferences } from './preferences.js';
import { awaitFreeProfile } from './profile-lock.js';
import { makeTemporaryFolder } from './temporary.js';

/** Cookies reach the disk on a graceful exit, so that gets time before force is used. */
const GRACE_MS = 5000;
const KEPT_LOG_LENGTH = 10_000;

export interface ChromeProcess {
  readonly pid: number | undefined;
  readonly transport: CdpTransport;
  /** The end of what it wrote to standard error. */
  log(): string;
  stop(): Promise<void>;
  kill(): Promise<void>;
}

let offered: { commandLine: string; chrome: ChromeProcess } | undefined;

function commandLineFor(request: BrowserRequest): string {
  return JSON.stringify([requireChrome(request.env), chromeArguments(request, chromeProfileFolder(request))]);
}

/** Starts Chrome ahead of a `startChromeProcess` that is expected to ask for the same. It never waits for a profile. */
export async function offerChromeProcess(request: BrowserRequest): Promise<{ stopIfUnclaimed(): Promise<void> }> {
  const commandLine = commandLineFor(request);
  const offer = { commandLine, chrome: spawnChrome(request, await prepareProfile(request, AbortSignal.abort())) };
  offered = offer;
  return { stopIfUnclaimed: async () => (offered === offer ? withdrawOffer() : undefined) };
}

async function withdrawOffer(): Promise<void> {
  const chrome = offered?.chrome;
  offered = undefined;
  await chrome?.stop();
}

/** Starts Chrome on a pipe. It exits when the pipe closes, so it cannot outlive this process. */
export async function startChromeProcess(request: BrowserRequest, signal: AbortSignal): Promise<ChromeProcess> {
  if (request.temporary) {
    const profileDir = makeTemporaryFolder('profile', tmpdirForChrome(request.env));
    try {
      seedPreferences(profileDir);
      return spawnChrome(request, profileDir);
    } catch (error) {
      rmSync(profileDir, { recursive: true });
      throw error;
    }
  }
  if (offered && offered.commandLine === commandLineFor(request)) {
    const { chrome } = offered;
    offered = undefined;
    return chrome;
  }
  await withdrawOffer();
  return spawnChrome(request, await prepareProfile(request, signal));
}

/** Gives the folder of a persistent profile, once no other browser has it open. */
export async function prepareProfile(request: BrowserRequest, signal: AbortSignal): Promise<string> {
  const profileDir = chromeProfileFolder(request);
  // A snap's lock leads into its own /tmp, so we cannot tell whether the holder lives.
  await awaitFreeProfile(profileDir, !request.profileDir && !isSnap(request.env), signal);
  if (!request.profileDir) seedPreferences(profileDir);
  return profileDir;
}

function spawnChrome(request: BrowserRequest, profileDir: string): ChromeProcess {
  // In a group of its own, Ctrl+C in the terminal does not reach it, and its helpers can be ended with it.
  const ownGroup = process.platform !== 'win32';
  const child = spawn(requireChrome(request.env), chromeArguments(request, profileDir), {
    env: request.env,
    detached: ownGroup,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  const [, , stderr, toChrome, fromChrome] = child.stdio as unknown as [null, null, Readable, Writable, Readable];
  const transport = pipeTransport(toChrome, fromChrome);
  let log = '';
  stderr.setEncoding('utf8').on('data', (text: string) => {
    log = (log + text).slice(-KEPT_LOG_LENGTH);
  });

  let ended = false;
  const killGroup = (): void => {
    try {
      if (child.pid && !ended) process.kill(ownGroup ? -child.pid : child.pid, 'SIGKILL');
    } catch {
      // Nothing of it is left.
    }
  };
  const cleanUp = (): void => {
    killGroup();
    ended = true;
    process.off('exit', cleanUp);
    if (request.temporary) rmSync(profileDir, { recursive: true, force: true, maxRetries: 10 });
  };
  if (request.temporary) process.on('exit', cleanUp);
  const exited = new Promise<void>((resolve) => {
    child.once('exit', () => resolve());
    child.once('error', (error) => {
      log += error.message;
      resolve();
    });
  })
    .then(cleanUp)
    .catch(() => {})
    .finally(() => {
      // A crash handler in another group may hold these open.
      fromChrome.destroy();
      setImmediate(() => stderr.destroy());
    });

  const kill = (): Promise<void> => {
    killGroup();
    return exited;
  };
  return {
    pid: child.pid,
    transport,
    log: () => log,
    kill,
    async stop() {
      if (!request.temporary) {
        transport.send('Browser.close').catch(() => {});
        await settlesWithin(exited, GRACE_MS);
      }
      await kill();
    },
  };
}
