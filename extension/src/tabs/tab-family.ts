import type { Protocol } from 'devtools-protocol';
import { CdpPage } from '../../../src/browser/cdp/page.js';
import { Session } from '../../../src/browser/cdp/session.js';
import { CdpStorage } from '../../../src/browser/cdp/storage.js';
import type { BrowserError } from '../../../src/errors.js';
import type { ContextDriver } from '../../../src/page/driver.js';
import { RequestRules } from '../../../src/page/request-rules.js';
import type { PageInfo } from '../../../src/page/results.js';
import { addressOf, TabDebugger } from './debugger.js';
import type { Downloads } from './downloads.js';
import { keepAliveFrom, stopKeepAlive } from './keep-alive.js';
import { markTab, noteHeldTabs } from './marks.js';
import type { NetworkRules } from './network-rules.js';
import { tabClosed } from './refusals.js';

export interface FamilyOptions {
  downloads: Downloads;
  rules: NetworkRules;
  allowedDomains?: string[];
  /** The person pressed Cancel in the bar that Chrome shows while a debugger is attached. */
  onDismissed(): void;
  onEmpty(why: BrowserError): void;
}

interface Member {
  transport?: Promise<TabDebugger>;
  page?: CdpPage;
  attaching?: Promise<CdpPage>;
  /** For a popup that has shown no page yet. */
  opener?: CdpPage;
}

/** The tab that the extension was given and the tabs opened from it. It sees no other. */
export class TabFamily extends CdpStorage implements ContextDriver {
  readonly requests: RequestRules;
  readonly #members = new Map<number, Member>();
  readonly #stops: (() => void)[] = [];
  #isClosed = false;

