import { BrowserError } from '../../errors.js';
import { counted } from '../../text.js';
import type { Cookie } from '../storage-state.js';
import type { Handler } from './handler.js';

function belongsTo({ domain }: Cookie, host: string): boolean {
  return domain.startsWith('.') ? `.${host}`.endsWith(domain) : host === domain;
}

export const cookies: Handler<'cookies'> = async ({ pages: { context }, page, deadline }, { all, set = [], clear }) => {
  const host = URL.parse(page.url)?.hostname ?? '';
  const needsHost = set.length > 0 ? set.some(({ domain }) => !domain) : !all;
  if (needsHost && !host)
    throw new BrowserError(
      'INVALID_INPUT',
      'The tab is not on a site. Navigate to one first, or use --all to list every cookie.',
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
};

export const saveState: Handler<'saveState'> = async ({ pages, deadline }) => {
  const [cookies, origins] = await deadline.run(() =>
    Promise.all([pages.context.cookies(), pages.context.readStorage([...pages.origins])]),
  );
  const data = { cookies, origins: origins.filter(({ localStorage }) => localStorage.length > 0) };
  return {
    message: `${counted(cookies.length, 'cookie')} and the storage of ${counted(data.origins.length, 'site')}`,
    data,
  };
};

export const loadState: Handler<'loadState'> = async ({ pages, deadline }, { state: { cookies, origins } }) => {
  await deadline.run(() => Promise.all([pages.context.setCookies(cookies), pages.context.writeStorage(origins)]));
  for (const { origin } of origins) pages.origins.add(origin);
  return {
    message: `Loaded ${counted(cookies.length, 'cookie')} and the storage of ${counted(origins.length, 'site')}.`,
  };
};
