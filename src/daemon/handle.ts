import type { Browser, BrowserStatus, TabRequest } from '../browser/engine.js';
import { BrowserError } from '../errors.js';
import { proxyTab } from '../page/proxy.js';
import type { Tab } from '../page/tab.js';

/** One caller's hold on a browser that may be shared with others. */
export interface BrowserHandle {
  readonly status: BrowserStatus;
  /** False if it was running already. */
  readonly started: boolean;
  /** Closing a `shared` tab only lets go of it. */
  openTab(request: TabRequest): Promise<Tab>;
  /** Closes this handle's tabs and lets go. A browser that lives in this process is closed too. */
  release(): Promise<void>;
  /** Closes the browser for everyone. */
  close(): Promise<void>;
}

const sharedTabs = new WeakMap<Browser, Promise<Tab>>();

function sharedTabOf(browser: Browser, request: TabRequest): Promise<Tab> {
  if (request.allowedDomains) {
    throw new BrowserError('UNSUPPORTED', 'Domains can be limited only for a tab of its own, not for the shared one.');
  }
  let opening = sharedTabs.get(browser);
  if (!opening) {
    opening = browser.openTab(request);
    sharedTabs.set(browser, opening);
    opening.catch(() => sharedTabs.delete(browser));
  }
  return opening;
}

/** Closing the borrowed tab leaves the shared tab open, and stops the screencasts that this caller started. */
function borrow(tab: Tab): Tab {
  const stops = new Set<() => Promise<void>>();
  const stopAll = async (): Promise<void> => void (await Promise.allSettled([...stops].map((stop) => stop())));
  return proxyTab(tab, {
    close: stopAll,
    async screencast(onFrame) {
      const stopCast = await tab.screencast(onFrame);
      const stop = async (): Promise<void> => (stops.delete(stop) ? stopCast() : undefined);
      stops.add(stop);
      return stop;
    },
  });
}

export function createHandle(
  browser: Browser,
  { started, letGo, close }: { started: boolean; letGo(): Promise<void>; close(): Promise<void> },
): BrowserHandle {
  const tabs = new Set<Tab>();
  let released: Promise<void> | undefined;
  return {
    status: browser.status,
    started,
    close,
    async openTab(request) {
      const tab =
        request.scope === 'shared' ? borrow(await sharedTabOf(browser, request)) : await browser.openTab(request);
      if (released) {
        await tab.close();
        throw new BrowserError('TAB_CLOSED', 'The browser was released before the tab opened.');
      }
      tabs.add(tab);
      return proxyTab(tab, { close: async () => (tabs.delete(tab) ? tab.close() : undefined) });
    },
    release() {
      released ??= Promise.allSettled([...tabs].map((tab) => tab.close())).then(letGo);
      tabs.clear();
      return released;
    },
  };
}
