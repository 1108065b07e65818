import type { BrowserContextOptions, Browser as PlaywrightBrowser } from 'playwright';
import {
  type Browser,
  BrowserError,
  type BrowserRequest,
  type ConnectContext,
  createTab,
  LocalBrowser,
  settlesWithin,
  type Tab,
} from 'praisonai-browser/plugin';
import { startAllowListProxy } from './allow-list-proxy.js';
import { PlaywrightContext } from './context.js';
import { processIdOf } from './internals.js';
import { launch, tieToThisProcess, viewportFor } from './launch.js';
import { type BrowserKind, browserNameOf, locateBrowser } from './locate.js';
import { Pages } from './pages.js';
import type { TabRequest } from './types.js';

const GRACE_MS = 10_000;
/** Peer connections go past a proxy. */
const WITHOUT_WEBRTC = 'delete globalThis.RTCPeerConnection; delete globalThis.webkitRTCPeerConnection';

export async function connect(request: BrowserRequest, { signal }: ConnectContext): Promise<Browser> {
  refuseAttaching(request);
  const kind = await locateBrowser(browserNameOf(request), request);
  const context = await launch(kind, request, new LocalBrowser(request).headless);
  try {
    const pages = await Pages.watch(context, kind);
    signal.throwIfAborted();
    return launched(pages, kind, request);
  } catch (error) {
    await context.close();
    throw error;
  }
}

function refuseAttaching({ port, cdpUrl }: BrowserRequest): void {
  if (!port && !cdpUrl) return;
  const flag = port ? '--port' : '--cdp-url';
  throw new BrowserError('INVALID_INPUT', `${flag} needs --engine cdp; the playwright engine starts its own browser.`);
}

function launched(profile: Pages, kind: BrowserKind, request: BrowserRequest): Browser {
  const browser = profile.context.browser() as PlaywrightBrowser;
  const local = new LocalBrowser(request);
  const pid = processIdOf(browser);
  const status = { version: `${kind.name}/${browser.version()}`, owned: true, headless: local.headless, pid };
  const untie = kind.isBidi && pid ? tieToThisProcess(pid) : undefined;
  const closed = new Promise<void>((resolve) => browser.once('disconnected', () => resolve(untie?.())));

  async function accept(later: BrowserRequest): Promise<void> {
    refuseAttaching(later);
    local.checkFits(later);
  }

  async function openTab({ scope, downloadDir, allowedDomains }: TabRequest): Promise<Tab> {
    if (scope !== 'isolated' && !allowedDomains) {
      const context = new PlaywrightContext(profile, { kind, isShared: scope === 'shared' });
      const pageId = scope === 'shared' ? undefined : await context.open();
      return createTab(context, { pageId, downloadDir });
    }

    // A proxy belongs to a whole context, so a tab with an allow-list gets its own, with a copy of the logins.
    if (allowedDomains) checkAllowListIsEnforceable(scope);
    const storageState = scope === 'own' ? await profile.context.storageState() : undefined;
    const proxy = allowedDomains && (await startAllowListProxy(allowedDomains));
    const options: BrowserContextOptions = { viewport: viewportFor(status.headless), storageState };
    if (proxy) options.proxy = { server: proxy.url, bypass: kind.name === 'chromium' ? '<-loopback>' : undefined };
    try {
      const own = await browser.newContext(options);
      own.once('close', () => proxy?.close());
      if (proxy) await own.addInitScript(WITHOUT_WEBRTC);
      const pages = await Pages.watch(own, kind, allowedDomains);
      const context = new PlaywrightContext(pages, { kind, isShared: true, release: () => own.close() });
      return createTab(context, { pageId: await context.open(), downloadDir, allowedDomains });
    } catch (error) {
      proxy?.close();
      throw error;
    }
  }

  async function close(): Promise<void> {
    // A page that is stuck in a script can keep its browser from closing. Playwright made it a process group.
    if ((await settlesWithin(profile.context.close(), GRACE_MS)) || !pid) return;
    process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
    await settlesWithin(closed, GRACE_MS);
  }

  function checkAllowListIsEnforceable(scope: TabRequest['scope']): void {
    const obstacle = [
      scope === 'shared' && 'on the shared tabs',
      request.proxy && 'together with --proxy',
      kind.name === 'webkit' && 'in WebKit',
    ].find(Boolean);
    if (!obstacle) return;
    throw new BrowserError(
      'UNSUPPORTED',
      `The playwright engine cannot enforce allowed domains ${obstacle}. Use --engine cdp.`,
    );
  }

  return { status, closed, accept, openTab, close };
}
