import { tmpdir } from 'node:os';
import { basename } from 'node:path';
import { unescape as decodePath } from 'node:querystring';
import type { Download, Page } from 'playwright';
import { BrowserError, OutputFolder } from 'praisonai-browser/plugin';

const FETCH_TIMEOUT_MS = 60_000;

export async function saveDownload(download: Download, folder: string = tmpdir()): Promise<string> {
  const name = download.suggestedFilename();
  const failure = await download.failure();
  if (failure) throw new BrowserError('FAILED', `The download of ${name} failed: ${failure}`);
  return new OutputFolder(folder).moveIn(name, await download.path());
}

/** Chromium's viewer gives no access to the PDF that it shows, so it is fetched again, with the page's cookies. */
export function fetchPdf(page: Page, url: string): { name: string; save(folder?: string): Promise<string> } {
  const name = `${decodePath(basename(new URL(url).pathname)).replace(/\.pdf$/i, '') || 'document'}.pdf`;
  const save = async (folder: string = tmpdir()): Promise<string> => {
    const bytes = await (await page.request.get(url, { timeout: FETCH_TIMEOUT_MS })).body();
    if (bytes.subarray(0, 1024).includes('%PDF')) return new OutputFolder(folder).write(name, bytes);
    throw new BrowserError('FAILED', 'The site does not give this PDF out a second time.');
  };
  return { name, save };
}