  constructor(
    first: number,
    private readonly options: FamilyOptions,
  ) {
    super();
    this.requests = new RequestRules(options.allowedDomains);
    this.requests.appliers.add(() => options.rules.limitTo(this.requests.limits.at(-1)));
    this.#add(first);
    this.#listen(chrome.tabs.onRemoved, (tabId) => this.#lose(tabId, tabClosed()));
    this.#listen(chrome.webNavigation.onCreatedNavigationTarget, (event) => this.#onNewTab(event));
    this.#listen(chrome.webNavigation.onCommitted, ({ tabId, frameId }) => {
      const member = frameId === 0 ? this.#members.get(tabId) : undefined;
      if (!member) return;
      member.opener = undefined;
      this.#show(tabId);
    });
    this.#listen(chrome.webNavigation.onErrorOccurred, (event) => this.#onNavigationDropped(event));
    // No page can open one of Chrome's own, so such a tab is the person's.
    this.#listen(chrome.tabs.onCreated, ({ id, pendingUrl = '' }) => {
      if (id !== undefined && /^(chrome|edge):/.test(pendingUrl)) options.rules.exempt(id);
    });
  }

  /** Attaches the debugger alone, which answers even while the page does not. */
  claim(tabId: number): Promise<TabDebugger> {
    const member = this.#members.get(tabId);
    if (!member || this.#isClosed) return Promise.reject(tabClosed());
    member.transport ??= TabDebugger.attach(tabId).then(
      (transport) => {
        void transport.closed.then(() => this.#onDetached(tabId, transport));
        this.#show(tabId);
        return transport;
      },
      (error) => {
        member.transport = undefined;
        throw error;
      },
    );
    return member.transport;
  }

  async list(): Promise<PageInfo[]> {
    const tabs = await Promise.all([...this.#members.keys()].map((id) => chrome.tabs.get(id).catch(() => [])));
    return tabs.flat().map((tab) => ({ id: String(tab.id), title: tab.title ?? '', url: addressOf(tab) }));
  }

  async open(): Promise<string> {
    const [openerTabId] = this.#members.keys();
    const { windowId } = openerTabId === undefined ? { windowId: undefined } : await chrome.tabs.get(openerTabId);
    const id = (await chrome.tabs.create({ url: 'about:blank', windowId, openerTabId })).id as number;
    this.#add(id);
    await this.options.rules.include(id);
    return String(id);
  }

  async attach(pageId: string): Promise<CdpPage> {
    const member = this.#members.get(Number(pageId));
    if (!member) throw tabClosed();
    member.attaching ??= this.#attach(Number(pageId), member).catch((error) => {
      member.attaching = undefined;
      throw error;
    });
    return member.attaching;
  }

  async closePage(pageId: string): Promise<void> {
    await chrome.tabs.remove(Number(pageId));
    this.#lose(Number(pageId), tabClosed());
  }

  /** Every tab stays open: it is the person's browser, and what the goal led to is theirs to see. */
  async close(): Promise<void> {
    this.#isClosed = true;
    for (const stop of this.#stops) stop();
    const members = [...this.#members];
    await Promise.allSettled(members.flatMap(([tabId, member]) => [this.#letGo(tabId, member), member.page?.detach()]));
    noteHeldTabs([]);
  }

  protected allCookies(): Promise<Protocol.Network.GetAllCookiesResponse> {
    return this.#ask((session) => session.send('Network.getAllCookies'));
  }

  protected putCookies(cookies: Protocol.Network.CookieParam[]): Promise<void> {
    return this.#ask((session) => session.send('Network.setCookies', { cookies }));
  }

  protected async withSparePage<Value>(work: (spare: Session) => Promise<Value>): Promise<Value> {
    const tabId = (await chrome.tabs.create({ url: 'about:blank', active: false })).id as number;
    try {
      return await work(new Session(await TabDebugger.attach(tabId), undefined));
    } finally {
      await chrome.tabs.remove(tabId);
    }
  }

  /** Asks any tab under control: cookies are the profile's, whichever tab asks. */
  async #ask<Value>(send: (session: Session) => Promise<Value>): Promise<Value> {
    const [tabId = Number(await this.open())] = this.#members.keys();
    using session = new Session(await this.claim(tabId), undefined);
    return await send(session);
  }

  async #attach(tabId: number, member: Member): Promise<CdpPage> {
    const { downloads } = this.options;
    const transport = await this.claim(tabId);
    // A crashed tab answers nothing until it has a page again. Its old one is not loaded again unasked.
    using probe = new Session(transport, undefined);
    if (await probe.hasCrashed()) await transport.send('Page.navigate', { url: 'about:blank' });
    const saveFile = (base64: string, name: string): Promise<string> => downloads.save(base64, name);
    return CdpPage.attach({ transport, id: String(tabId), saveFile, requests: this.requests }, (page) => {
      member.page = page;
      // A crashed page keeps its debugger, and must start again with a new one.
      page.on(({ type }) => type === 'closed' && void this.#letGo(tabId, member));
      transport.on((method, params) => {
        if (method !== 'Page.downloadWillBegin' || member.opener) return;
        const { url, suggestedFilename } = params as Protocol.Page.DownloadWillBeginEvent;
        page.emit(downloads.eventFor(downloads.find(url), suggestedFilename));
      });
    });
  }

  #listen<Args extends unknown[]>(
    event: chrome.events.Event<(...args: Args) => void>,
    listener: (...args: Args) => void,
  ): void {
    event.addListener(listener);
    this.#stops.push(() => event.removeListener(listener));
  }

  #add(tabId: number, opener?: CdpPage): void {
    this.#members.set(tabId, { opener });
    noteHeldTabs([...this.#members.keys()]);
  }

  #show(tabId: number): void {
    if (this.#isClosed) return;
    markTab(tabId, true);
    keepAliveFrom(tabId);
  }

  async #letGo(tabId: number, member: Member): Promise<void> {
    const { transport } = member;
    member.transport = undefined;
    member.attaching = undefined;
    await (await transport?.catch(() => undefined))?.detach();
    stopKeepAlive(tabId);
    markTab(tabId, false);
  }

  /** A tab's `openerTabId` would not do: Chrome also sets it on a tab that the person opens with Ctrl+T. */
  #onNewTab({ sourceTabId, tabId }: chrome.webNavigation.WebNavigationSourceCallbackDetails): void {
    const { rules } = this.options;
    const source = this.#members.get(sourceTabId);
    if (!source) {
      if (rules.isExempt(sourceTabId)) rules.exempt(tabId);
      return;
    }
    this.#add(tabId, source.page);
    rules.include(tabId).catch(() => {});
    source.page?.emit({ type: 'popup', pageId: String(tabId) });
    // Chrome cannot hold a popup back for an extension, so each moment of delay is one that goes unseen.
    this.attach(String(tabId)).catch(() => {});
  }

  /** A popup that turns out to be a file closes before a debugger hears of it, so its opener reports the file. */
  async #onNavigationDropped({
    tabId,
    frameId,
    url,
    error,
  }: chrome.webNavigation.WebNavigationFramedErrorCallbackDetails): Promise<void> {
    const opener = this.#members.get(tabId)?.opener;
    if (!opener || frameId !== 0 || error !== 'net::ERR_ABORTED') return;
    const { downloads } = this.options;
    opener.emit({ type: 'downloadRequested' });
    opener.emit(downloads.eventFor(Promise.resolve(await downloads.find(url)), ''));
  }

  async #onDetached(tabId: number, transport: TabDebugger): Promise<void> {
    if (transport.reason === 'canceled_by_user') this.options.onDismissed();
    else if (transport.reason) this.#lose(tabId, await transport.loss());
  }

  #lose(tabId: number, error: BrowserError): void {
    const member = this.#members.get(tabId);
    if (!member || this.#isClosed) return;
    this.#members.delete(tabId);
    member.page?.emit({ type: 'closed', error });
    void this.#letGo(tabId, member);
    if (this.#members.size === 0) this.options.onEmpty(error);
  }
}
