import { once } from 'node:events';
import { connect } from 'node:net';
import type CDP from 'chrome-remote-interface';
import { unlessAborted } from '../../deadline.js';
import { BrowserError, messageOf, refuseInput } from '../../errors.js';
import type { CdpTransport } from '../cdp/transport.js';
import { browserLost } from './pipe.js';

export interface SocketTransport extends CdpTransport {
  close(): Promise<void>;
}

/** Whether anything accepts connections on this loopback port. */
export async function isListening(port: number): Promise<boolean> {
  const socket = connect({ port, host: '127.0.0.1', signal: AbortSignal.timeout(1000) });
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

async function findSocketUrl(address: URL, signal: AbortSignal): Promise<string> {
  if (address.protocol.startsWith('ws')) return address.href;
  const versionUrl = new URL(address);
  versionUrl.pathname = `${address.pathname.replace(/\/(json\/version\/?)?$/, '')}/json/version`;
  const response = await fetch(versionUrl, { signal });
  const version = (await response.json().catch(() => null)) as { webSocketDebuggerUrl?: string } | null;
  if (version?.webSocketDebuggerUrl) return version.webSocketDebuggerUrl;
  throw new Error(`what answers there is not a browser's debug port (HTTP ${response.status})`);
}

/** Only the origin is shown: the rest of a hosted browser's address is often its key. */
export function cannotAttach({ origin }: URL, error: unknown): BrowserError {
  const { name, cause } = error as Error;
  const reason = name === 'TimeoutError' ? 'it did not answer in time' : messageOf(cause ?? error);
  return new BrowserError(
    'ENVIRONMENT',
    `Cannot attach to a browser at ${origin}: ${reason}. Check the address, or start one with: praisonai browser chrome start`,
  );
}

/** The DevTools protocol over a WebSocket. The address is the browser's `ws://` URL, or its debug port's `http://`. */
export async function socketTransport(cdpUrl: string, signal: AbortSignal): Promise<SocketTransport> {
  const address = URL.parse(cdpUrl);
  if (!address || !/^(https?|wss?):$/.test(address.protocol)) {
    refuseInput('A DevTools address looks like http://127.0.0.1:9222 or ws://HOST/PATH.');
  }
  let client: CDP.Client;
  try {
    const [{ default: open }, target] = await Promise.all([
      import('chrome-remote-interface'),
      findSocketUrl(address, signal),
    ]);
    // An empty description of the protocol spares fetching it; only `send` and `event` are used.
    const opening = open({ target, protocol: { domains: [] } as unknown as CDP.Protocol });
    client = await unlessAborted(opening, signal).catch((error: unknown) => {
      opening.then((late) => late.close()).catch(() => {});
      throw error;
    });
  } catch (error) {
    if (error instanceof BrowserError) throw error;
    throw cannotAttach(address, error);
  }

  const { promise: closed, resolve: markClosed } = Promise.withResolvers<void>();
  client.on('disconnect', markClosed);
  const events = client as unknown as NodeJS.EventEmitter;
  events.setMaxListeners(0);
  const send = client.send.bind(client) as CdpTransport['send'];
  return {
    closed,
    send: (method, params, sessionId) =>
      send(method, params, sessionId).catch((error: Error) => {
        throw 'response' in error ? error : browserLost();
      }),
    on(listener) {
      const relay = ({ method, params, sessionId }: CDP.EventMessage): void => listener(method, params, sessionId);
      events.on('event', relay);
      return () => void events.off('event', relay);
    },
    close: () => client.close().then(markClosed),
  };
}

/** The version of the browser on a loopback debug port, if what listens there is one. */
export async function debugPortVersion(port: number): Promise<string | undefined> {
  const asking = fetch(`http://127.0.0.1:${port}/json/version`, { signal: AbortSignal.timeout(2000) });
  const reply = await asking.then((response) => response.json()).catch(() => undefined);
  return typeof reply?.Browser === 'string' ? reply.Browser : undefined;
}
