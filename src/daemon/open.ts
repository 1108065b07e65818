import type { BrowserRequest, ConnectContext, TabRequest } from '../browser/engine.js';
import { resolveEngine } from '../host/engines.js';
import { checkDomainPatterns } from '../page/domains.js';
import { proxyTab } from '../page/proxy.js';
import type { Tab } from '../page/tab.js';
import { type BrowserHandle, createHandle } from './handle.js';
import { openRemoteBrowser } from './ipc/remote.js';

export interface OpenOptions extends Partial<ConnectContext> {
  /** Has the daemon hold the browser, even on a temporary profile, and leave it open after its last user. */
  keep?: boolean;
}

let openHeld = openRemoteBrowser;

/** Inside the daemon, its browsers are reached with no socket in between. */
export function useBrowsersOf(pool: { open: typeof openRemoteBrowser }): void {
  openHeld = pool.open.bind(pool);
}

/** Starts or reaches a browser: the daemon's, or one in this process for a temporary profile. */
export async function openBrowser(wanted: BrowserRequest, options: OpenOptions = {}): Promise<BrowserHandle> {
  const context = { signal: options.signal ?? new AbortController().signal, notify: options.notify ?? (() => {}) };
  if (options.keep) return openHeld(wanted, context, true);
  const { engine, request } = await resolveEngine(wanted, context);
  if (!request.temporary && !engine.connectsInCaller) return openHeld(request, context, false);
  const browser = await engine.connect(request, context);
  const close = (): Promise<void> => browser.close();
  return createHandle(browser, { started: true, letGo: close, close });
}

/** A tab for a command, a plugin or the library. Closing it also releases its browser. */
export async function openTab(request: BrowserRequest, tabRequest: TabRequest, options?: OpenOptions): Promise<Tab> {
  checkDomainPatterns(tabRequest.allowedDomains);
  const browser = await openBrowser(request, { keep: tabRequest.scope === 'shared' && !request.temporary, ...options });
  try {
    return proxyTab(await browser.openTab(tabRequest), { close: () => browser.release() });
  } catch (error) {
    await browser.release();
    throw error;
  }
}
