import type { Protocol } from 'devtools-protocol';
import { Session } from '../../../src/browser/cdp/session.js';
import { CdpStorage } from '../../../src/browser/cdp/storage.js';
import { TabDebugger } from './debugger.js';

export abstract class Logins extends CdpStorage {
  /** A new session on any tab under control: cookies are the profile's, whichever tab asks. */
  protected abstract anySession(): Promise<Session>;

  protected allCookies(): Promise<Protocol.Network.GetAllCookiesResponse> {
    return this.#ask((session) => session.send('Network.getAllCookies'));
  }

  protected putCookies(cookies: Protocol.Network.CookieParam[]): Promise<void> {
    return this.#ask((session) => session.send('Network.setCookies', { cookies }));
  }

  protected async withSparePage<Value>(work: (spare: Session) => Promise<Value>): Promise<Value> {
    const tabId = (await chrome.tabs.create({ url: 'about:blank', active: false })).id as number;
    try {
      return await work(new Session(await TabDebugger.attach(tabId), undefined));
    } finally {
      await chrome.tabs.remove(tabId);
    }
  }

  async #ask<Value>(send: (session: Session) => Promise<Value>): Promise<Value> {
    const session = await this.anySession();
    return send(session).finally(() => session.end(new Error('The session was for one call.')));
  }
}
