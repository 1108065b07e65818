import { BrowserError, hasCode } from '../errors.js';
import { matchesDomain } from './domains.js';
import type { Turn } from './turn.js';

const decoded = (url: string): string => new URLSearchParams(`=${url.replaceAll('&', '%26')}`).get('') ?? '';

/** Opens an address such that its site cannot hand the call's `withhold` texts to another site by redirecting. */
export async function withholding(turn: Turn, url: string, open: (url: string) => Promise<void>): Promise<void> {
  const { withhold } = turn.options;
  if (!withhold) return open(url);
  const { requests } = turn.pages.context;
  const { host, hash } = new URL(url);
  const patterns = withhold.except.flatMap((site) => [site, `*.${site}`]);
  const holdsText = (text: string): boolean => withhold.texts.some((each) => decoded(decoded(text)).includes(each));
  // A redirect to a sign-in page names the address to come back to, which is no leak of the model's making.
  const leaks = (to: string): boolean =>
    !matchesDomain(to, patterns) && holdsText(to) && !decoded(decoded(to)).includes(`${host}/`);
  const refusal = new BrowserError('NOT_ALLOWED', `${host} would pass part of that address on to another site.`);
  await requests?.set('withhold', { pattern: '*', decide: (to) => ({ block: leaks(to) }) });
  try {
    // The browser carries a fragment across a redirect, and no request shows it.
    if (holdsText(hash)) {
      await open(url.slice(0, -hash.length));
      if (!matchesDomain(turn.page.url, patterns)) throw refusal;
    }
    await open(url);
  } catch (error) {
    throw hasCode(error, 'NOT_ALLOWED') && !turn.options.allowedDomains ? refusal : error;
  } finally {
    await requests?.set('withhold', undefined).catch(() => {});
  }
}
