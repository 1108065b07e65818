import {
  type Browser,
  BrowserError,
  type BrowserRequest,
  type ConnectContext,
  connectCdpUrl,
  LocalBrowser,
  proxyTab,
  type Tab,
} from 'praisonai-browser/plugin';
import { readGridRequest } from './options.js';
import type { Session, WebDriverEndpoint } from './webdriver.js';

const TOUCH_INTERVAL_MS = 30_000;

/** Borrows a browser and drives it over DevTools. However that ends, the browser is given back. */
export async function connect(request: BrowserRequest, { signal }: ConnectContext): Promise<Browser> {
  const { endpoint, capabilities } = readGridRequest(request);
  // Not abortable: the grid would still start the browser, and without its session id it could not be given back.
  const session = await endpoint.createSession(capabilities);
  const touching = setInterval(() => endpoint.touch(session).catch(() => {}), TOUCH_INTERVAL_MS).unref();
  let givenBack: Promise<void> | undefined;
  const giveBack = (): Promise<void> => {
    clearInterval(touching);
    givenBack ??= endpoint.deleteSession(session);
    return givenBack;
  };

  let browser: Browser;
  try {
    signal.throwIfAborted();
    browser = await connectCdpUrl(devToolsUrl(session, endpoint), { signal });
  } catch (error) {
    await giveBack().catch(() => {});
    throw error;
  }
  return {
    status: { ...browser.status, port: undefined },
    closed: browser.closed.then(giveBack).catch(() => {}),
    accept: async (later) => new LocalBrowser(request).checkFits(later),
    openTab: async (tabRequest) =>
      withUploads(await browser.openTab(tabRequest), (path) => endpoint.sendFile(session, path)),
    close: () => browser.close().finally(giveBack),
  };
}

/** The browser may be on another machine, where a local path would be uploaded as an empty file. */
function withUploads(tab: Tab, send: (path: string) => Promise<string>): Tab {
  return proxyTab(tab, {
    perform: async (action, call) =>
      tab.perform(
        'files' in action ? { ...action, files: await Promise.all((action.files as string[]).map(send)) } : action,
        call,
      ),
  });
}

function devToolsUrl({ capabilities }: Session, endpoint: WebDriverEndpoint): string {
  const offered = URL.parse(String(capabilities['se:cdp']));
  // Selenium names its own address, which in Docker is localhost or an inner one. The grid relays the same path.
  if (offered?.pathname.endsWith('/se/cdp')) return endpoint.socketUrl(offered);
  if (offered) return seenFromHere(offered, endpoint).href;
  const options = capabilities['goog:chromeOptions'] ?? capabilities['ms:edgeOptions'];
  const address = (options as { debuggerAddress?: string } | undefined)?.debuggerAddress;
  if (!address) {
    throw new BrowserError(
      'UNSUPPORTED',
      `The grid's ${capabilities.browserName ?? 'browser'} offers no DevTools connection. Ask for Chrome or Edge.`,
    );
  }
  return seenFromHere(new URL(`http://${address}`), endpoint).origin;
}

/** An address is as the driver sees it. Seen from another machine, "localhost" would be the user's own Chrome. */
function seenFromHere(url: URL, endpoint: WebDriverEndpoint): URL {
  if (/^(localhost|127\.|\[::1\])/.test(url.hostname)) url.hostname = new URL(endpoint.url).hostname;
  return url;
}
