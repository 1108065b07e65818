import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { moveToNewFile } from '../browser/chrome/downloads.js';
import { mapStrings } from '../text.js';
import type { DownloadedFile } from './protocol.js';

/** A Chrome that we launched saves a download under a UUID. The daemon moves it and writes the new path to NAME.kept. */
const STAGED_NAME = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
const NOTE_PATIENCE_MS = 10_000;
const POLL_MS = 5;

async function locate(file: DownloadedFile): Promise<DownloadedFile> {
  if (!STAGED_NAME.test(basename(file.path)) || !existsSync(dirname(file.path))) return file;
  for (const deadline = Date.now() + NOTE_PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const path = await readFile(`${file.path}.kept`, 'utf8').catch(() => '');
    if (path) return { path, name: file.name || basename(path) };
  }
  return file;
}

/** An extension cannot choose where Chrome saves a file. This moves each to the folder, and corrects the result. */
export async function collectDownloads(result: unknown, files: DownloadedFile[], folder?: string): Promise<unknown> {
  let corrected = result;
  for (const file of files) {
    const { path, name } = await locate(file);
    // The file is not here if the browser is on another machine.
    const moves = folder !== undefined && relative(folder, dirname(path)) !== '' && existsSync(path);
    const kept = moves ? await moveToNewFile(folder, name || basename(path), path) : path;
    corrected = mapStrings(corrected, (text) => text.split(file.path).join(kept));
  }
  return corrected;
}
