import type { CdpTransport } from '../../../src/browser/cdp/transport.js';
import { BrowserError, messageOf } from '../../../src/errors.js';
import { clip } from '../../../src/text.js';
import { attachError, canControl, commandError, tabClosed, tabTaken } from './refusals.js';

type Listener = Parameters<CdpTransport['on']>[0];

const DETACHED = /^(Detached while|Debugger is not attached|No tab with)/;

const attached = new Map<number, TabDebugger>();

/** A tab on its way to its first page counts as being there, so that nobody takes it for a blank one. */
export function addressOf({ url, pendingUrl }: chrome.tabs.Tab): string {
  return url && url !== 'about:blank' ? url : pendingUrl || 'about:blank';
}

/** CDP for one tab, over `chrome.debugger`. */
export class TabDebugger implements CdpTransport {
  readonly #closing = Promise.withResolvers<void>();
  readonly closed = this.#closing.promise;
  /** Why Chrome ended it. Absent while it lasts, and if we ended it. */
  reason?: string;
  readonly #listeners = new Set<Listener>();
  #navigatedAt = 0;

  private constructor(private readonly tabId: number) {}

  static async attach(tabId: number): Promise<TabDebugger> {
    await chrome.debugger.attach({ tabId }, '1.3').catch((error) => Promise.reject(attachError(tabId, error)));
    const transport = new TabDebugger(tabId);
    attached.set(tabId, transport);
    return transport;
  }

  /** Whether this tab was sent to a page after this `performance.now()`. */
  static hasNavigated(tabId: number, since: number): boolean {
    const transport = attached.get(tabId);
    return transport !== undefined && transport.#navigatedAt >= since;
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
    if (url) this.#navigatedAt = performance.now();
    return chrome.debugger
      .sendCommand({ tabId: this.tabId, sessionId }, method, { ...params })
      .catch(async (error) =>
        Promise.reject(DETACHED.test(messageOf(error)) ? await this.loss() : commandError(this.tabId, method, error)),
      );
  }

  on(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** What became of the tab, once the debugger has lost it. */
  async loss(): Promise<BrowserError> {
    await this.closed;
    return chrome.tabs.get(this.tabId).then(tabTaken, tabClosed);
  }

  async detach(): Promise<void> {
    if (attached.get(this.tabId) !== this) return;
    this.#close(undefined);
    await letGo(this.tabId);
  }

  #close(reason: string | undefined): void {
    this.reason = reason;
    attached.delete(this.tabId);
    this.#closing.resolve();
  }
}

/** It fails only if the tab is gone or was never ours, which is as good. */
export function letGo(tabId: number): Promise<void> {
  return chrome.debugger.detach({ tabId }).catch(() => {});
}
