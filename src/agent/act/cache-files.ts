import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../errors.js';
import { replaceFile } from '../../system/replace-file.js';
import { makePrivateFolder } from '../../system/settings.js';
import type { ActCache } from './memory.js';

const MAX_CACHE_ENTRIES = 1000;

async function dropOldest(folder: string): Promise<void> {
  const paths = (await readdir(folder)).map((name) => join(folder, name));
  if (paths.length <= MAX_CACHE_ENTRIES) return;
  const dated = await Promise.all(
    paths.map(async (path) => ({ path, time: (await stat(path).catch(() => undefined))?.mtimeMs ?? 0 })),
  );
  const oldest = dated.sort((a, b) => b.time - a.time).slice(MAX_CACHE_ENTRIES * 0.9);
  await Promise.all(oldest.map(({ path }) => rm(path, { force: true })));
}

/** A file for each entry, so that processes need no lock. */
export function fileCache(home: string, onNotice?: (message: string) => void): ActCache {
  const folder = join(home, 'browser', 'act-cache');
  const pathOf = (key: string): string => join(folder, `${key}.json`);
  const report = (error: unknown): void => onNotice?.(`The cache was not updated: ${messageOf(error)}`);
  const write = async (key: string, entry: unknown): Promise<void> => {
    makePrivateFolder(folder);
    replaceFile(pathOf(key), JSON.stringify(entry), 0o600);
    await dropOldest(folder);
  };
  return {
    read: (key) =>
      readFile(pathOf(key), 'utf8')
        .then(JSON.parse)
        .catch(() => undefined),
    write: (key, entry) => write(key, entry).catch(report),
    remove: (key) => rm(pathOf(key), { force: true }).catch(report),
  };
}
