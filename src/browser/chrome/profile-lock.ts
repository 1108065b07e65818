import { once } from 'node:events';
import { readlinkSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { BrowserError } from '../../errors.js';
import { option } from '../../options.js';

/** A Chrome whose owner has just died needs a moment to save its profile. */
const PATIENCE_MS = 4000;
const POLL_MS = 25;

/** Chrome's lock is a link to `HOST-PID`, beside a link to a socket on which the holder listens. */
async function findHolder(profileDir: string): Promise<string | undefined> {
  let lock: string;
  try {
    lock = readlinkSync(join(profileDir, 'SingletonLock'));
  } catch {
    return undefined;
  }
  try {
    const socket = connect(readlinkSync(join(profileDir, 'SingletonSocket')));
    await once(socket, 'connect');
    socket.destroy();
    return lock.slice(lock.lastIndexOf('-') + 1);
  } catch {
    return undefined;
  }
}

/**
 * Waits for a profile to be free, or names the process that holds it. A second Chrome on a held profile would open a
 * window in the first and exit.
 */
export async function awaitFreeProfile(
  profileDir: string,
  clearsStaleLock: boolean,
  signal: AbortSignal,
): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let holder = await findHolder(profileDir); holder; holder = await findHolder(profileDir)) {
    if (Date.now() > deadline) {
      throw new BrowserError(
        'ENVIRONMENT',
        `The profile ${profileDir} is in use by another browser (process ${holder}). Close that one, or choose another with ${option('profile', 'NAME')}.`,
      );
    }
    await delay(POLL_MS, undefined, { signal });
  }
  // Chrome clears a dead holder's lock only if the host name is unchanged, which in containers it is not.
  if (clearsStaleLock) rmSync(join(profileDir, 'SingletonLock'), { force: true });
}
