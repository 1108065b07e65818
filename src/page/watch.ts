// Follows a page's events during one action, and waits for what they begin.

import { BrowserError } from '../errors.js';
import { option } from '../options.js';
import { shorten } from '../text.js';
import { DocumentGone, type PageEvent, type RequestInfo, type Unsubscribe } from './driver.js';
import { Emitter } from './events.js';
import type { Messages } from './injected/act/messages.js';
import type { Notice } from './injected/protocol.js';
import { noticeIn } from './notices.js';
import { defuse } from './render.js';
import type { Turn } from './turn.js';

export const SETTLE_CAP_MS = 5000;
/** Kept back from the deadline, to look at the page and report. */
export const FROZEN_PAGE = 'the page, which does not respond';
const REPORTING_MS = 500;
/** A page may ask for a tab that the browser then blocks. */
const POPUP_PATIENCE_MS = 2000;
const MAX_ERRORS = 3;
/** The activity hook sees the page's own requests, and knows their causes. These it does not see. */
const CODE = ['script', 'stylesheet'];
const DATA = ['fetch', 'xhr'];
/** The browser asks for these by itself, as it draws. */
const DRAWN = ['image', 'font'];

export type Commit = Extract<PageEvent, { type: 'committed' }>;

export class Watch {
  /** The main frame's last new document. */
  commit: Commit | undefined;
  readonly popups: string[] = [];
  readonly errors: string[] = [];
  pending: string[] = [];
  /** Whether the DOM changed. */
  changed = false;
  /** What followed that no snapshot shows. */
  readonly signs = new Set<string>();
  readonly noticed = new Set<Notice['kind']>();
  /** By frame. */
  readonly messages = new Map<string, Messages>();
  /** When the action began, by the browser's clock. */
  beganAt = 0;
  private readonly frames = new Set<string>();
  private readonly replaced = new Set<string>();
  private readonly navigating = new Map<string, string>();
  private readonly requests = new Map<string, RequestInfo & { answered?: boolean }>();
  private readonly progress = new Emitter<true>();
  private readonly subscriptions: Unsubscribe[];
  /** Another tab that began to navigate. With a link to a named window, that is where the link led. */
  private navigatedTab: string | undefined;
  private expectsPopup = false;
  private downloadsRequested = 0;
  private downloadsBegun = 0;
  private hasNavigated = false;
  private hookIsLate = false;
  /** Goes up whenever something ends from which more can follow. */
  private endings = 0;

  constructor(private readonly turn: Turn) {
    const [main] = turn.driver.frames();
    if (main?.navigatingTo) this.navigating.set(main.id, main.navigatingTo);
    this.subscriptions = [
      turn.driver.on((event) => {
        this.note(event);
        this.progress.emit(true);
      }),
      turn.pages.navigating.on((pageId) => {
        if (pageId !== turn.page.id) this.navigatedTab = pageId;
        this.progress.emit(true);
      }),
    ];
  }

  hasSettled(frameId: string): boolean {
    return this.messages.has(frameId);
  }

  /** Settling will wait on these frames too. */
  include(frameIds: string[]): void {
    for (const frameId of frameIds) {
      this.frames.add(frameId);
      this.replaced.delete(frameId);
    }
  }

  /** Whether the frame's document is gone, and with it the meaning of its ids. */
  hasLeft(frameId: string): boolean {
    const isThere = this.turn.driver.frames().some(({ id }) => id === frameId);
    return this.commit !== undefined || this.replaced.has(frameId) || !isThere;
  }

