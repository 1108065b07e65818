// Cookies and local storage, in the shapes of Playwright's storageState.

import type { Protocol } from 'devtools-protocol';
import { RequestRules } from '../../page/request-rules.js';
import type { Cookie, StorageState } from '../../page/storage-state.js';
import { intercept } from './interception.js';
import type { Session } from './session.js';

type Origins = StorageState['origins'];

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

/** The cookies and storage half of a `ContextDriver`. A whole browser and an extension reach them in different ways. */
export abstract class CdpStorage {
  protected abstract allCookies(): Promise<{ cookies: Protocol.Network.Cookie[] }>;
  protected abstract putCookies(cookies: Protocol.Network.CookieParam[]): Promise<unknown>;
  protected abstract withSparePage<Value>(work: (spare: Session) => Promise<Value>): Promise<Value>;

  async cookies(): Promise<Cookie[]> {
    return (await this.allCookies()).cookies.map(
      ({ name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax' }) => ({
        name,
        value,
        domain,
        path,
        expires,
        httpOnly,
        secure,
        sameSite,
      }),
    );
  }

  async setCookies(cookies: Cookie[]): Promise<void> {
    await this.putCookies(
      cookies.map(({ expires = -1, path = '/', ...cookie }) => ({
        ...cookie,
        path,
        expires: expires < 0 ? undefined : expires,
      })),
    );
  }

  /** Setting a cookie that has expired deletes it. */
  deleteCookies(cookies: Cookie[]): Promise<void> {
    return this.setCookies(cookies.map((cookie) => ({ ...cookie, value: '', expires: 1 })));
  }

  async readStorage(origins: string[]): Promise<Origins> {
    if (origins.length === 0) return [];
    const read = (): string => 'Object.entries(localStorage).map(([name, value]) => ({ name, value }))';
    const values = await this.withSparePage((spare) => visitEach(spare, origins, read));
    return origins.map((origin, index) => ({ origin, localStorage: values[index] as Origins[number]['localStorage'] }));
  }

  async writeStorage(states: Origins): Promise<void> {
    const origins = states.map(({ origin }) => origin);
    const write = (index: number): string =>
      `for (const { name, value } of ${JSON.stringify(states[index]?.localStorage)}) localStorage.setItem(name, value)`;
    if (origins.length > 0) await this.withSparePage((spare) => visitEach(spare, origins, write));
  }
}
