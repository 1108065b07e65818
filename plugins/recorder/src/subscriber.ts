import { join, resolve } from 'node:path';
import { BrowserError, messageOf, OutputFolder, type RunSubscriber, type StartedRun } from 'praisonai-browser/plugin';
import { Recording } from './recording.js';

/** Claims the file before the run starts, so that a folder that cannot be written to costs nothing. */
async function claimFile({ options, caller, browser }: StartedRun): Promise<string> {
  const timestamp = new Date().toISOString().replace(/[-:]/g, '').replace(/\..*/, '').replace('T', '_');
  const folder =
    typeof options.screenshots === 'string'
      ? resolve(caller.cwd, options.screenshots)
      : join(browser.home, 'browser_screenshots', timestamp);
  try {
    return await new OutputFolder(folder).write('recording.webm', '');
  } catch (error) {
    throw new BrowserError(
      'ENVIRONMENT',
      `Cannot write the video to ${folder} (${messageOf(error)}). Name another folder with --screenshots.`,
    );
  }
}

export async function recordRun(started: StartedRun): Promise<RunSubscriber> {
  const { tab, browser, notify } = started;
  const path = await claimFile(started);
  let recording: Recording | undefined;
  let showsSecret: () => Promise<boolean>;
  notify(`📹 Recording to: ${path}`);
  return {
    onStart(run): Promise<void> {
      showsSecret = run.showsSecret;
      recording = new Recording(tab, path, browser);
      return recording.start();
    },
    onAction({ action, elements }): void {
      if (action.action === 'click') recording?.hold();
      // Steps come redacted, so a placeholder marks a value that any later page might repeat. A password field shows dots.
      const isMasked = elements.target?.password;
      const sends = ['type', 'dialog', 'navigate'].includes(action.action);
      if (recording && sends && !isMasked && /\{\{\w+\}\}/.test(JSON.stringify(action))) recording.isCurtained = true;
    },
    async onStep({ action, point, effects }): Promise<void> {
      recording?.release(point);
      // A code that was typed into a row of boxes is not in the page's text as a whole.
      const mayShow = action.action === 'type' && !effects.url;
      if (recording?.isCurtained && !mayShow && !effects.dialog) await recording.addStill(showsSecret);
    },
    async onEnd(): Promise<{ video: string } | undefined> {
      const { written, problem } = (await recording?.stop()) ?? {};
      if (problem) notify(`The video ${written ? 'is cut short' : 'was not written'}: ${problem}`);
      return written ? { video: path } : undefined;
    },
  };
}
