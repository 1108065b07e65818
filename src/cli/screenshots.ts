import { join } from 'node:path';
import { writeNewFile } from '../browser/chrome/downloads.js';
import { BrowserError, messageOf } from '../errors.js';
import type { ActionData } from '../page/actions.js';
import { requireData } from '../page/result-data.js';
import { readSettings } from '../system/settings.js';
import type { Reply } from './base-command.js';
import type { Caller } from './caller.js';
import type { SharedPage } from './page-command.js';

/** The `browser` bin's screenshots are meant for models, which refuse larger images. */
export const MODEL_IMAGE_SIZE = 2000;

/** Such as `2026-01-31T09-05-00-123Z`. */
export function fileTimestamp(): string {
  return new Date().toISOString().replace(/[:.]/g, '-');
}

/** Saves a screenshot that the user gave no name: under `./agent/` for the `browser` bin, else in the state folder. */
export async function saveScreenshot({ bin, cwd, env }: Caller, image: ActionData<'screenshot'>): Promise<string> {
  const folder = join(bin === 'browser' ? join(cwd, 'agent') : readSettings(env, cwd).home, 'browser_screenshots');
  const name = `screenshot-${fileTimestamp()}.${image.format === 'jpeg' ? 'jpg' : 'png'}`;
  try {
    return await writeNewFile(folder, name, Buffer.from(image.base64, 'base64'));
  } catch (error) {
    throw new BrowserError('ENVIRONMENT', `Error taking screenshot: directory not writable (${messageOf(error)}).`);
  }
}

/**
 * For the `browser` bin, gives a reply that bin's `message` and a screenshot of the outcome; other bins' replies are
 * left as they are. The action has happened, so a screenshot that fails is reported and does not fail the command.
 */
export async function withScreenshot(caller: Caller, page: SharedPage, reply: Reply, message: string): Promise<Reply> {
  if (caller.bin !== 'browser') return reply;
  try {
    const result = await page.tab.perform({ action: 'screenshot', maxSize: MODEL_IMAGE_SIZE }, page.call);
    const screenshot = await saveScreenshot(caller, requireData(result));
    return { text: `${reply.text}\nScreenshot saved to: ${screenshot}`, json: { ...reply.json, message, screenshot } };
  } catch (error) {
    caller.signal.throwIfAborted();
    const screenshotError = messageOf(error);
    return {
      text: `${reply.text}\nNo screenshot: ${screenshotError}`,
      json: { ...reply.json, message, screenshotError },
    };
  }
}
