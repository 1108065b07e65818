// Cookies and storage, in the shapes of Playwright's storageState.

import type { Protocol } from 'devtools-protocol';
import type { ContextDriver } from '../../page/driver.js';
import { RequestRules } from '../../page/request-rules.js';
import type { Cookie } from '../../page/storage-state.js';
import { intercept } from './interception.js';
import type { Session } from './session.js';

type Visits = Parameters<ContextDriver['evaluateAt']>[0];

/** Storage is reached only from a page of its origin. A spare page visits each, and is served a blank without the network. */
async function visitEach(spare: Session, visits: Visits): Promise<string[]> {
  const rules = new RequestRules();
  await rules.set('blank', {
    pattern: '*',
    decide: () => ({ respond: { status: 200, contentType: 'text/html', base64: '' } }),
  });
  await Promise.all([spare.send('Network.enable', {}), intercept(spare, rules)]);
  return Array.fromAsync(visits, async ({ origin: url, expression }) => {
    await spare.send('Page.navigate', { url });
    const { result, exceptionDetails: failure } = await spare.send('Runtime.evaluate', {
      expression,
      awaitPromise: true,
    });
    if (!failure) return result.value;
    throw new Error(`The storage of ${url} cannot be used: ${failure.exception?.description?.split('\n')[0]}`);
  });
}

/** The cookies and storage half of a `ContextDriver`. A whole browser and an extension reach them in different ways. */
export abstract class CdpStorage {
  protected abstract allCookies(): Promise<{ cookies: Protocol.Network.Cookie[] }>;
  protected abstract putCookies(cookies: Protocol.Network.CookieParam[]): Promise<unknown>;
  protected abstract withSparePage<Value>(work: (spare: Session) => Promise<Value>): Promise<Value>;

  async cookies(): Promise<Cookie[]> {
    return (await this.allCookies()).cookies.map(
      ({ name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax', partitionKey }) => ({
        ...{ name, value, domain, path, expires, httpOnly, secure, sameSite },
        ...(partitionKey && {
          partitionKey: partitionKey.topLevelSite,
          _crHasCrossSiteAncestor: partitionKey.hasCrossSiteAncestor,
        }),
      }),
    );
  }

  async setCookies(cookies: Cookie[]): Promise<void> {
    await this.putCookies(
      cookies.map(({ expires = -1, path = '/', partitionKey, _crHasCrossSiteAncestor = true, ...cookie }) => ({
        ...cookie,
        path,
        expires: expires < 0 ? undefined : expires,
        partitionKey: partitionKey
          ? { topLevelSite: partitionKey, hasCrossSiteAncestor: _crHasCrossSiteAncestor }
          : undefined,
      })),
    );
  }

  /** Setting a cookie that has expired deletes it. */
  deleteCookies(cookies: Cookie[]): Promise<void> {
    return this.setCookies(cookies.map((cookie) => ({ ...cookie, value: '', expires: 1 })));
  }

  evaluateAt(visits: Visits): Promise<string[]> {
    return this.withSparePage((spare) => visitEach(spare, visits));
  }
}
