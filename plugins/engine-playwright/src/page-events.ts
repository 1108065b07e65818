import { EventEmitter } from 'node:events';
import type { Dialog, Download, Frame, Page, Request, Response } from 'playwright';
import { Backlog, matchesDomain, type PageEvent, pageCrashed, settlesWithin } from 'praisonai-browser/plugin';
import { fetchPdf, saveDownload } from './downloads.js';
import { isAbort } from './failures.js';
import type { Intents } from './in-page.js';
import { type Navigated, onNavigated } from './internals.js';
import type { DialogInfo, FrameInfo } from './types.js';

const REMEMBERED_RESPONSES = 500;
/** How long the browser may take to confirm what the page says it has begun. */
const CONFIRMATION_MS = 1000;
/** Playwright reports a new tab only once its server has answered. */
const POPUP_MS = 4000;

interface Navigation {
  url: string;
  request: Request;
  response?: Response;
  failure?: string;
}

/** Turns one Playwright page's events into the page layer's, and gives its frames and requests ids. */
export class PageEvents {
  dialog: Dialog | undefined;
  /** Whether the page has asked for a tab that has not come yet. */
  expectsPopup = false;
  closedError: Error | undefined;
  /** Those that show the browser's error page. */
  readonly failedFrames: WeakSet<Frame> = new WeakSet();
  readonly backlog: Backlog = new Backlog();

  /** `news` says that something has happened for which `until` may be waiting. */
  private readonly emitter = new EventEmitter<{ event: [PageEvent]; news: [] }>().setMaxListeners(0);
  private readonly ids = new WeakMap<Frame | Request, string>();
  private readonly navigations = new Map<Frame, Navigation>();
  private readonly responses = new Map<string, Response>();
  private readonly lastNavigationNews = new WeakMap<Frame, number>();
  private download: Download | undefined;
  private lastPopup = 0;
  private lastId = 0;

  constructor(
    private readonly page: Page,
    readonly pageId: string,
    private readonly allowedDomains: readonly string[] | undefined,
  ) {
    this.ids.set(page.mainFrame(), pageId);
    this.emitter.on('event', (event) => this.backlog.note(event));
    const watch = (frame: Frame): void => onNavigated(frame, (event) => this.navigated(frame, event));
    page.frames().forEach(watch);
    page.on('frameattached', watch);
    page.on('framedetached', (frame) => this.endNavigation(frame));
    page.on('request', (request) => this.requested(request));
    page.on('response', (response) => this.responded(response));
    page.on('requestfinished', (request) => this.emit({ type: 'requestEnded', id: this.idOf(request) }));
    page.on('requestfailed', (request) => this.failed(request));
    page.on('console', (message) =>
      this.emit({
        type: 'console',
        entry: { level: message.type().replace('warning', 'warn'), text: message.text(), time: Date.now() },
      }),
    );
    page.on('pageerror', ({ name, message }) =>
      this.emit({ type: 'scriptError', text: name ? `${name}: ${message}` : message }),
    );
    page.on('dialog', (dialog) => {
      this.dialog = dialog;
      this.emit({ type: 'dialog', dialog: { type: dialog.type() as DialogInfo['type'], message: dialog.message() } });
    });
    page.on('dialogclosed', (dialog) => this.dialogClosed(dialog));
    page.on('download', (download) => this.downloadBegan(download));
    page.on('crash', () => {
      this.close(pageCrashed());
      // Left open, it would answer nothing and be chosen again by the next command.
      page.close().catch(() => {});
    });
  }

  on(listener: (event: PageEvent) => void): () => void {
    this.emitter.on('event', listener);
    return () => this.emitter.off('event', listener);
  }

  frames(): FrameInfo[] {
    const describe = (frame: Frame, parentId?: string): FrameInfo[] => {
      const id = this.idOf(frame);
      const children = frame.childFrames().filter((child) => !child.isDetached() && !this.failedFrames.has(child));
      const navigatingTo = this.navigations.get(frame)?.url;
      return [
        { id, parentId, url: frame.url() || 'about:blank', navigatingTo },
        ...children.flatMap((child) => describe(child, id)),
      ];
    };
    return describe(this.page.mainFrame());
  }

  frame(frameId: string): Frame | undefined {
    return this.page.frames().find((each) => this.idOf(each) === frameId);
  }

  idOf(thing: Frame | Request): string {
    const id = this.ids.get(thing) ?? `${this.pageId}.${++this.lastId}`;
    this.ids.set(thing, id);
    return id;
  }

  response(requestId: string): Response | undefined {
    return this.responses.get(requestId);
  }

  /** Makes sure that what a document has begun is announced before the page layer concludes that all is quiet. */
  async announce(frame: Frame, { leftAt, popupAt }: Intents): Promise<void> {
    if (popupAt && popupAt > this.lastPopup) {
      this.expectsPopup = true;
      await this.until(() => !this.expectsPopup, POPUP_MS);
      if (this.expectsPopup) this.emit({ type: 'popupRequested' });
    }
    if (leftAt) await this.until(() => leftAt <= (this.lastNavigationNews.get(frame) ?? 0), CONFIRMATION_MS);
  }

