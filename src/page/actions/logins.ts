import { BrowserError } from '../../errors.js';
import { option } from '../../options.js';
import { counted } from '../../text.js';
import { z } from '../../zod.js';
import { readSites, writeSites } from '../site-storage.js';
import { type Cookie, cookieSchema, type StorageState, storageStateSchema } from '../storage-state.js';
import { defineAction, flag, nothing } from './define.js';

function belongsTo({ domain }: Cookie, host: string): boolean {
  return domain.startsWith('.') ? `.${host}`.endsWith(domain) : host === domain;
}

export const cookies = defineAction({
  description: "List, set or clear the current site's cookies",
  schema: z.strictObject({
    all: flag('Every site, not just the current one'),
    set: z.array(cookieSchema).optional().describe('Cookies to set'),
    clear: flag('Delete them'),
  }),
  secret: ['set'],
  unqueued: true,
  despiteDialog: true,
}).handle(async ({ pages: { context }, page, deadline }, { all, set = [], clear }) => {
  const host = URL.parse(page.url)?.hostname ?? '';
  const needsHost = set.length > 0 ? set.some(({ domain }) => !domain) : !all;
  if (needsHost && !host)
    throw new BrowserError(
      'INVALID_INPUT',
      `The tab is not on a site. Navigate to one first, or use ${option('all')} to list every cookie.`,
    );
  const current = async (): Promise<Cookie[]> =>
    (await deadline.run(() => context.cookies())).filter((cookie) => all || belongsTo(cookie, host));
  const cleared = clear ? await current() : [];
  if (clear) await deadline.run(() => context.deleteCookies(cleared));
  if (set.length > 0) {
    const wanted = set.map((cookie) => ({ path: '/', ...cookie, domain: cookie.domain ?? host }));
    await deadline.run(() => context.setCookies(wanted));
    const stored = await deadline.run(() => context.cookies());
    const refused = wanted.find(
      ({ name, value }) => !stored.some((cookie) => cookie.name === name && cookie.value === value),
    );
    if (refused)
      throw new BrowserError(
        'NOT_APPLIED',
        `The browser refused the cookie ${refused.name}. Check its domain, expiry and Secure flag.`,
      );
  }
  const data = await current();
  const changes = [
    clear && `Deleted ${counted(cleared.length, 'cookie')}.`,
    set.length > 0 && `Set ${counted(set.length, 'cookie')}.`,
  ];
  const list = data.map(({ name, value, domain, path }) => `${name}=${value} (${domain}${path ?? ''})`).join('\n');
  return { message: changes.filter(Boolean).join(' ') || list || 'No cookies.', data };
});

function describeState({ cookies, origins }: StorageState): string {
  return `${counted(cookies.length, 'cookie')} and the storage of ${counted(origins.length, 'site')}`;
}

export const saveState = defineAction({
  description: "Get the login state in Playwright's storageState format",
  schema: nothing,
  unqueued: true,
}).handle<StorageState>(async (turn) => {
  const [cookies, { sites, gaps }] = await Promise.all([
    turn.deadline.run(() => turn.pages.context.cookies()),
    readSites(turn),
  ]);
  for (const gap of gaps) turn.page.notices.add(`The login may be incomplete. ${gap}`);
  const data = { cookies, origins: sites };
  return { message: describeState(data), data };
});

export const loadState = defineAction({
  description: "Load login state in Playwright's storageState format",
  schema: z.strictObject({ state: storageStateSchema }),
  secret: ['state'],
  unqueued: true,
}).handle(async (turn, { state }) => {
  await Promise.all([
    turn.deadline.run(() => turn.pages.context.setCookies(state.cookies)),
    writeSites(turn, state.origins),
  ]);
  return { message: `Loaded ${describeState(state)}.` };
});
