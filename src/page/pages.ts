import { BrowserError } from '../errors.js';
import type { ContextDriver } from './driver.js';
import { Emitter } from './events.js';
import { Page } from './page.js';
import type { Refs } from './refs.js';
import type { PageInfo } from './results.js';
import { Submissions } from './submissions.js';

const TARGET_ID = /^[0-9a-f]{32}$/;

/** The pages of one `Tab`: which is current, and who opened whom. Each is attached when first needed. */
export class Pages {
  /** Fires with the id of the page that became current. */
  readonly switched = new Emitter<string>();
  /** Fires when the current page went away and there is no other to go on in. */
  readonly lost = new Emitter<Error>();
  /** Fires with the id of a page that began to go to another document. */
  readonly navigating = new Emitter<string>();
  /** The sites that were visited, whose storage is part of the login state. */
  readonly origins = new Set<string>();
  readonly submissions = new Submissions();
  /** The pages that are attached by now. */
  open: Page[] = [];
  private readonly attached = new Map<string, Promise<Page>>();
  private readonly openers = new Map<string, string>();
  private choosing: Promise<string> | undefined;
  /** Why the current page went away, if no result has said so yet. */
  private loss: Error | undefined;

  constructor(
    readonly context: ContextDriver,
    readonly refs: Refs,
    private currentId: string | undefined,
    /** Whether to go on in another page when the current one is closed. A run stays with its own. */
    private readonly roams: boolean,
  ) {}

  async current(): Promise<Page> {
    const { loss } = this;
    if (loss) {
      if (this.roams) this.loss = undefined;
      throw loss;
    }
    this.choosing ??= this.choose().finally(() => {
      this.choosing = undefined;
    });
    return this.get(await this.choosing);
  }

  get(id: string): Promise<Page> {
    const page = this.attached.get(id) ?? this.attach(id);
    this.attached.set(id, page);
    return page;
  }

  switchTo(id: string): void {
    this.loss = undefined;
    if (id === this.currentId) return;
    this.currentId = id;
    this.switched.emit(id);
  }

  isCurrent(id: string): boolean {
    return id === this.currentId;
  }

  openerOf(id: string): string | undefined {
    const opener = this.openers.get(id);
    return opener && (this.attached.has(opener) ? opener : this.openerOf(opener));
  }

  async list(): Promise<PageInfo[]> {
    const pages = await this.context.list();
    const currentId = this.currentId ?? pages[0]?.id;
    return pages.map((page) => ({ ...page, current: page.id === currentId }));
  }

  /** The one page whose id or URL begins with this. Chrome's whole target id, which begins with ours, also does. */
  async withPrefix(prefix: string): Promise<string> {
    const start = prefix.toLowerCase();
    const fitsId = (id: string): boolean => id.startsWith(start) || (TARGET_ID.test(start) && start.startsWith(id));
    const pages = await this.context.list();
    const exact = pages.filter(({ id, url }) => id === prefix || url === prefix);
    const [match, ...others] =
      exact.length > 0
        ? exact
        : pages.filter(({ id, url }) =>
            prefix.startsWith('http') ? url.startsWith(prefix) : fitsId(id.toLowerCase()),
          );
    if (match && others.length === 0) return match.id;
    const open = pages.map(({ id, url }) => `\n  ${id} ${url}`).join('');
    throw new BrowserError(
      'NOT_FOUND',
      `${match ? 'Several tabs match' : 'Page not found:'} ${prefix}. The open tabs are:${open}`,
    );
  }

  async close(id: string): Promise<void> {
    if (this.isCurrent(id)) this.currentId = this.openerOf(id);
    await this.context.closePage(id);
  }

  private async choose(): Promise<string> {
    if (this.currentId) return this.currentId;
    const id = (await this.context.list())[0]?.id ?? (await this.context.open());
    this.switchTo(id);
    return id;
  }

  private async attach(id: string): Promise<Page> {
    let page: Page;
    try {
      page = new Page(await this.context.attach(id), this.submissions);
    } catch (error) {
      this.attached.delete(id);
      if (this.roams && this.isCurrent(id)) this.currentId = undefined;
      throw error;
    }
    this.open.push(page);
    this.noteOrigin(page.url);
    page.driver.on((event) => {
      if (event.type === 'popup') this.openers.set(event.pageId, id);
      else if (event.type === 'closed') this.noteClosed(id, event.error);
      else if (event.type === 'navigationStarted' && event.frameId === page.mainFrame) this.navigating.emit(id);
      else if (event.type === 'committed') {
        this.refs.forget(id, event.frameId === page.mainFrame ? undefined : event.frameId);
        this.noteOrigin(event.url);
      }
    });
    return page;
  }

  private noteOrigin(url: string): void {
    if (/^https?:/.test(url)) this.origins.add(new URL(url).origin);
  }

  private noteClosed(id: string, error: Error): void {
    this.attached.delete(id);
    this.open = this.open.filter((page) => page.id !== id);
    this.refs.forget(id);
    if (!this.isCurrent(id)) return;
    const opener = this.openerOf(id);
    if (opener) {
      this.switchTo(opener);
      return;
    }
    this.currentId = undefined;
    this.loss = error;
    if (!this.roams) this.lost.emit(error);
  }

  /** An action has reported the loss of its page itself. */
  noteLossReported(): void {
    if (this.roams) this.loss = undefined;
  }
}