  /**
   * Firefox reports a new tab while it is blank, and opens one even for a download. This waits until it shows a page
   * or stays blank, and gives the download if that is all there is to it.
   */
  async firstDocument(): Promise<Download | undefined> {
    const main = this.page.mainFrame();
    const hasArrived = (): boolean => Boolean(this.download ?? this.closedError) || main.url() !== 'about:blank';
    await this.until(() => hasArrived() || this.navigations.has(main), CONFIRMATION_MS);
    await this.until(() => hasArrived() || !this.navigations.has(main), POPUP_MS);
    return main.url() === 'about:blank' ? this.download : undefined;
  }

  dialogClosed(dialog: Dialog): void {
    if (this.dialog !== dialog) return;
    this.dialog = undefined;
    this.emit({ type: 'dialogClosed' });
  }

  popupOpened(pageId: string): void {
    this.emit({ type: 'popup', pageId });
    this.stopExpectingPopup();
  }

  downloadBegan(download: Download): void {
    this.download = download;
    this.emit({ type: 'download', name: download.suggestedFilename(), save: (to) => saveDownload(download, to) });
    this.endNavigation(this.page.mainFrame());
    this.stopExpectingPopup();
  }

  close(error: Error): void {
    if (this.closedError) return;
    this.closedError = error;
    this.emit({ type: 'closed', error });
    this.stopExpectingPopup();
  }

  private stopExpectingPopup(): void {
    this.lastPopup = Date.now();
    this.expectsPopup = false;
    this.emitter.emit('news');
  }

  private async until(isMet: () => boolean, ms: number): Promise<void> {
    if (isMet()) return;
    const { promise: met, resolve } = Promise.withResolvers<void>();
    const check = (): unknown => isMet() && resolve();
    this.emitter.on('news', check);
    await settlesWithin(met, ms);
    this.emitter.off('news', check);
  }

  private requested(request: Request): void {
    const frame = request.frame();
    const frameId = this.idOf(frame);
    const url = request.url();
    if (request.isNavigationRequest()) {
      this.navigations.set(frame, { url, request });
      this.failedFrames.delete(frame);
      this.emit({ type: 'navigationStarted', frameId, url });
      this.noteNavigationNews(frame);
    }
    const info = { id: this.idOf(request), frameId, method: request.method(), url, type: request.resourceType() };
    this.emit({ type: 'request', request: info });
  }

  private responded(response: Response): void {
    const request = response.request();
    const id = this.idOf(request);
    const status = response.status();
    this.responses.set(id, response);
    if (this.responses.size > REMEMBERED_RESPONSES) this.responses.delete(this.responses.keys().next().value as string);
    this.emit({ type: 'response', id, status });
    const navigation = this.navigations.get(request.frame());
    if (navigation?.request !== request) return;
    navigation.response = response;
    if (status === 204 || status === 205) this.endNavigation(request.frame());
  }

  private failed(request: Request): void {
    const url = request.url();
    // The proxy's refusal reaches the browser as a mere connection error.
    const isBlocked = this.allowedDomains && /^(http|ws)/.test(url) && !matchesDomain(url, this.allowedDomains);
    if (isBlocked) this.emit({ type: 'blocked', url });
    const failure = isBlocked ? 'net::ERR_BLOCKED_BY_CLIENT' : (request.failure()?.errorText ?? 'failed');
    this.emit({ type: 'requestEnded', id: this.idOf(request), failure });
    const frame = request.frame();
    const navigation = this.navigations.get(frame);
    if (navigation?.request !== request) return;
    // After a real failure the browser goes on to commit its error page.
    if (!isAbort(failure)) {
      navigation.failure = failure;
      this.failedFrames.add(frame);
    } else if (!navigation.response?.ok()) {
      // Chromium aborts a download that was answered a moment before it reports it, which then ends the navigation.
      this.endNavigation(frame);
    }
  }

  private navigated(frame: Frame, { url, newDocument, error }: Navigated): void {
    if (newDocument && !error) {
      const navigation = this.navigations.get(frame);
      this.navigations.delete(frame);
      this.emit({
        type: 'committed',
        frameId: this.idOf(frame),
        url: navigation?.failure ? navigation.url : url,
        status: navigation?.response?.status(),
        mimeType: mimeTypeOf(navigation?.response),
        failure: navigation?.failure,
      });
      if (frame === this.page.mainFrame() && mimeTypeOf(navigation?.response) === 'application/pdf') {
        this.emit({ type: 'download', ...fetchPdf(this.page, url) });
      }
    }
    this.noteNavigationNews(frame);
  }

  private endNavigation(frame: Frame): void {
    if (this.navigations.delete(frame)) this.emit({ type: 'navigationEnded', frameId: this.idOf(frame) });
    this.noteNavigationNews(frame);
  }

  private noteNavigationNews(frame: Frame): void {
    this.lastNavigationNews.set(frame, Date.now());
    this.emitter.emit('news');
  }

  emit(event: PageEvent): void {
    this.emitter.emit('event', event);
  }
}

function mimeTypeOf(response: Response | undefined): string | undefined {
  return response?.headers()['content-type']?.split(';')[0]?.trim().toLowerCase();
}
