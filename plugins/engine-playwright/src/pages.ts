import { randomBytes } from 'node:crypto';
import type { BrowserContext, Page } from 'playwright';
import { BrowserError } from 'praisonai-browser/plugin';
import { onScriptDownload } from './firefox.js';
import { INIT_SCRIPT } from './in-page.js';
import { connectionOf } from './internals.js';
import type { BrowserKind } from './locate.js';
import { PageEvents } from './page-events.js';

export interface KnownPage {
  page: Page;
  events: PageEvents;
  /** Opened for the driver's own use, so no tab lists it. */
  hidden?: boolean;
  /** The run that opened it for itself alone. */
  owner?: object;
}

/** The pages of one Playwright context, watched from their first moment, whichever tabs come to use them. */
export class Pages {
  private readonly known = new Map<Page, KnownPage>();
  private readonly connection: ReturnType<typeof connectionOf> | null;

  private constructor(
    readonly context: BrowserContext,
    private readonly kind: BrowserKind,
    private readonly allowedDomains: readonly string[] | undefined,
  ) {
    const browser = context.browser();
    this.connection = browser && connectionOf(browser);
  }

  static async watch(context: BrowserContext, kind: BrowserKind, allowedDomains?: readonly string[]): Promise<Pages> {
    const pages = new Pages(context, kind, allowedDomains);
    // The page layer keeps the deadlines.
    context.setDefaultTimeout(0);
    // With no listener, Playwright dismisses a dialog that a popup opens before we know the popup.
    context.on('dialog', () => {});
    context.on('page', (page) => void pages.introduce(pages.add(page)));
    for (const page of context.pages()) pages.add(page);
    await context.addInitScript(INIT_SCRIPT);
    return pages;
  }

  all(): KnownPage[] {
    return [...this.known.values()].filter(({ hidden }) => !hidden);
  }

  async open(): Promise<KnownPage> {
    return this.add(await this.context.newPage());
  }

  private add(page: Page): KnownPage {
    const existing = this.known.get(page);
    if (existing) return existing;
    const id = randomBytes(4).toString('hex').toUpperCase();
    const known = { page, events: new PageEvents(page, id, this.allowedDomains) };
    this.known.set(page, known);
    if (this.kind.isBidi) onScriptDownload(page, (event) => known.events.emit(event));
    page.on('close', () => {
      this.known.delete(page);
      known.events.close(this.explainClose());
    });
    return known;
  }

  private async introduce(popup: KnownPage): Promise<void> {
    const openerPage = await popup.page.opener();
    // A tab opened by Ctrl+click has no opener.
    const opener = openerPage ? this.known.get(openerPage) : this.all().find(({ events }) => events.expectsPopup);
    if (!opener) return;
    popup.owner = opener.owner;
    const download = await popup.events.firstDocument();
    if (download) opener.events.downloadBegan(download);
    else if (!popup.events.closedError) opener.events.popupOpened(popup.events.pageId);
  }

  private explainClose(): BrowserError {
    return this.connection?.isConnected()
      ? new BrowserError('TAB_CLOSED', 'The tab was closed.')
      : new BrowserError('BROWSER_LOST', 'The browser closed or crashed. Run the command again to start a new one.');
  }
}
