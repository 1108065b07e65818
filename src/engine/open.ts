import type { Tab } from '../page/tab.js';
import type { BrowserRequest, BrowserStatus, ConnectContext, TabRequest } from './engine.js';
import { resolveEngine } from './registry.js';

export interface OpenOptions extends Partial<ConnectContext> {
  /** Has the daemon hold even a temporary profile's browser, so that it outlives this process. */
  keep?: boolean;
}

/** A browser that may be shared with other callers. */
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

/** Starts or reaches a browser: the daemon's, or one in this process for a temporary profile. */
export async function openBrowser(wanted: BrowserRequest, options: OpenOptions = {}): Promise<BrowserHandle> {
  const context = { signal: options.signal ?? new AbortController().signal, notify: options.notify ?? (() => {}) };
  const { engine, request } = await resolveEngine(wanted, context);
  const browser = await engine.connect(request, context);
  return {
    status: browser.status,
    started: true,
    openTab: (tabRequest) => browser.openTab(tabRequest),
    release: () => browser.close(),
    close: () => browser.close(),
  };
}

/** A tab for a command, a plugin or the library. Closing it also releases its browser. */
export async function openTab(request: BrowserRequest, tabRequest: TabRequest, options?: OpenOptions): Promise<Tab> {
  const browser = await openBrowser(request, options);
  try {
    const tab = await browser.openTab(tabRequest);
    return {
      observe: (...args) => tab.observe(...args),
      perform: (...args) => tab.perform(...args),
      screencast: (onFrame) => tab.screencast(onFrame),
      close: () => tab.close().finally(() => browser.release()),
    };
  } catch (error) {
    await browser.release();
    throw error;
  }
}
