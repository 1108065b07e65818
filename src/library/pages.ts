import { hasCode } from '../errors.js';
import { requireData } from '../page/result-data.js';
import type { ConsoleEntry, DomNode, PageInfo } from '../page/results.js';
import { type BrowserTab, openTab, type TabOptions } from './tab.js';

/** These functions reach the browser of the page commands, or the one that `port` or `cdpUrl` names. */
export type PageOptions = Omit<TabOptions, 'scope' | 'allowedDomains'>;

async function inSharedTab<Result>(options: PageOptions, use: (tab: BrowserTab) => Promise<Result>): Promise<Result> {
  await using tab = await openTab({ ...options, scope: 'shared' });
  return await use(tab);
}

export function getPages(options: PageOptions = {}): Promise<PageInfo[]> {
  return inSharedTab(options, async (tab) => requireData(await tab.tabs({ signal: options.signal })));
}

/** In these functions, a unique prefix of the page's id is enough. */
export function getDom(pageId: string, options: PageOptions & { depth?: number } = {}): Promise<DomNode> {
  const { depth, signal } = options;
  return inSharedTab(options, async (tab) => requireData(await tab.dom({ tab: pageId, depth, signal })));
}

export function readPage(pageId: string, options: PageOptions & { limit?: number } = {}): Promise<string> {
  const { limit, signal } = options;
  return inSharedTab(options, async (tab) => requireData(await tab.content({ tab: pageId, limit, signal })).text);
}

/** What the page has logged so far, and in `seconds` more. */
export function getConsole(pageId: string, options: PageOptions & { seconds?: number } = {}): Promise<ConsoleEntry[]> {
  const { seconds, signal } = options;
  return inSharedTab(options, async (tab) => requireData(await tab.console({ tab: pageId, seconds, signal })));
}

/** The code's value; a promise is awaited. */
export function executeJs(pageId: string, code: string, options: PageOptions = {}): Promise<unknown> {
  return inSharedTab(
    options,
    async (tab) => requireData(await tab.js(code, { tab: pageId, signal: options.signal })).value,
  );
}

/** False if the target has not appeared within `timeoutMs`. */
export function waitForElement(pageId: string, target: string, options: PageOptions = {}): Promise<boolean> {
  return inSharedTab(options, async (tab) => {
    try {
      await tab.wait(target, { tab: pageId, signal: options.signal });
      return true;
    } catch (error) {
      if (hasCode(error, 'TIMEOUT')) return false;
      throw error;
    }
  });
}