  async settle(drawn = false): Promise<void> {
    const { deadline, page } = this.turn;
    const cap = (): number => performance.now() + Math.min(SETTLE_CAP_MS, deadline.leftMs - REPORTING_MS);
    let capAt = cap();
    const left = (): number => Math.max(capAt - performance.now(), 0);
    for (let first = true; ; first = false) {
      if (this.navigating.has(page.mainFrame)) {
        await this.awaitNavigation();
        capAt = cap();
      }
      const { endings, commit } = this;
      const inPage = await this.settleFrames(left(), drawn && first);
      if (this.navigating.has(page.mainFrame)) continue;
      // A new page gets the whole time to settle, however long the server took over it.
      const isNew = this.commit !== commit || (commit && inPage.includes('the page load'));
      if (isNew && deadline.leftMs > REPORTING_MS * 2) {
        capAt = cap();
        continue;
      }
      await this.awaitOtherTab(Math.min(left(), POPUP_PATIENCE_MS));
      await this.until(() => this.outstanding().length === 0 || this.navigating.has(page.mainFrame), left());
      this.pending = [...new Set([...inPage, ...this.outstanding()])];
      if (!this.navigating.has(page.mainFrame) && (this.endings === endings || left() === 0)) return;
    }
  }

  dispose(isFinished: boolean): void {
    for (const stop of this.subscriptions) stop();
    if (!isFinished) return;
    // Nothing depends on the answer, and the frame may be gone.
    for (const frameId of this.frames) this.turn.driver.call(frameId, 'end').catch(() => {});
  }

  private async awaitOtherTab(ms: number): Promise<void> {
    const isToNamedWindow = (): boolean => this.noticed.has('window') && !this.hasNavigated && !this.popups.length;
    await this.until(() => !this.expectsPopup && (!isToNamedWindow() || this.navigatedTab !== undefined), ms);
    if (isToNamedWindow() && this.navigatedTab) this.popups.push(this.navigatedTab);
    this.expectsPopup = false;
    this.noticed.delete('window');
  }

  private async awaitNavigation(): Promise<void> {
    const { page } = this.turn;
    const url = this.navigating.get(page.mainFrame) ?? '';
    await this.turn.loading(url, () => this.until(() => !this.navigating.has(page.mainFrame)));
  }

  private async settleFrames(capMs: number, drawn: boolean): Promise<string[]> {
    const { turn } = this;
    const settleFrame = async (frameId: string): Promise<string[]> => {
      try {
        const settled = await turn.deadline.within(capMs + REPORTING_MS / 2, () =>
          turn.call(frameId, 'settle', capMs, drawn),
        );
        if (!settled) return this.navigating.has(frameId) ? [] : [FROZEN_PAGE];
        this.changed ||= settled.changed;
        for (const sign of [...settled.signs, ...(settled.messaged ? ['message'] : [])]) this.signs.add(sign);
        this.beganAt = Math.max(this.beganAt, settled.beganAt);
        this.messages.set(frameId, settled.messages);
        if (settled.unsentForm) this.noteError(defuse(settled.unsentForm));
        this.hookIsLate ||= settled.late;
        this.downloadsRequested = Math.max(this.downloadsRequested, settled.downloads);
        return settled.loading && frameId === turn.page.mainFrame ? ['the page load'] : settled.pending;
      } catch (error) {
        if (!(error instanceof DocumentGone)) throw error;
        if (frameId === turn.page.mainFrame) this.endings++;
        else this.frames.delete(frameId);
        return [];
      }
    };
    this.frames.add(turn.page.mainFrame);
    return (await Promise.all([...this.frames].map(settleFrame))).flat();
  }

  private outstanding(): string[] {
    const awaited = [...this.requests.values()].filter(
      ({ type, answered }) => CODE.includes(type) || (this.hookIsLate && !answered),
    );
    const requests = [...this.navigating.values(), ...awaited.map(({ url }) => url)].map(
      (url) => `the request for ${shorten(url.split('?')[0] ?? '', 100)}`,
    );
    return this.downloadsBegun < this.downloadsRequested ? [...requests, 'a download'] : requests;
  }

  private async until(isMet: () => boolean, ms = Number.POSITIVE_INFINITY): Promise<void> {
    if (isMet()) return;
    const met = (): Promise<true> => this.turn.ask(() => this.progress.next(() => isMet() || undefined));
    await (Number.isFinite(ms) ? this.turn.deadline.within(ms, met) : met());
  }

  private noteError(text: string): void {
    const line = shorten(text.split('\n')[0] ?? '', 200).toWellFormed();
    if (this.errors.length < MAX_ERRORS && !this.errors.includes(line)) this.errors.push(line);
  }

