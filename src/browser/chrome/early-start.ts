import type { Env } from '../../options.js';
import { DEFAULT_DEBUG_PORT, DEFAULT_PAGE_ENGINE, defaultHome, readSettings } from '../../system/settings.js';
import type { BrowserRequest } from '../engine.js';
import { offerChromeProcess } from './process.js';
import { isListening } from './socket.js';

const NAMES_A_BROWSER = /^(--(engine|profile|port|cdp-url|proxy|(no-)?headless)|-p)/;

type Purpose = BrowserRequest | { argv: string[]; env: Env; cwd: string };

function guessRequest(home: string, purpose: Purpose): BrowserRequest | undefined {
  if ('engine' in purpose) return purpose;
  const { argv, env, cwd } = purpose;
  if (argv.some((word) => NAMES_A_BROWSER.test(word))) return undefined;
  const { engine = DEFAULT_PAGE_ENGINE, headless } = readSettings(env, cwd);
  return { engine, home, headless, env, options: {} };
}

/**
 * Loading the host takes about as long as Chrome's start, so a new daemon starts the default engine's Chrome first,
 * when it can tell that the first call will want it. `launchChrome` takes it over if the guess was right.
 */
export async function startChromeEarly(
  home: string,
  purpose: Purpose,
): Promise<{ stopIfUnclaimed(): Promise<void> } | undefined> {
  try {
    const request = guessRequest(home, purpose);
    if (request?.engine !== DEFAULT_PAGE_ENGINE || request.port || request.cdpUrl || request.temporary) return;
    if (home === defaultHome() && (await isListening(DEFAULT_DEBUG_PORT))) return;
    return await offerChromeProcess(request);
  } catch {
    // The call itself meets the same fault, and reports it.
    return;
  }
}
