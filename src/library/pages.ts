import { ignoring } from '../errors.js';
import type { Action, ActionData, ActionName } from '../page/actions.js';
import { requireData } from '../page/result-data.js';
import type { ConsoleEntry, DomNode, PageInfo } from '../page/results.js';
import { openTab, type TabOptions } from './tab.js';

/** These functions reach the browser of the page commands, or the one that `port` or `cdpUrl` names. */
export type PageOptions = Omit<TabOptions, 'scope' | 'allowedDomains'>;

/** Performs one action in the page commands' browser, and gives its data. */
async function read<Name extends ActionName>(
  action: Action<Name> & { action: Name },
  pageId: string | undefined,
  options: PageOptions,
): Promise<ActionData<Name>> {
  await using tab = await openTab({ ...options, scope: 'shared' });
  return requireData(await tab.perform<Name>(action, { tab: pageId, signal: options.signal }));
}

export function getPages(options: PageOptions = {}): Promise<PageInfo[]> {
  return read({ action: 'tabs' }, undefined, options);
}

/** In these functions, a unique prefix of the page's id is enough. */
export function getDom(pageId: string, options: PageOptions & { depth?: number } = {}): Promise<DomNode> {
  return read({ action: 'dom', depth: options.depth }, pageId, options);
}

export async function readPage(pageId: string, options: PageOptions & { limit?: number } = {}): Promise<string> {
  return (await read({ action: 'content', limit: options.limit }, pageId, options)).text;
}

/** What the page has logged so far, and in `seconds` more. */
export function getConsole(pageId: string, options: PageOptions & { seconds?: number } = {}): Promise<ConsoleEntry[]> {
  return read({ action: 'console', seconds: options.seconds }, pageId, options);
}

/** The code's value; a promise is awaited. */
export async function executeJs(pageId: string, code: string, options: PageOptions = {}): Promise<unknown> {
  return (await read({ action: 'js', code }, pageId, options)).value;
}

/** False if the target has not appeared within `timeoutMs`. */
export async function waitForElement(pageId: string, target: string, options: PageOptions = {}): Promise<boolean> {
  await using tab = await openTab({ ...options, scope: 'shared' });
  return Boolean(await tab.wait(target, { tab: pageId, signal: options.signal }).catch(ignoring('TIMEOUT')));
}
