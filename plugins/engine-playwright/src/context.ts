import { BrowserError, type ContextDriver, type PageDriver, unlessAborted } from 'praisonai-browser/plugin';
import type { BrowserKind } from './locate.js';
import { PlaywrightPage } from './page.js';
import type { KnownPage, Pages } from './pages.js';
import type { Cookie, PageInfo } from './types.js';

/** A page that is stuck, or shows a dialog, does not tell its title. */
const TITLE_TIMEOUT_MS = 300;

export interface ContextOptions {
  kind: BrowserKind;
  /** Whether it uses the pages that no run has opened for itself, and not only its own. */
  isShared: boolean;
  /** Disposes of what was made for this tab alone. */
  release?(): Promise<void>;
}

export class PlaywrightContext implements ContextDriver {
  constructor(
    private readonly pages: Pages,
    private readonly options: ContextOptions,
  ) {}

  list(): Promise<PageInfo[]> {
    const describe = async ({ page, events }: KnownPage): Promise<PageInfo> => ({
      id: events.pageId,
      url: page.url(),
      title: await unlessAborted(page.title(), AbortSignal.timeout(TITLE_TIMEOUT_MS)).catch(() => ''),
    });
    return Promise.all(this.usable().map(describe));
  }

  async open(): Promise<string> {
    const known = await this.pages.open();
    if (!this.options.isShared) known.owner = this;
    return known.events.pageId;
  }

  async attach(pageId: string): Promise<PageDriver> {
    const { page, events } = this.find(pageId);
    if (events.closedError) throw events.closedError;
    return new PlaywrightPage(page, events, this.options.kind);
  }

  async closePage(pageId: string): Promise<void> {
    await this.find(pageId).page.close();
  }

  cookies(): Promise<Cookie[]> {
    return this.pages.context.cookies();
  }

  setCookies(cookies: Cookie[]): Promise<void> {
    return this.pages.context.addCookies(cookies.map((cookie) => ({ ...cookie, path: cookie.path ?? '/' })));
  }

  async deleteCookies(cookies: Cookie[]): Promise<void> {
    for (const { name, domain, path } of cookies) await this.pages.context.clearCookies({ name, domain, path });
  }

  async close(): Promise<void> {
    if (this.options.release) return this.options.release();
    if (!this.options.isShared) await Promise.allSettled(this.usable().map(({ page }) => page.close()));
  }

  /** Storage can be reached only from a page of its origin, so this shows an empty one without asking the site. */
  async evaluateAt(visits: Parameters<ContextDriver['evaluateAt']>[0]): Promise<string[]> {
    const known = await this.pages.open();
    known.hidden = true;
    await using page = known.page;
    await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    return await Array.fromAsync(visits, async ({ origin, expression }) => {
      await page.goto(origin);
      return page.evaluate<string>(expression);
    });
  }

  private usable(): KnownPage[] {
    return this.pages.all().filter(({ owner }) => owner === (this.options.isShared ? undefined : this));
  }

  private find(pageId: string): KnownPage {
    const known = this.usable().find(({ events }) => events.pageId === pageId);
    if (known) return known;
    throw new BrowserError('TAB_CLOSED', `The tab ${pageId} is closed.`);
  }
}
