import { spawn } from 'node:child_process';
import { type BrowserContext, chromium, firefox, webkit } from 'playwright';
import { BrowserError, type BrowserRequest, LocalBrowser, messageOf } from 'praisonai-browser/plugin';
import { causeOf } from './failures.js';
import { skipMediaOverride } from './internals.js';
import type { BrowserKind } from './locate.js';

const LAUNCH_TIMEOUT_MS = 60_000;

const FIREFOX_PREFERENCES = {
  // Playwright hears nothing of a page that comes back from the back-forward cache.
  'browser.sessionhistory.max_total_viewers': 0,
  'fission.bfcacheInParent': false,
  // The mouse reaches only the main frame's process, so a cross-site frame has to share it.
  'fission.webContentIsolationStrategy': 0,
  // A PDF is saved, as on the other engines.
  'pdfjs.disabled': true,
  // The allow-list's proxy must get every connection, with the host's name, and never be passed over.
  'network.proxy.allow_hijacking_localhost': true,
  'network.proxy.socks5_remote_dns': true,
  'network.proxy.failover_direct': false,
};

/** A window keeps the size that the user gives it. */
export const viewportFor = (headless: boolean): typeof LocalBrowser.headlessViewport | null =>
  headless ? LocalBrowser.headlessViewport : null;

export async function launch(kind: BrowserKind, request: BrowserRequest, headless: boolean): Promise<BrowserContext> {
  // A stock Firefox and Playwright's build are different versions, and Firefox refuses a profile from a later one.
  const profileKind = kind.isBidi ? 'firefox' : `playwright-${kind.name}`;
  const folder = request.temporary ? '' : new LocalBrowser(request).profileFolder(profileKind);
  if (kind.isBidi) skipMediaOverride(firefox);
  try {
    return await { chromium, firefox, webkit }[kind.name].launchPersistentContext(folder, {
      executablePath: kind.executablePath,
      channel: kind.isBidi ? 'moz-firefox' : undefined,
      headless,
      viewport: viewportFor(headless),
      proxy: request.proxy ? { server: checkProxy(new LocalBrowser(request).proxy as string, kind) } : undefined,
      env: request.env,
      timeout: LAUNCH_TIMEOUT_MS,
      // Playwright's default is no sandbox for anyone; only root cannot have one.
      chromiumSandbox: process.getuid?.() !== 0,
      firefoxUserPrefs: FIREFOX_PREFERENCES,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (error) {
    if (error instanceof BrowserError) throw error;
    // A browser's log holds harmless complaints too, so it is quoted after the cause and not in its place.
    const lastLogged = [...messageOf(error).matchAll(/\[err\] (.+)/g)].at(-1)?.[1];
    const log = lastLogged ? `\nThe last line of its log: ${lastLogged}` : '';
    throw new BrowserError(
      'ENVIRONMENT',
      `Cannot start ${kind.executablePath}: ${causeOf(error)}${log}\nIf another browser has this profile open, close it or use another --profile.`,
      { cause: error },
    );
  }
}

function checkProxy(server: string, { isBidi }: BrowserKind): string {
  if (!isBidi || server.startsWith('socks')) return server;
  // Playwright would set it for one of http: and https: only, and the other would go direct.
  throw new BrowserError(
    'UNSUPPORTED',
    'An installed Firefox takes only a socks5:// proxy. Use one, or --browser chromium.',
  );
}

/**
 * A browser on a pipe exits when we die. A stock Firefox is on a socket and would stay, holding its profile, so a
 * small process waits on a pipe in its place. Gives the function that dismisses it.
 */
export function tieToThisProcess(pid: number): () => void {
  const script = `process.stdin.on('close', () => process.kill(${pid})).resume()`;
  const watcher = spawn(process.execPath, ['-e', script], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  return () => void watcher.kill();
}
