// What a stock Firefox needs beyond Playwright, whose support for WebDriver BiDi is still young.
import { tmpdir } from 'node:os';
import type { Frame, Page } from 'playwright';
import { BrowserError, OutputFolder, type PageEvent } from 'praisonai-browser/plugin';
import { bidiSessionOf } from './internals.js';
import type { Point } from './types.js';

interface BidiDownload {
  url: string;
  suggestedFilename: string;
  navigation?: string | null;
  download?: string;
  filepath?: string | null;
}

/** Playwright sends each press by itself, and Firefox counts clicks only within one message. */
export async function doubleClick(page: Page, { x, y }: Point, button: 'left' | 'right'): Promise<void> {
  await page.mouse.move(x, y);
  const session = bidiSessionOf(page);
  const click = ['pointerDown', 'pointerUp'].map((type) => ({ type, button: button === 'left' ? 0 : 2 }));
  await session.send('input.performActions', {
    context: session.sessionId,
    actions: [{ type: 'pointer', id: 'pw_mouse', actions: [...click, ...click] }],
  });
}

/** Playwright assigns `value`, which React and others never notice. */
export async function insertText(frame: Frame, text: string): Promise<void> {
  if (frame.childFrames().length > 0) {
    const focused = await frame.evaluateHandle(() => __praisonaiCompanion.focused());
    const child = await focused.asElement()?.contentFrame();
    await focused.dispose();
    if (child) return insertText(child, text);
  }
  await frame.evaluate((inserted) => __praisonaiCompanion.insertText(inserted), text);
}

/** Playwright passes over a download that no navigation led to, such as that of a file made by a script. */
export function onScriptDownload(page: Page, emit: (event: PageEvent) => void): void {
  const session = bidiSessionOf(page);
  session.on('browsingContext.downloadWillBegin', ({ url, suggestedFilename: name, ...ids }: BidiDownload) => {
    if (ids.navigation || ids.download) return;
    const finished = new Promise<BidiDownload>((resolve) => {
      const hear = (end: BidiDownload): void => {
        if (end.url !== url) return;
        session.off('browsingContext.downloadEnd', hear);
        resolve(end);
      };
      session.on('browsingContext.downloadEnd', hear);
    });
    const save = async (folder: string = tmpdir()): Promise<string> => {
      const { filepath } = await finished;
      if (filepath) return new OutputFolder(folder).moveIn(name, filepath);
      throw new BrowserError('FAILED', `The download of ${name} failed.`);
    };
    emit({ type: 'download', name, save });
  });
}
