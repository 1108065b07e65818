import { mkdtempSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isRunning, thisOwner } from '../../system/owner.js';

const NAME = /^praisonai-(?:profile|downloads)-(?<pid>\d+)-(?<host>.+)-\w{6}$/;

/** A process that is killed cannot delete its folders, and a profile holds cookies. */
async function removeOrphans(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const { pid, host = '' } = NAME.exec(name)?.groups ?? {};
    if (isRunning({ pid: Number(pid), host }) !== false) continue;
    // It may be another user's.
    await rm(join(parent, name), { recursive: true, force: true }).catch(() => {});
  }
}

/** A private folder whose name says whose it is. The caller deletes it. */
export function makeTemporaryFolder(purpose: 'profile' | 'downloads', parent: string = tmpdir()): string {
  const { pid, host } = thisOwner();
  removeOrphans(parent).catch(() => {});
  return mkdtempSync(join(parent, `praisonai-${purpose}-${pid}-${host}-`));
}
