import type { Deadline } from '../deadline.js';
import { hasCode } from '../errors.js';
import { capture } from './capture.js';
import { matchesDomain } from './domains.js';
import { DocumentGone, type PageDriver, type PageEvent, type Unsubscribe } from './driver.js';
import type { PageScript } from './injected/index.js';
import { type Located, locate } from './locate.js';
import type { Page } from './page.js';
import type { Pages } from './pages.js';
import type { ElementAddress } from './refs.js';
import type { CallOptions } from './tab.js';
import { Watch } from './watch.js';

const DEFAULT_PATIENCE_MS = 3000;
/** On a large page, how many screens below the current one are watched for changes. */
const WATCHED_SCREENS = 1;
const MAX_NAVIGATIONS = 10;

/** A confirm or prompt stops the page, and with it every call that was waiting on the page. */
export class DialogOpened extends Error {}

/** What a `Tab` was set up with. */
export interface TabSettings {
  downloadDir?: string;
  allowedDomains?: string[];
}

/** One action's hold on one page. Every call to the driver goes through it, so that none can hang. */
export class Turn {
  readonly driver: PageDriver;
  readonly startUrl: string;
  watch: Watch | undefined;
  /** What was done, set once input has gone out. From then on nothing is tried again. */
  done: string | undefined;
  /** Why the input may not have had its effect. Unless the page shows one, the outcome is unknown. */
  doubt: string | undefined;
  /** The file input that asked for the system's chooser, which is kept shut. */
  readonly fileChooser = Promise.withResolvers<{ frameId: string; id: number }>();
  askedForFile = false;
  /** Whether the mouse has been moved off something that covers the target. */
  hasMovedAside = false;
  /** The tab that opened this one, if the action led to a dialog there. */
  askingOpener: Page | undefined;
  /** Elements whose new state the message gives, so that the changes need not. */
  readonly stated: ElementAddress[] = [];
  private readonly subscriptions: Unsubscribe[] = [];
  private readonly waiters = new Set<(error: Error) => void>();
  private isInterrupted = false;
  private hasSent = false;

  constructor(
    readonly pages: Pages,
    readonly page: Page,
    readonly deadline: Deadline,
    readonly options: CallOptions & TabSettings,
  ) {
    this.driver = page.driver;
    this.startUrl = page.url;
    page.downloadDir = options.downloadDir;
    const stopListening = page.driver.on((event) => {
      if (event.type === 'closed') this.interrupt(event.error);
      else if (event.type === 'dialog' && event.dialog.type !== 'alert') this.stopForDialog();
      // A failure to attach reaches whoever goes on to the new tab.
      else if (event.type === 'popup') this.mindPopup(event.pageId).catch(() => {});
    });
    this.subscriptions.push(stopListening);
  }

  get patienceMs(): number {
    return this.options.patienceMs ?? DEFAULT_PATIENCE_MS;
  }

  /** Whether the page may have seen input from this action. A click that was kept from the page does not count. */
  get hasSentInput(): boolean {
    return this.hasSent && this.done !== undefined;
  }

