import type { Protocol } from 'devtools-protocol';
import { BrowserError, messageOf } from '../../errors.js';
import { option } from '../../options.js';
import type { ContextDriver } from '../../page/driver.js';
import { type Login, RequestRules } from '../../page/request-rules.js';
import type { PageInfo } from '../../page/results.js';
import { CdpPage } from './page.js';
import type { Session } from './session.js';
import { CdpStorage } from './storage.js';
import type { CdpTransport, DownloadStore } from './transport.js';

/** The length at which a target id is still unique in practice, and short enough to type. */
const ID_LENGTH = 8;

export const pageIdOf = (targetId: string): string => targetId.slice(0, ID_LENGTH);

export interface ContextSetup {
  transport: CdpTransport;
  root: Session;
  downloads: DownloadStore;
  /** The pages that it may see, when it is the shared context. */
  sharedPages?: () => Protocol.Target.TargetInfo[];
  browserContextId?: string;
  allowedDomains?: string[];
  proxyLogin?: Login;
  downloadDir: string;
  onClose(): void;
}

/** The pages of one `Tab` in a browser that is reached as a whole. */
export class CdpContext extends CdpStorage implements ContextDriver {
  /** The targets that were opened for it or from it, by page id. */
  readonly own = new Map<string, string>();
  readonly pages = new Map<string, CdpPage>();
  /** The pages that it has attached to and that are still open, crashed ones included. */
  readonly used = new Set<string>();
  /** The page that last asked for a tab. One opened with Control held does not name its opener. */
  popupRequest: { from: CdpPage; at: number } | undefined;
  private readonly attaching = new Map<string, Promise<CdpPage>>();
  private readonly sessionIds = new Map<string, string>();
  readonly requests: RequestRules;
  readonly canTrustCertificates = true;
  private readonly root: Session;

  constructor(readonly setup: ContextSetup) {
    super();
    this.root = setup.root;
    this.requests = new RequestRules(setup.allowedDomains);
    const logIn = (asker: string): Login | undefined => (asker === 'proxy' ? setup.proxyLogin : undefined);
    if (setup.proxyLogin) void this.requests.set('proxy', { pattern: '*', logIn });
  }

  async list(): Promise<PageInfo[]> {
    return (await this.targets()).map(({ targetId, title, url }) => ({ id: pageIdOf(targetId), title, url }));
  }

  async open(): Promise<string> {
    const { browserContextId, sharedPages } = this.setup;

    const { targetId } = await this.root.send('Target.createTarget', {
      url: 'about:blank',
      browserContextId,
      // Behind another tab it would be drawn rarely, and screenshots would stall. It leaves the user's focus alone.
      ...(!sharedPages && { newWindow: true, background: true }),
    });
    this.own.set(pageIdOf(targetId), targetId);
    return pageIdOf(targetId);
  }

  attach(pageId: string): Promise<CdpPage> {
    return (
      this.attaching.get(pageId) ??
      this.start(pageId, async () => {
        const sessionId = await this.connectTo(pageId);
        if (!this.own.has(pageId)) await this.revive(sessionId);
        return sessionId;
      })
    );
  }

  /** A browser may fetch pages ahead of time when a site asks it to. No interception sees those requests. */
  async checkCanLimit(pageId: string): Promise<void> {
    using session = this.root.child(await this.connectTo(pageId));
    const [state] = (await session.catchUp('Preload.enable', 'Preload.preloadEnabledStateUpdated')).at(-1) ?? [];
    this.root.notify('Target.detachFromTarget', { sessionId: session.id });
    if (state?.disabledByPreference) return;
    throw new BrowserError(
      'UNSUPPORTED',
      `This Chrome preloads pages, which gets past a limit on domains. Turn off "Preload pages" in chrome://settings/performance, or use a ${option('profile')}.`,
    );
  }

  /** Takes over a popup that waits, paused, in this session. */
  adopt(targetId: string, sessionId: string): void {
    const pageId = pageIdOf(targetId);
    this.own.set(pageId, targetId);
    // The failure, if any, reaches whoever attaches to it.
    this.start(pageId, async () => sessionId).catch(() => {});
  }

  async closePage(pageId: string): Promise<void> {
    const targetId = await this.targetOf(pageId);
    const { promise: destroyed, resolve } = Promise.withResolvers<void>();
    const stop = this.root.on('Target.targetDestroyed', (event) => event.targetId === targetId && resolve());
    await Promise.all([destroyed, this.root.send('Target.closeTarget', { targetId })]).finally(stop);
  }

