import { spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { BrowserError } from '../../errors.js';
import { startsHeadless } from '../../system/settings.js';
import type { BrowserRequest, ConnectContext } from '../engine.js';
import { undrivenArguments } from './arguments.js';
import { failedStartAdvice } from './browser.js';
import { requireChrome } from './find.js';
import { prepareProfile } from './process.js';

/**
 * Opens a profile in a window with no debugging, under which Google and others refuse a sign-in. Settles once that
 * Chrome has exited, which is when its cookies are on the disk.
 */
export async function openForLogin(request: BrowserRequest, url: string, context: ConnectContext): Promise<void> {
  const { env } = request;
  if (startsHeadless({ headless: false, env })) {
    throw new BrowserError(
      'ENVIRONMENT',
      'Signing in needs a display. Sign in on another machine, and bring the login here with "state save" and "state load".',
    );
  }
  const profileDir = await prepareProfile(request, context.signal);
  const chrome = spawn(requireChrome(env), [...undrivenArguments(request, profileDir), url], {
    env,
    // Ctrl+C must not reach Chrome's helpers, one of which saves the cookies.
    detached: process.platform !== 'win32',
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  chrome.stderr.setEncoding('utf8').on('data', (text: string) => {
    log += text;
  });
  context.notify('Sign in, and then quit the browser.');
  // Chrome takes SIGINT as a request to quit in good order. Windows has only a kill, so there the user quits it.
  using _onAbort = addAbortListener(context.signal, () => process.platform !== 'win32' && chrome.kill('SIGINT'));
  const [code] = await once(chrome, 'exit').finally(() => chrome.stderr.destroy());
  if (code !== 0) throw new BrowserError('ENVIRONMENT', `Chrome did not exit in good order. ${failedStartAdvice(log)}`);
}
