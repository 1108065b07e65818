import type { DownloadedFile } from '../../../src/bridge/protocol.js';
import { BrowserError } from '../../../src/errors.js';
import type { PageEvent } from '../../../src/page/driver.js';

type Item = chrome.downloads.DownloadItem;

/** Chrome may list a download just before the page reports it. */
const CLOCK_SLACK_MS = 2000;

/** Chrome cuts a long data: URL short. */
function isFrom(url: string, item: Item): boolean {
  return url.startsWith('data:') ? url.startsWith(item.url) : url === item.url || url === item.finalUrl;
}

/** Ties Chrome's downloads, which name no tab, to those that a controlled page began. */
export class Downloads {
  readonly #claimed = new Set<number>();
  readonly #watchers = new Set<() => void>();
  readonly #since = Date.now();
  #finished: DownloadedFile[] = [];
  readonly #onChange = (): void => {
    for (const look of this.#watchers) look();
  };

  constructor() {
    chrome.downloads.onCreated.addListener(this.#onChange);
    chrome.downloads.onChanged.addListener(this.#onChange);
  }

  /** The id of the download that a page has just begun from this URL, once Chrome lists it. */
  find(url: string): Promise<number> {
    const startedAfter = new Date(Math.max(this.#since, Date.now() - CLOCK_SLACK_MS)).toISOString();
    return this.#until({ startedAfter, orderBy: ['startTime'] }, (recent) => {
      const id = recent.find((item) => !this.#claimed.has(item.id) && isFrom(url, item))?.id;
      if (id !== undefined) this.#claimed.add(id);
      return id;
    });
  }

  /** An empty name stands for whichever Chrome gives the file. */
  eventFor(id: Promise<number>, name: string): PageEvent {
    return { type: 'download', name: name || 'a file', save: async () => this.#finish(await id, name) };
  }

  async save(base64: string, name: string): Promise<string> {
    const url = `data:application/pdf;base64,${base64}`;
    const filename = name.replace(/[^\p{L}\p{N}._-]+/gu, '_').replace(/^\.+/, '');
    const id = await chrome.downloads.download({ url, filename, saveAs: false });
    this.#claimed.add(id);
    return this.#finish(id, name);
  }

  /** The finished files whose paths a result names. Each is given once. */
  takeNamedIn(result: unknown): DownloadedFile[] | undefined {
    if (this.#finished.length === 0) return undefined;
    const json = JSON.stringify(result) ?? '';
    const named = this.#finished.filter(({ path }) => json.includes(JSON.stringify(path).slice(1, -1)));
    this.#finished = this.#finished.filter((file) => !named.includes(file));
    return named;
  }

  close(): void {
    chrome.downloads.onCreated.removeListener(this.#onChange);
    chrome.downloads.onChanged.removeListener(this.#onChange);
    this.#watchers.clear();
  }

  async #finish(id: number, name: string): Promise<string> {
    const item = await this.#until({ id }, ([found]) => (found?.state === 'in_progress' ? undefined : found));
    if (item.state !== 'complete') throw new BrowserError('FAILED', item.error ?? item.state);
    this.#finished.push({ path: item.filename, name });
    return item.filename;
  }

  /** Asks again at each change, until `pick` gives something. */
  #until<Value>(query: chrome.downloads.DownloadQuery, pick: (items: Item[]) => Value | undefined): Promise<Value> {
    return new Promise((resolve) => {
      const look = async (): Promise<void> => {
        const items = await chrome.downloads.search(query);
        const value = this.#watchers.has(look) ? pick(items) : undefined;
        if (value === undefined) return;
        this.#watchers.delete(look);
        resolve(value);
      };
      this.#watchers.add(look);
      void look();
    });
  }
}
