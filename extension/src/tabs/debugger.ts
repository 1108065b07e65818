import type { CdpTransport } from '../../../src/cdp/index.js';
import { BrowserError, messageOf } from '../../../src/errors.js';
import { clip } from '../../../src/text.js';

type Listener = Parameters<CdpTransport['on']>[0];

const DETACHED = /^(Detached while|Debugger is not attached|No tab with)/;
const STORE = /^https?:\/\/chrome(webstore)?\.google\.com\//;
const FOREIGN_FRAME = "a PDF or another extension's frame";

const attached = new Map<number, TabDebugger>();

/** Chrome lets no extension control its own pages, other extensions' pages or its store. */
export function canControl(url: string): boolean {
  return /^(https?:|file:|data:|blob:|about:blank)/.test(url) && !STORE.test(url);
}

/** A tab on its way to its first page counts as being there, so that nobody takes it for a blank one. */
export function addressOf({ url, pendingUrl }: chrome.tabs.Tab): string {
  return url && url !== 'about:blank' ? url : pendingUrl || 'about:blank';
}

export const tabClosed = (): BrowserError => new BrowserError('TAB_CLOSED', 'The tab was closed.');

function attachError(error: unknown): BrowserError {
  const cause = messageOf(error).replace(/\.?$/, '.');
  if (/No tab with/i.test(cause)) return tabClosed();
  const wayOut = /Another debugger/i.test(cause)
    ? 'Stop the other tool that controls this tab, or run: praisonai browser reload'
    : /different extension/i.test(cause)
      ? `The page shows ${FOREIGN_FRAME}. Go to another page, turn that extension off, or use --engine cdp.`
      : 'Switch to an ordinary web page, or use --engine cdp.';
  return new BrowserError('ENVIRONMENT', `Chrome will not let the extension control this tab: ${cause} ${wayOut}`);
}

/** Chrome passes a protocol error on as JSON in a message. */
function protocolError(error: unknown): Error {
  const text = messageOf(error);
  return new Error(text.startsWith('{"') ? JSON.parse(text).message : text);
}

/** CDP for one tab, over `chrome.debugger`. */
export class TabDebugger implements CdpTransport {
  readonly closed: Promise<void>;
  /** Why Chrome ended it. Absent while it lasts, and if we ended it. */
  reason?: string;
  readonly #listeners = new Set<Listener>();
  #markClosed = (): void => {};

  private constructor(private readonly tabId: number) {
    this.closed = new Promise((resolve) => {
      this.#markClosed = resolve;
    });
  }

  static async attach(tabId: number): Promise<TabDebugger> {
    await chrome.debugger.attach({ tabId }, '1.3').catch((error) => Promise.reject(attachError(error)));
    const transport = new TabDebugger(tabId);
    attached.set(tabId, transport);
    return transport;
  }

  static listen(): void {
    chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, params) => {
      const transport = attached.get(tabId);
      if (transport) for (const listener of transport.#listeners) listener(method, params, sessionId);
    });
    chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
      const transport = attached.get(tabId);
      if (transport) transport.#close(reason);
    });
  }

  async send(method: string, params?: object, sessionId?: string): Promise<unknown> {
    const url = method === 'Page.navigate' ? (params as { url: string }).url : undefined;
    // Chrome would take the tab away for the one kind, and do nothing for the other.
    if (url && (!canControl(url) || url.startsWith('data:'))) {
      throw new BrowserError('UNSUPPORTED', `Chrome lets no extension go to ${clip(url, 80)}. Use --engine cdp.`);
    }
    return chrome.debugger
      .sendCommand({ tabId: this.tabId, sessionId }, method, { ...params })
      .catch(async (error) =>
        Promise.reject(DETACHED.test(messageOf(error)) ? await this.loss() : protocolError(error)),
      );
  }

  on(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** What became of the tab, once the debugger has lost it. */
  async loss(): Promise<BrowserError> {
    await this.closed;
    if (!(await chrome.tabs.get(this.tabId).catch(() => false))) return tabClosed();
    const cause = `Chrome took the tab out of the extension's control, as it does when one shows ${FOREIGN_FRAME}, or a page of Chrome's own.`;
    return new BrowserError('TAB_CLOSED', `${cause} Use --engine cdp for such pages.`);
  }

  async detach(): Promise<void> {
    if (attached.get(this.tabId) !== this) return;
    this.#close(undefined);
    await letGo(this.tabId);
  }

  #close(reason: string | undefined): void {
    this.reason = reason;
    attached.delete(this.tabId);
    this.#markClosed();
  }
}

/** It fails only if the tab is gone or was never ours, which is as good. */
export function letGo(tabId: number): Promise<void> {
  return chrome.debugger.detach({ tabId }).catch(() => {});
}
