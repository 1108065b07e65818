// Cookies and local storage, in the shapes of Playwright's storageState.

import type { Protocol } from 'devtools-protocol';
import { RequestRules } from '../../page/request-rules.js';
import type { Cookie, StorageState } from '../../page/storage-state.js';
import { intercept } from './interception.js';
import type { Session } from './session.js';

type Origins = StorageState['origins'];

export function fromCdpCookie({
  name,
  value,
  domain,
  path,
  expires,
  httpOnly,
  secure,
  sameSite = 'Lax',
}: Protocol.Network.Cookie): Cookie {
  return { name, value, domain, path, expires, httpOnly, secure, sameSite };
}

export function toCdpCookie({ expires = -1, path = '/', ...cookie }: Cookie): Protocol.Network.CookieParam {
  return { ...cookie, path, expires: expires < 0 ? undefined : expires };
}

/** Setting this deletes the cookie. */
export function expiredCookie(cookie: Cookie): Protocol.Network.CookieParam {
  return toCdpCookie({ ...cookie, value: '', expires: 1 });
}

/** Storage is reached only from a page of its origin. A spare page visits each, and is served a blank without the network. */
async function visitEach(
  spare: Session,
  origins: string[],
  expressionFor: (index: number) => string,
): Promise<unknown[]> {
  const rules = new RequestRules();
  await rules.set('blank', {
    pattern: '*',
    decide: () => ({ respond: { status: 200, contentType: 'text/html', base64: '' } }),
  });
  await Promise.all([spare.send('Network.enable', {}), intercept(spare, rules)]);
  const values: unknown[] = [];
  for (const [index, url] of origins.entries()) {
    await spare.send('Page.navigate', { url });
    const { result, exceptionDetails } = await spare.send('Runtime.evaluate', {
      expression: expressionFor(index),
      returnByValue: true,
    });
    if (exceptionDetails)
      throw new Error(
        `The storage of ${url} cannot be used: ${exceptionDetails.exception?.description?.split('\n')[0]}`,
      );
    values.push(result.value);
  }
  return values;
}

export async function readLocalStorage(spare: Session, origins: string[]): Promise<Origins> {
  const values = await visitEach(
    spare,
    origins,
    () => 'Object.entries(localStorage).map(([name, value]) => ({ name, value }))',
  );
  return origins.map((origin, index) => ({ origin, localStorage: values[index] as Origins[number]['localStorage'] }));
}

export async function writeLocalStorage(spare: Session, origins: Origins): Promise<void> {
  const write = (index: number): string =>
    `for (const { name, value } of ${JSON.stringify(origins[index]?.localStorage)}) localStorage.setItem(name, value)`;
  await visitEach(
    spare,
    origins.map(({ origin }) => origin),
    write,
  );
}
