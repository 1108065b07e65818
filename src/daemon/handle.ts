import type { Browser, BrowserStatus, TabRequest } from '../browser/engine.js';
import { BrowserError } from '../errors.js';
import { proxyTab } from '../page/proxy.js';
import type { Tab } from '../page/tab.js';
import { readingPdfs } from './pdf-text.js';
import { borrowTab } from './shared-tabs.js';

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
        request.scope === 'shared' ? await borrowTab(browser, request) : readingPdfs(await browser.openTab(request));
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