  /** Ends the page, if it is one of this context's. */
  lose(pageId: string, error: Error): void {
    this.own.delete(pageId);
    this.used.delete(pageId);
    this.pages.get(pageId)?.emit({ type: 'closed', error });
  }

  protected allCookies(): Promise<Protocol.Storage.GetCookiesResponse> {
    return this.root.send('Storage.getCookies', { browserContextId: this.setup.browserContextId });
  }

  protected putCookies(cookies: Protocol.Network.CookieParam[]): Promise<void> {
    return this.root.send('Storage.setCookies', { cookies, browserContextId: this.setup.browserContextId });
  }

  async close(): Promise<void> {
    const { browserContextId, sharedPages, onClose } = this.setup;
    // Each of these fails only if what it closes is gone already.
    const closing = browserContextId
      ? [this.root.send('Target.disposeBrowserContext', { browserContextId })]
      : sharedPages
        ? [...this.sessionIds.values()].map((sessionId) => this.root.send('Target.detachFromTarget', { sessionId }))
        : [...this.own.values()].map((targetId) => this.root.send('Target.closeTarget', { targetId }));
    await Promise.allSettled([...closing, ...[...this.pages.values()].map((page) => page.detach())]);
    onClose();
  }

  private async targets(): Promise<Protocol.Target.TargetInfo[]> {
    const { targetInfos } = await this.root.send('Target.getTargets', { filter: [{ type: 'page' }] });
    const ids = this.setup.sharedPages?.().map(({ targetId }) => targetId) ?? [...this.own.values()];
    return ids.flatMap((id) => targetInfos.find(({ targetId }) => targetId === id) ?? []);
  }

  private async targetOf(pageId: string): Promise<string> {
    const targetId =
      this.own.get(pageId) ?? (await this.targets()).find((target) => pageIdOf(target.targetId) === pageId)?.targetId;
    if (!targetId) throw new BrowserError('TAB_CLOSED', 'The tab was closed.');
    return targetId;
  }

  private async connectTo(pageId: string): Promise<string> {
    const targetId = await this.targetOf(pageId);
    try {
      return (await this.root.send('Target.attachToTarget', { targetId, flatten: true })).sessionId;
    } catch (error) {
      throw new BrowserError('TAB_CLOSED', `The tab cannot be attached to. Chrome says: ${messageOf(error)}`);
    }
  }

  /** A tab that crashed or was discarded before we came has no process, and would answer nothing. */
  private async revive(sessionId: string): Promise<void> {
    using session = this.root.child(sessionId);
    if (!(await session.hasCrashed())) return;
    // A reload would send a form again.
    const { targetInfo } = await session.send('Target.getTargetInfo', {});
    await session.send('Page.navigate', { url: targetInfo.url || 'about:blank' });
  }

  private start(id: string, connect: () => Promise<string>): Promise<CdpPage> {
    const { transport, downloads, downloadDir } = this.setup;
    const saveFile = (base64: string, name: string, folder = downloadDir): Promise<string> =>
      downloads.write(base64, name, folder);
    const forget = (): void => {
      for (const map of [this.pages, this.attaching, this.sessionIds]) map.delete(id);
    };
    const page = connect().then((sessionId) => {
      this.sessionIds.set(id, sessionId);
      return CdpPage.attach({ transport, id, sessionId, saveFile, requests: this.requests }, (created) => {
        this.pages.set(id, created);
        this.used.add(id);
        created.on(({ type }) => {
          if (type === 'closed') forget();
          else if (type === 'popupRequested') this.popupRequest = { from: created, at: performance.now() };
        });
      });
    });
    this.attaching.set(id, page);
    page.catch(forget);
    return page;
  }

  protected async withSparePage<Value>(work: (spare: Session) => Promise<Value>): Promise<Value> {
    const { targetId } = await this.root.send('Target.createTarget', {
      url: 'about:blank',
      browserContextId: this.setup.browserContextId,
      background: true,
    });
    const { sessionId } = await this.root.send('Target.attachToTarget', { targetId, flatten: true });
    try {
      using spare = this.root.child(sessionId);
      return await work(spare);
    } finally {
      await this.root.send('Target.closeTarget', { targetId });
    }
  }
}
