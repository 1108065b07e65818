// What sites keep besides cookies. Local storage and IndexedDB belong to the profile, and session storage to a tab.
import type { ContextDriver } from './driver.js';
import { STORAGE_SCRIPT_GLOBAL } from './injected/protocol.js';
import type { SiteReading } from './injected/storage/index.js';
import type { Page } from './page.js';
import { STORAGE_SCRIPT } from './scripts.generated.js';
import type { SiteStorage, StoredItem } from './storage-state.js';
import type { Turn } from './turn.js';

/** A tab that is frozen, or shows a dialog, does not answer. */
const TAB_PATIENCE_MS = 2000;

const originOf = (url: string): string | undefined => (/^https?:/.test(url) ? new URL(url).origin : undefined);
/** As an object literal, a key named `__proto__` would be lost. */
const asCode = (value: unknown): string => `JSON.parse(${JSON.stringify(JSON.stringify(value))})`;

async function runAt(context: ContextDriver, calls: [origin: string, call: string][]): Promise<string[]> {
  const visits = calls.map(([origin, call]) => ({
    origin,
    expression: `${STORAGE_SCRIPT};${STORAGE_SCRIPT_GLOBAL}.${call}.then(JSON.stringify)`,
  }));
  return visits.length === 0 ? [] : context.evaluateAt(visits);
}

/** By origin, with `undefined` for one whose tab did not answer. The current tab's wins. */
async function readSessions({ pages, page: current, deadline }: Turn): Promise<Map<string, StoredItem[] | undefined>> {
  const others = (await deadline.run(() => pages.list())).filter(({ id, url }) => id !== current.id && originOf(url));
  const tabs = await deadline.run(() => Promise.all(others.map(({ id }) => pages.get(id))));
  const sessions = new Map<string, StoredItem[] | undefined>();
  for (const page of [current, ...tabs]) {
    const origin = originOf(page.url);
    if (!origin || sessions.get(origin)?.length) continue;
    const read = (): Promise<StoredItem[]> => page.driver.call(page.mainFrame, 'sessionItems');
    sessions.set(origin, await deadline.within(TAB_PATIENCE_MS, read).catch(() => undefined));
  }
  return sessions;
}

/** `gaps` says what could not be saved. */
export async function readSites(turn: Turn): Promise<{ sites: SiteStorage[]; gaps: string[] }> {
  const sessions = await readSessions(turn);
  const origins = [...new Set([...turn.pages.origins, ...sessions.keys()])];
  const answers = await turn.deadline.run(() =>
    runAt(
      turn.pages.context,
      origins.map((origin) => [origin, 'read()']),
    ),
  );
  const gaps: string[] = [];
  const sites = origins.flatMap((origin, index): SiteStorage[] => {
    const { localStorage, indexedDB, leftOut }: SiteReading = JSON.parse(answers[index] as string);
    const sessionStorage = sessions.get(origin);
    if (leftOut > 0) gaps.push(`${origin} keeps data that cannot leave the browser, such as a key.`);
    if (sessions.has(origin) && !sessionStorage) gaps.push(`The tab on ${origin} did not give its session storage.`);
    const extras = { ...(indexedDB.length > 0 && { indexedDB }), ...(sessionStorage?.length && { sessionStorage }) };
    return localStorage.length + Object.keys(extras).length > 0 ? [{ origin, localStorage, ...extras }] : [];
  });
  return { sites, gaps };
}

/** Fills a tab's session storage for a site before the site's own scripts run, the first time that it goes there. */
async function seedSession(page: Page, origin: string, items: StoredItem[]): Promise<void> {
  const fill = `for (const { name, value } of ${asCode(items)}) sessionStorage.setItem(name, value)`;
  const remove = await page.driver.addStartScript(
    `if (window === top && origin === ${JSON.stringify(origin)}) { ${fill} }`,
  );
  const stop = page.driver.on((event) => {
    if (
      event.type !== 'committed' ||
      event.failure ||
      event.frameId !== page.mainFrame ||
      originOf(event.url) !== origin
    )
      return;
    stop();
    // The round trip comes after the script has run. Left in place, it would undo a logout at the next load.
    page.driver
      .call(page.mainFrame, 'href')
      .then(remove, remove)
      .catch(() => {});
  });
}

export async function writeSites({ pages, page, deadline }: Turn, sites: SiteStorage[]): Promise<void> {
  const calls = sites.map(({ sessionStorage: _, ...site }): [string, string] => [
    site.origin,
    `write(${asCode(site)})`,
  ]);
  await deadline.run(() => runAt(pages.context, calls));
  for (const { origin: address, sessionStorage = [] } of sites) {
    const origin = new URL(address).origin;
    pages.origins.add(origin);
    if (sessionStorage.length === 0) continue;
    if (originOf(page.url) === origin)
      await deadline.run(() => page.driver.call(page.mainFrame, 'putSessionItems', sessionStorage));
    else await deadline.run(() => seedSession(page, origin, sessionStorage));
  }
}
