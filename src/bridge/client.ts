import type { WebSocket } from 'ws';
import { settlesWithin, unlessAborted } from '../deadline.js';
import { BrowserError, hasCode, refuseInput } from '../errors.js';
import { isRecord, parseJson } from '../text.js';
import { type BridgeAddress, reconnectMs, socketUrl } from './address.js';
import { dialUrl, greet, HANDSHAKE_MS, MAX_MESSAGE_BYTES } from './handshake.js';
import { BridgeDown, noExtension } from './health.js';
import {
  type ConnectedExtension,
  type ErrorMessage,
  EXTENSION_BUSY,
  errorFrom,
  type FromBridge,
  type ToBridge,
} from './protocol.js';

const CLOSE_MS = 1000;

export function extensionBusy(): BrowserError {
  return new BrowserError('ENVIRONMENT', `${EXTENSION_BUSY}\n  Stop the side panel agent and retry.`);
}

function refused({ code, error, failure }: ErrorMessage): BrowserError {
  if (failure) return errorFrom({ code: failure.code, error: `${error}\n  ${failure.error}` });
  return code === 'EXTENSION_IN_USE' ? extensionBusy() : new BrowserError('ENVIRONMENT', error);
}

/** A connection to a bridge that has proved that it holds the token. */
export class BridgeClient {
  /** Settles when the connection is gone. */
  readonly closed: Promise<void>;
  /** The extensions that the bridge holds now. */
  extensions: ConnectedExtension[] = [];
  readonly #listeners = new Set<(message: FromBridge) => void>();

  private constructor(
    readonly address: BridgeAddress,
    private readonly socket: WebSocket,
  ) {
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    socket.on('error', () => socket.terminate());
    socket.on('message', (data) => this.#receive(String(data)));
  }

  static async connect(address: BridgeAddress, token: string): Promise<BridgeClient> {
    const { WebSocket } = await import('ws');
    const url = dialUrl(socketUrl(address));
    const socket = new WebSocket(url, { handshakeTimeout: HANDSHAKE_MS, maxPayload: MAX_MESSAGE_BYTES });
    const client = new BridgeClient(address, socket);
    const greeter = {
      send: (message: object): void => socket.send(JSON.stringify(message)),
      next: (): Promise<Record<string, unknown>> => client.next((message) => ({ ...message }), HANDSHAKE_MS),
    };
    let listening = true;
    socket.once('error', (error: NodeJS.ErrnoException) => {
      listening = error.syscall !== 'connect' && error.syscall !== 'getaddrinfo';
    });
    if (await greet(greeter, url, token, { client: 'cli' }).catch(() => false)) return client;
    socket.terminate();
    if (!listening) throw new BridgeDown(address.port);
    throw new BrowserError(
      'ENVIRONMENT',
      `The server on port ${address.port} is not the bridge that is paired with this state folder, so nothing was sent to it.
  Stop that program, or use another port: praisonai browser start --port PORT`,
    );
  }

  /** Gives the function that removes both listeners. */
  on(onMessage: (message: FromBridge) => void, onClose: () => void): () => void {
    this.#listeners.add(onMessage);
    this.socket.once('close', onClose);
    return () => this.#listeners.delete(onMessage) && this.socket.off('close', onClose);
  }

  send(message: ToBridge): void {
    const text = JSON.stringify(message);
    if (Buffer.byteLength(text) > MAX_MESSAGE_BYTES) {
      refuseInput(`The bridge takes messages of at most ${MAX_MESSAGE_BYTES >> 20} MiB.`);
    }
    this.socket.send(text);
  }

  /** The first value that `pick` gives for a coming message. */
  async next<Value>(
    pick: (message: FromBridge) => Value | undefined,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<Value> {
    const { promise, resolve, reject } = Promise.withResolvers<Value>();
    using _timer = setTimeout(reject, timeoutMs, new BrowserError('TIMEOUT', 'The bridge did not answer in time.'));
    const unsubscribe = this.on(
      (message) => {
        const value = pick(message);
        if (value !== undefined) resolve(value);
      },
      () => reject(bridgeLost()),
    );
    if (this.socket.readyState === this.socket.CLOSED) reject(bridgeLost());
    return await unlessAborted(promise, signal)
      .catch((error) => Promise.reject(BrowserError.from(error)))
      .finally(unsubscribe);
  }

  /** Sends a message and gives the reply with this status, or throws the bridge's refusal. */
  async request<Status extends string>(
    message: ToBridge,
    status: Status,
  ): Promise<FromBridge & { type: 'status'; status: Status }> {
    this.send(message);
    const reply = await this.next((reply) => {
      if (reply.type === 'error') return reply.request === message.type ? reply : undefined;
      return reply.type === 'status' && reply.status === status ? reply : undefined;
    }, 2 * HANDSHAKE_MS);
    if (reply.type === 'error') throw refused(reply);
    return reply as FromBridge & { type: 'status'; status: Status };
  }

  /** Whether this browser's extension, or with no name any, is connected or connects within `patienceMs`. */
  async hasExtension(browser: string | undefined, patienceMs: number, signal: AbortSignal): Promise<boolean> {
    const isThere = (): boolean => this.extensions.some((each) => browser === undefined || each.browser === browser);
    if (isThere() || patienceMs <= 0) return isThere();
    try {
      return await this.next(() => isThere() || undefined, patienceMs, signal);
    } catch (error) {
      if (hasCode(error, 'TIMEOUT') && !signal.aborted) return false;
      throw error;
    }
  }

  /** Throws unless `hasExtension` finds it, after the time that it may need to reconnect. */
  async requireExtension(browser: string | undefined, signal: AbortSignal): Promise<void> {
    if (!(await this.hasExtension(browser, reconnectMs(this.address), signal))) throw this.noExtension(browser);
  }

  noExtension(browser?: string): BrowserError {
    return noExtension(this.address, browser);
  }

  async close(): Promise<void> {
    this.socket.close();
    if (!(await settlesWithin(this.closed, CLOSE_MS))) this.socket.terminate();
    await this.closed;
  }

  [Symbol.asyncDispose] = this.close;

  #receive(text: string): void {
    const message = parseJson(text) as FromBridge | undefined;
    if (!isRecord(message)) return void this.socket.terminate();
    if ('extensions' in message) this.extensions = message.extensions;
    for (const listener of [...this.#listeners]) listener(message);
  }
}

export function bridgeLost(): BrowserError {
  return new BrowserError(
    'BROWSER_LOST',
    'The connection to the PraisonAI Browser bridge was lost. Start it again with: praisonai browser start',
  );
}
