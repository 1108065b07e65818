import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { type Browser, type BrowserRequest, LocalBrowser } from 'praisonai-browser/plugin';
import { type WebSocket, WebSocketServer } from 'ws';
import { ENCODER_PAGE, type Encoded, type Picture } from './encoder-page.js';

const TIMEOUT_MS = 30_000;

export type Packet = Exclude<Encoded, { error: string }>;

export interface Encoder {
  /** One at a time. */
  encode(picture: Picture): Promise<Packet>;
  close(): Promise<void>;
}

/**
 * Chrome's VP8 encoder, in a headless Chrome of its own: it then stays out of the run's tabs and its allow-list,
 * and outlives a crash of the run's browser.
 */
export async function startEncoder({ home, env }: Pick<BrowserRequest, 'home' | 'env'>): Promise<Encoder> {
  // Browsers offer VideoEncoder only to secure pages, which those on loopback are. The path is the password.
  const path = `/${randomUUID()}`;
  const server = createServer((request, response) => {
    if (request.url === path) response.writeHead(200, { 'content-type': 'text/html' }).end(ENCODER_PAGE);
    else response.writeHead(404).end();
  });
  const sockets = new WebSocketServer({ server, path });
  let browser: Browser | undefined;
  const close = async (): Promise<void> => {
    for (const client of sockets.clients) client.terminate();
    server.close().closeAllConnections();
    await browser?.close();
  };

  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    browser = await new LocalBrowser({ home, env, temporary: true, headless: true }).startChrome({
      signal,
      notify() {},
    });
    const tab = await browser.openTab({ scope: 'own', downloadDir: tmpdir() });
    const [[socket]] = await Promise.all([
      once(sockets, 'connection', { signal }) as Promise<[WebSocket]>,
      tab.perform({ action: 'navigate', url }, { signal }),
    ]);
    const lost = new AbortController();
    socket.on('close', () => lost.abort()).on('error', () => lost.abort());
    return { encode: (picture) => exchange(socket, picture, lost.signal), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function exchange(socket: WebSocket, picture: Picture, lost: AbortSignal): Promise<Packet> {
  using _stalled = setTimeout(() => socket.terminate(), TIMEOUT_MS);
  socket.send(JSON.stringify(picture));
  const [message] = await once(socket, 'message', { signal: lost }).catch(() =>
    Promise.reject(new Error('the Chrome that encodes it stopped answering')),
  );
  const encoded = JSON.parse(String(message)) as Encoded;
  if ('error' in encoded) throw new Error(encoded.error);
  return encoded;
}
