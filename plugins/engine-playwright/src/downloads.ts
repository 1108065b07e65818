import { tmpdir } from 'node:os';
import type { Download } from 'playwright';
import { BrowserError, moveToNewFile } from 'praisonai-browser/plugin';

export async function saveDownload(download: Download, folder: string = tmpdir()): Promise<string> {
  const name = download.suggestedFilename();
  const failure = await download.failure();
  if (failure) throw new BrowserError('FAILED', `The download of ${name} failed: ${failure}`);
  return moveToNewFile(folder, name, await download.path());
}
