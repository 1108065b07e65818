import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { unescape as decodeLogin } from 'node:querystring';
import { BrowserError, messageOf } from 'praisonai-browser/plugin';

/** A grid queues a request until a browser is free; Selenium gives up after five minutes. */
const SLOW_TIMEOUT_MS = 300_000;
const CALL_TIMEOUT_MS = 10_000;

export type Capabilities = Record<string, unknown>;

export interface Session {
  sessionId: string;
  capabilities: Capabilities;
}

/** The few calls of W3C WebDriver that borrowing a browser takes. */
export class WebDriverEndpoint {
  /** Without credentials, so it is safe to show. */
  readonly url: string;
  private readonly headers: Record<string, string> = { 'content-type': 'application/json; charset=utf-8' };

  constructor(private readonly address: string) {
    const url = URL.parse(address);
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw new BrowserError(
        'INVALID_INPUT',
        'The grid URL must be an http(s) address, such as http://localhost:4444.',
      );
    }
    if (url.username) {
      const login = decodeLogin(`${url.username}:${url.password}`);
      this.headers.authorization = `Basic ${Buffer.from(login).toString('base64')}`;
    }
    this.url = url.origin + url.pathname.replace(/\/+$/, '');
  }

  /** The WebSocket address of a path on the grid, with the grid's login. */
  socketUrl({ pathname, search }: URL): string {
    return new URL(pathname + search, this.address).href.replace(/^http/, 'ws');
  }

  status(): Promise<{ ready: boolean; message: string }> {
    return this.call('GET', '/status');
  }

  createSession(capabilities: Capabilities): Promise<Session> {
    return this.call('POST', '/session', { capabilities: { alwaysMatch: capabilities } }, SLOW_TIMEOUT_MS);
  }

  /** A grid sees none of the DevTools traffic, and takes back a browser whose session looks idle. */
  async touch({ sessionId }: Session): Promise<void> {
    await this.call('GET', `/session/${sessionId}/timeouts`);
  }

  /** Copies a file to the browser's machine, and gives its path there. */
  async sendFile({ sessionId }: Session, path: string): Promise<string> {
    const { zipSync } = await import('fflate');
    const file = Buffer.from(zipSync({ [basename(path)]: await readFile(path) })).toString('base64');
    const post = (route: string): Promise<string> =>
      this.call('POST', `/session/${sessionId}/${route}`, { file }, SLOW_TIMEOUT_MS);
    // Selenium and chromedriver name this command differently.
    return post('se/file').catch((error) =>
      /unknown command/.test(messageOf(error)) ? post('file') : Promise.reject(error),
    );
  }

  async deleteSession({ sessionId }: Session): Promise<void> {
    await this.call('DELETE', `/session/${sessionId}`);
  }

  private async call<Value>(method: string, path: string, body?: object, timeoutMs = CALL_TIMEOUT_MS): Promise<Value> {
    const request = {
      method,
      headers: this.headers,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(timeoutMs),
    };
    const response = await fetch(this.url + path, request).catch((error: Error) => {
      const cause = messageOf(error.cause ?? error) || 'connection refused';
      throw new BrowserError('ENVIRONMENT', `Cannot reach the grid at ${this.url} (${cause}). Check --grid-url.`);
    });
    const reply = (await response.json().catch(() => undefined)) as
      | { value?: Value & { message?: string } }
      | undefined;
    if (response.ok && reply?.value !== undefined) return reply.value;
    const refusal = reply?.value?.message?.split(/\n(?:Build|Host|System) info|\n\s+\(Driver info/)[0];
    throw new BrowserError(
      'ENVIRONMENT',
      refusal
        ? `The grid at ${this.url} refused: ${refusal}`
        : `${this.url} did not answer as a WebDriver endpoint (HTTP ${response.status}). Check --grid-url and its login.`,
    );
  }
}
