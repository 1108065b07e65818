import {
  CdpSession,
  expiredCookie,
  fromCdpCookie,
  readLocalStorage,
  toCdpCookie,
  writeLocalStorage,
} from '../../../src/browser/cdp/index.js';
import type { Cookie, StorageState } from '../../../src/page/storage-state.js';
import { TabDebugger } from './debugger.js';

type Origins = StorageState['origins'];

async function withSpareTab<Value>(work: (spare: CdpSession) => Promise<Value>): Promise<Value> {
  const tabId = (await chrome.tabs.create({ url: 'about:blank', active: false })).id as number;
  try {
    return await work(new CdpSession(await TabDebugger.attach(tabId), undefined));
  } finally {
    await chrome.tabs.remove(tabId);
  }
}

/** The cookies and storage half of a `ContextDriver`. */
export abstract class Logins {
  /** A new session on any tab under control: cookies are the profile's, whichever tab asks. */
  protected abstract anySession(): Promise<CdpSession>;

  async cookies(): Promise<Cookie[]> {
    return (await this.#ask((session) => session.send('Network.getAllCookies'))).cookies.map(fromCdpCookie);
  }

  async setCookies(cookies: Cookie[]): Promise<void> {
    await this.#ask((session) => session.send('Network.setCookies', { cookies: cookies.map(toCdpCookie) }));
  }

  async deleteCookies(cookies: Cookie[]): Promise<void> {
    await this.#ask((session) => session.send('Network.setCookies', { cookies: cookies.map(expiredCookie) }));
  }

  async readStorage(origins: string[]): Promise<Origins> {
    return origins.length === 0 ? [] : withSpareTab((spare) => readLocalStorage(spare, origins));
  }

  async writeStorage(origins: Origins): Promise<void> {
    if (origins.length > 0) await withSpareTab((spare) => writeLocalStorage(spare, origins));
  }

  async #ask<Value>(send: (session: CdpSession) => Promise<Value>): Promise<Value> {
    const session = await this.anySession();
    return send(session).finally(() => session.end(new Error('The session was for one call.')));
  }
}
