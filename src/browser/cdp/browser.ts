import type { Protocol } from 'devtools-protocol';
import { settlesWithin } from '../../deadline.js';
import { BrowserError } from '../../errors.js';
import { createTab } from '../../page/executor.js';
import type { Tab } from '../../page/tab.js';
import type { TabRequest } from '../engine.js';
import { CdpContext, type ContextSetup, pageIdOf } from './context.js';
import { type CdpPage, pageCrashed } from './page.js';
import { Session } from './session.js';

/** How long after a page asks for a tab one that names no opener is taken to be that tab. */
const POPUP_DELAY_MS = 2000;
const PAGES = [{ type: 'page' }];
/** A tab that takes longer than this to open no longer holds up the next. */
const OPENING_PATIENCE_MS = 1000;

type BrowserSetup = Pick<ContextSetup, 'transport' | 'downloads' | 'proxyLogin'>;

/** A whole browser: it deals tabs, popups and downloads out to the contexts that they belong to. */
export class CdpBrowser {
  version = '';
  private readonly root: Session;
  private readonly contexts = new Set<CdpContext>();
  /** In the order in which they appeared. */
  private readonly targets = new Map<string, Protocol.Target.TargetInfo>();
  private readonly downloadEnds = new Map<string, (state: string) => void>();
  private lastOpening: Promise<unknown> = Promise.resolve();

  private constructor(private readonly setup: BrowserSetup) {
    const { transport } = setup;
    const root = new Session(transport, undefined);
    this.root = root;
    root.on('Target.targetCreated', ({ targetInfo }) => this.targets.set(targetInfo.targetId, targetInfo));
    root.on('Target.targetInfoChanged', ({ targetInfo }) => {
      if (this.targets.has(targetInfo.targetId)) this.targets.set(targetInfo.targetId, targetInfo);
    });
    root.on('Target.attachedToTarget', (event) => event.waitingForDebugger && this.dealOut(event));
    root.on('Target.targetDestroyed', ({ targetId }) => {
      this.targets.delete(targetId);
      for (const context of this.contexts)
        context.lose(pageIdOf(targetId), new BrowserError('TAB_CLOSED', 'The tab was closed.'));
    });
    root.on('Target.targetCrashed', ({ targetId }) => this.replaceCrashed(targetId));
    root.on('Browser.downloadWillBegin', (event) => this.noteDownload(event));
    root.on(
      'Browser.downloadProgress',
      ({ guid, state }) => state !== 'inProgress' && this.downloadEnds.get(guid)?.(state),
    );
    void transport.closed.then(() => {
      const error = new BrowserError(
        'BROWSER_LOST',
        'The browser closed or crashed, and its tabs are lost. The next command starts a new one.',
      );
      root.end(error);
      for (const end of this.downloadEnds.values()) end('the browser closed');
      for (const context of this.contexts) for (const id of [...context.pages.keys()]) context.lose(id, error);
    });
  }

  static async connect(setup: BrowserSetup): Promise<CdpBrowser> {
    const browser = new CdpBrowser(setup);
    const { root } = browser;
    const [{ product }] = await Promise.all([
      root.send('Browser.getVersion'),
      root.send('Target.setDiscoverTargets', { discover: true, filter: PAGES }),
      // A popup waits until it is hooked and fenced. The pages that are there already get a session that is never used.
      root.send('Target.setAutoAttach', {
        autoAttach: true,
        waitForDebuggerOnStart: true,
        flatten: true,
        filter: PAGES,
      }),
      browser.stageDownloads(),
    ]);
    browser.version = product;
    return browser;
  }

  /**
   * Tabs open in turn. Opened together, they are all ready late and at once, and from then on their runs
   * compete for the processors in step and leave them idle in step.
   */
  async openTab(wanted: TabRequest): Promise<Tab> {
    const turn = this.lastOpening;
    const opening = turn.then(() => this.openContext(wanted));
    // A failure to attach reaches the tab's first action.
    const ready = opening.then(({ context, pageId }) => (pageId ? context.attach(pageId) : undefined));
    this.lastOpening = turn.then(() => settlesWithin(ready, OPENING_PATIENCE_MS));
    const { context, pageId } = await opening;
    return createTab(context, { pageId, downloadDir: wanted.downloadDir, allowedDomains: wanted.allowedDomains });
  }

