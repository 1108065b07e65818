/**
 * All that this engine needs from outside Playwright's public API. Playwright is pinned to one version, and the
 * conformance suite fails if any of it moves.
 */
import type { EventEmitter } from 'node:events';
import type { Browser, BrowserType, Frame, Page } from 'playwright';

export interface Navigated {
  url: string;
  /** Absent when only the address changed. */
  newDocument?: object;
  /** Set when the navigation ended without a document. */
  error?: string;
}

/** The public `framenavigated` cannot tell a new document from `pushState`, and is silent about failures. */
export function onNavigated(frame: Frame, listener: (event: Navigated) => void): void {
  (frame as unknown as { _eventEmitter: EventEmitter })._eventEmitter.on('navigated', listener);
}

export function processIdOf(browser: Browser): number | undefined {
  type Launched = { options: { browserProcess: { process?: { pid?: number } } } };
  return implementationOf<Launched>(browser).options.browserProcess.process?.pid;
}

/** When a browser dies, the public `isConnected` stays true until its pages have all been reported as closed. */
export function connectionOf(browser: Browser): { isConnected(): boolean } {
  return implementationOf(browser);
}

export interface BidiSession extends EventEmitter {
  /** The page's browsing context. */
  sessionId: string;
  send(method: string, params: object): Promise<unknown>;
}

/** A stock Firefox's own protocol, for what Playwright gets wrong over it. */
export function bidiSessionOf(page: Page): BidiSession {
  return implementationOf<{ delegate: { _session: BidiSession } }>(page).delegate._session;
}

interface BidiTransport {
  send(message: { id: number; method: string }): void;
  onmessage?(message: object): void;
}

interface BidiLauncher {
  connectToTransport(transport: BidiTransport, ...rest: unknown[]): Promise<unknown>;
}

/**
 * Playwright sends `emulation.setMediaFeaturesOverride` as it starts, and gives up on a stock Firefox that does not
 * know the command (153 and 157 do not). This answers it in Firefox's place.
 */
export function skipMediaOverride(firefox: BrowserType): void {
  const launcher = implementationOf<{ _bidiFirefox: BidiLauncher }>(firefox)._bidiFirefox;
  const { connectToTransport } = Object.getPrototypeOf(launcher) as BidiLauncher;
  launcher.connectToTransport = (transport, ...rest) => {
    const send = transport.send.bind(transport);
    transport.send = (message) => {
      if (message.method !== 'emulation.setMediaFeaturesOverride') send(message);
      else setImmediate(() => transport.onmessage?.({ type: 'success', id: message.id, result: {} }));
    };
    return connectToTransport.call(launcher, transport, ...rest);
  };
}

function implementationOf<Implementation>(client: Browser | BrowserType | Page): Implementation {
  return (client as unknown as { _connection: { toImpl(client: object): Implementation } })._connection.toImpl(client);
}