  private note(event: PageEvent): void {
    const notice = noticeIn(event);
    if (notice) this.noticed.add(notice.kind);
    if (notice?.kind === 'chooser') this.turn.askedForFile = true;
    switch (event.type) {
      case 'navigationStarted':
        this.hasNavigated = true;
        this.navigating.set(event.frameId, event.url);
        break;
      case 'navigationEnded':
        this.navigating.delete(event.frameId);
        break;
      case 'committed':
        this.noteCommit(event);
        break;
      case 'request':
        if (!DRAWN.includes(event.request.type) && !event.request.url.endsWith('/favicon.ico'))
          this.signs.add('request');
        if ([...CODE, ...DATA].includes(event.request.type)) this.requests.set(event.request.id, { ...event.request });
        break;
      case 'response':
        this.noteResponse(event.id, event.status);
        break;
      case 'requestEnded':
        this.noteRequestEnd(event.id, event.failure);
        break;
      case 'scriptError':
        this.noteError(`Script error: ${event.text}`);
        break;
      case 'blocked':
        this.noteError(
          `Blocked, since its ${event.certificateFault ? 'certificate is not trusted' : 'domain is not allowed'}: ${event.url}`,
        );
        break;
      case 'downloadRequested':
        this.downloadsRequested++;
        break;
      case 'download':
        this.downloadsBegun++;
        break;
      case 'popupRequested':
        this.expectsPopup = this.popups.length === 0;
        break;
      case 'popup':
        this.popups.push(event.pageId);
        this.expectsPopup = false;
        break;
    }
  }

  private noteCommit(commit: Commit): void {
    this.endings++;
    this.navigating.delete(commit.frameId);
    this.replaced.add(commit.frameId);
    if (commit.frameId === this.turn.page.mainFrame) {
      this.commit = commit;
      this.navigating.clear();
      this.requests.clear();
      this.frames.clear();
    } else {
      for (const [id, { frameId }] of this.requests) if (frameId === commit.frameId) this.requests.delete(id);
    }
    this.frames.add(commit.frameId);
  }

  private noteResponse(id: string, status: number): void {
    const request = this.requests.get(id);
    if (!request || !DATA.includes(request.type)) return;
    request.answered = true;
    if (this.hookIsLate) this.endings++;
    if (status >= 400)
      this.noteError(`Request failed: ${request.method} ${request.url.split('?')[0]} (HTTP ${status})`);
  }

  private noteRequestEnd(id: string, failure: string | undefined): void {
    const request = this.requests.get(id);
    if (!request) return;
    this.requests.delete(id);
    if (CODE.includes(request.type) || this.hookIsLate) this.endings++;
    if (failure && DATA.includes(request.type) && !/abort|cancel|blocked_by_client/i.test(failure)) {
      this.noteError(`Request failed: ${request.method} ${request.url.split('?')[0]} (${failure})`);
    }
  }
}

const ADVICE: [RegExp, string][] = [
  [
    /CERT|SSL/,
    `The site's certificate is not trusted. If the site is yours, navigate with ${option('trustCertificate')}.`,
  ],
  [
    /HTTP 407|PROXY_AUTH/,
    'The proxy refused the login, or wants one. Write the proxy like http://USER:PASSWORD@HOST:PORT.',
  ],
  [
    /HTTP 401|INVALID_AUTH/,
    `The site, or a proxy, asks for a login. Navigate with ${option('auth', 'USER:PASSWORD')}.`,
  ],
];

export function navigationFailure(url: string, failure: string): BrowserError {
  if (failure.includes('BLOCKED_BY_CLIENT'))
    return new BrowserError('NOT_ALLOWED', `Blocked ${url}: its domain, or one that it redirects to, is not allowed.`);
  const advice = ADVICE.find(([sign]) => sign.test(failure))?.[1] ?? 'Check the address, and that the site is up.';
  return new BrowserError('NAVIGATION_FAILED', `Could not load ${url}: ${failure}. ${advice}`);
}