  private async openContext(wanted: TabRequest): Promise<{ context: CdpContext; pageId?: string }> {
    const { scope, allowedDomains } = wanted;
    const { root, setup } = this;
    const { browserContextId } =
      scope === 'isolated'
        ? await root.send('Target.createBrowserContext', { disposeOnDetach: true })
        : { browserContextId: undefined };
    const sharedPages = scope === 'shared' ? (): Protocol.Target.TargetInfo[] => this.unclaimedPages() : undefined;
    const onClose = (): boolean => this.contexts.delete(context);
    const context: CdpContext = new CdpContext({ ...wanted, ...setup, root, sharedPages, browserContextId, onClose });
    this.contexts.add(context);
    const [pageId] = await Promise.all([
      scope === 'shared' ? undefined : context.open(),
      browserContextId && this.stageDownloads(browserContextId),
    ]);
    if (allowedDomains && pageId) {
      await context.checkCanLimit(pageId).catch(async (error: unknown) => {
        await context.close();
        throw error;
      });
    }
    return { context, pageId };
  }

  private stageDownloads(browserContextId?: string): Promise<unknown> {
    const downloadPath = this.setup.downloads.stagingDir;
    return this.root.send('Browser.setDownloadBehavior', {
      behavior: 'allowAndName',
      downloadPath,
      eventsEnabled: true,
      browserContextId,
    });
  }

  /** The tabs that page commands see: not those of a run, and not the browser's own panels. */
  private unclaimedPages(): Protocol.Target.TargetInfo[] {
    const runs = [...this.contexts].filter(({ setup }) => !setup.sharedPages);
    return [...this.targets.values()].filter(
      ({ targetId, url, subtype }) =>
        !subtype && !/^(devtools|chrome-extension):/.test(url) && !runs.some(({ own }) => own.has(pageIdOf(targetId))),
    );
  }

  private dealOut({ sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): void {
    const { targetId, openerId, subtype, url } = targetInfo;
    const openerIn = ({ pages, popupRequest }: CdpContext): CdpPage | undefined => {
      if (openerId) return pages.get(pageIdOf(openerId));
      // The blank pages are those that we open ourselves.
      return popupRequest && url !== 'about:blank' && performance.now() - popupRequest.at < POPUP_DELAY_MS
        ? popupRequest.from
        : undefined;
    };
    const context = [...this.contexts].find(openerIn);
    const opener = context && openerIn(context);
    if (context && opener && !subtype) {
      context.popupRequest = undefined;
      context.adopt(targetId, sessionId);
      opener.emit({ type: 'popup', pageId: pageIdOf(targetId) });
      return;
    }
    this.setup.transport.send('Runtime.runIfWaitingForDebugger', {}, sessionId).catch(() => {});
    this.root.notify('Target.detachFromTarget', { sessionId });
  }

  /** A crashed tab stays open and answers nothing, so it is closed. */
  private replaceCrashed(targetId: string): void {
    if (![...this.contexts].some(({ used }) => used.has(pageIdOf(targetId)))) return;
    for (const context of this.contexts) context.lose(pageIdOf(targetId), pageCrashed());
    this.targets.delete(targetId);
    if (this.targets.size === 0) this.root.notify('Target.createTarget', { url: 'about:blank' });
    this.root.notify('Target.closeTarget', { targetId });
  }

  private pageWithFrame(frameId: string): [CdpContext, CdpPage] | undefined {
    const pairs = [...this.contexts].flatMap((context) =>
      [...context.pages.values()].map((page): [CdpContext, CdpPage] => [context, page]),
    );
    // A popup that turns out to be a download closes, so its opener reports the file.
    const popup = this.targets.get(frameId);
    const wanted = popup?.openerId && !popup.url.replace('about:blank', '') ? popup.openerId : frameId;
    return pairs.find(([, page]) => page.frames().some(({ id }) => id === wanted));
  }

  private noteDownload({ guid, frameId, suggestedFilename: name }: Protocol.Browser.DownloadWillBeginEvent): void {
    const ended = new Promise<string>((resolve) => this.downloadEnds.set(guid, resolve)).finally(() =>
      this.downloadEnds.delete(guid),
    );
    const [context, page] = this.pageWithFrame(frameId) ?? [];
    let kept: Promise<string> | undefined;
    const save = (folder = context?.setup.downloadDir ?? this.setup.downloads.strayDir): Promise<string> => {
      kept ??= ended.then((state) =>
        state === 'completed' ? this.setup.downloads.keep(guid, name, folder) : Promise.reject(new Error(state)),
      );
      return kept;
    };
    page?.emit({ type: 'download', name, save });
    // A download that no action has claimed, such as one that the user started, is kept all the same.
    if (!page) save().catch(() => {});
  }
}