  /** Runs a driver call until it ends, time is up, a dialog opens or the page closes. */
  async ask<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.page.closedBy) throw this.page.closedBy;
    if (this.isInterrupted) throw new DialogOpened();
    let waiter = (_: Error): void => {};
    try {
      return await this.deadline.run(
        () =>
          new Promise<Value>((resolve, reject) => {
            waiter = reject;
            this.waiters.add(reject);
            work().then(resolve, (error) => reject(this.page.closedBy ?? error));
          }),
      );
    } finally {
      this.waiters.delete(waiter);
    }
  }

  call<Method extends keyof PageScript>(
    frameId: string,
    method: Method,
    ...args: Parameters<PageScript[Method]>
  ): Promise<Awaited<ReturnType<PageScript[Method]>>> {
    return this.ask(() => this.driver.call(frameId, method, ...args));
  }

  /** The host that keeps a child frame from being read: its own or an outer frame's, if a limit leaves that out. */
  barredHost(frameId: string): string | undefined {
    const limits = this.pages.context.requests?.limits ?? [];
    if (limits.length === 0) return undefined;
    const chain = this.page.chainOf(frameId);
    const isBarred = (origin: string): boolean => limits.some((domains) => !matchesDomain(origin, domains));
    const barred = this.driver
      .frames()
      .filter(({ id, parentId }) => parentId && chain.includes(id))
      .map(({ url }) => URL.parse(url)?.origin ?? '')
      .find((origin) => origin.startsWith('http') && isBarred(origin));
    return barred && new URL(barred).host;
  }

  /** The one element that a target means. A plugin's action has no other way to it. */
  locate(target: string): Promise<Located> {
    return locate(this, target);
  }

  /** For work that only reads: starts it again when a navigation takes its document away. */
  async acrossNavigation<Value>(work: () => Promise<Value>): Promise<Value> {
    for (let round = 1; ; round++) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof DocumentGone) || round === MAX_NAVIGATIONS) throw error;
      }
    }
  }

  /** Waits for a navigation. One that runs out of time is given up, or it would block every later action. */
  async loading<Value>(url: string, work: () => Promise<Value>): Promise<Value> {
    const { waitingFor } = this.deadline;
    this.deadline.waitingFor = `loading ${url}. Check that the site answers, or allow more time.`;
    try {
      return await this.ask(work);
    } catch (error) {
      if (hasCode(error, 'TIMEOUT', 'CANCELLED')) this.driver.stopLoading().catch(() => {});
      throw error;
    } finally {
      this.deadline.waitingFor = waitingFor;
    }
  }

  /** Starts to follow the page's events. */
  follow(): Watch {
    this.watch ??= new Watch(this);
    return this.watch;
  }

  /** Makes sure that there is a view of the page as it is, to compare with afterwards. */
  async remember(): Promise<void> {
    if (!this.watch && (!this.page.baseline || this.page.baseline.large)) {
      this.page.baseline = await capture(this, { extent: WATCHED_SCREENS });
    }
  }

  /** Comes right before input: from here on, what the frame and its ancestors do counts as caused by the action. */
  async begin(frameId: string): Promise<void> {
    await this.remember();
    if (!this.watch) {
      await this.mindOpener();
      this.mindFileChooser();
    }
    const frames = this.page.chainOf(frameId);
    await Promise.all(frames.map((each) => this.call(each, 'begin')));
    this.follow().include(frames);
  }

  /** Sends input. `done` is reported if a dialog or a navigation keeps the action from checking its work. */
  async send<Value>(done: string, input: () => Promise<Value>): Promise<Value> {
    return this.ask(() => {
      this.done = done;
      this.hasSent = true;
      return input();
    });
  }

  settle(drawn = false): Promise<void> {
    return this.follow().settle(drawn);
  }

  dispose(): void {
    for (const stop of this.subscriptions.splice(0)) stop();
    // An open dialog leaves the action unfinished, and answering it goes on from there.
    if (!this.page.closedBy) this.watch?.dispose(!this.page.dialog);
  }

  /** A new tab may share this page's process, so its dialogs stop this page too. Attaching dismisses its alerts. */
  private async mindPopup(pageId: string): Promise<void> {
    const popup = await this.pages.get(pageId);
    const isOver = this.subscriptions.length === 0;
    if (isOver) return;
    const check = (): void => {
      // One that closes itself is never entered, so its opener reports what it said.
      if (popup.closedBy) this.page.alerts.push(...popup.alerts.splice(0));
      else if (popup.dialog) this.stopForDialog();
    };
    this.subscriptions.push(popup.driver.on(check));
    check();
  }

  /** A popup's call into its opener may open a dialog there, which stops both. */
  private async mindOpener(): Promise<void> {
    const openerId = this.pages.openerOf(this.page.id);
    if (!openerId) return;
    const opener = await this.ask(() => this.pages.get(openerId));
    const check = (event: PageEvent): void => {
      if (event.type !== 'dialog' || !opener.dialog || this.done === undefined) return;
      this.askingOpener = opener;
      this.stopForDialog();
    };
    this.subscriptions.push(opener.driver.on(check));
  }

  private mindFileChooser(): void {
    const stop = this.driver.interceptFileChooser((frameId, id) => {
      this.askedForFile = true;
      this.fileChooser.resolve({ frameId, id });
    });
    this.subscriptions.push(stop);
  }

  private stopForDialog(): void {
    this.isInterrupted = true;
    this.interrupt(new DialogOpened());
  }

  private interrupt(error: Error): void {
    for (const reject of this.waiters) reject(error);
  }
}
