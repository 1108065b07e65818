import { dialUrl, greet, HANDSHAKE_MS, HEARTBEAT_MS, PAIRING_FILE, type Pairing } from '../../src/bridge/handshake.js';
import { type LinkConfig, type LinkStatus, log } from './shared.js';

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 1500;
const HEARTBEAT_ACK = JSON.stringify({ type: 'heartbeat_ack' });

export interface LinkListener {
  onStatus(status: LinkStatus): void;
  onMessage(text: string): void;
}

/** Read anew for each attempt: the bridge rewrites it when its port or token changes. */
async function readPairing(): Promise<Pairing | undefined> {
  try {
    return await (await fetch(chrome.runtime.getURL(PAIRING_FILE), { cache: 'no-store' })).json();
  } catch {
    return undefined;
  }
}

/** Chrome delays a socket by seconds after a few have failed, so one is opened only when something listens. */
async function isListening(url: URL): Promise<boolean> {
  const health = new URL('/health', url.href.replace(/^ws/, 'http'));
  const options: RequestInit = { credentials: 'omit', redirect: 'error', signal: AbortSignal.timeout(HANDSHAKE_MS) };
  return fetch(health, options).then(
    () => true,
    () => false,
  );
}

/** The socket to the bridge. It reconnects for ever, and passes nothing either way until both sides are proven. */
export class BridgeLink {
  status: LinkStatus = { state: 'disconnected' };
  #config?: LinkConfig;
  #socket?: WebSocket;

  constructor(private readonly listener: LinkListener) {}

  /** The first call starts it. */
  configure(config: LinkConfig): void {
    const before = this.#config;
    this.#config = config;
    if (!before) void this.#keepConnected();
    else if (before.url !== config.url) this.#socket?.close();
  }

  send(text: string): void {
    if (this.status.state === 'connected') this.#socket?.send(text);
  }

  async #keepConnected(): Promise<never> {
    for (let delay = FIRST_RETRY_MS; ; delay = Math.min(delay * 2, LONGEST_RETRY_MS)) {
      const status = await this.#connectOnce();
      if (this.status.state === 'connected') delay = FIRST_RETRY_MS;
      this.#report(status);
      await new Promise((resolve) => setTimeout(resolve, delay));
    }
  }

  #report(status: LinkStatus): void {
    if (status.state === this.status.state && status.url === this.status.url) return;
    this.status = status;
    log('Bridge', `${status.state} ${status.url ?? ''}`);
    this.listener.onStatus(status);
  }

  /** Resolves when the attempt has failed or the connection has ended. */
  async #connectOnce(): Promise<LinkStatus> {
    const pairing = await readPairing();
    if (!pairing) return { state: 'unpaired' };
    const address = this.#config?.url || pairing.url || '';
    if (!/^wss?:\/\/[^#]+$/.test(address) || !URL.canParse(address)) return { state: 'disconnected', url: address };
    const url = dialUrl(address);
    if (!(await isListening(url))) return { state: 'disconnected', url: url.href };
    return { state: await this.#converse(url, pairing), url: url.href };
  }

  async #converse(url: URL, { token, browser }: Pairing): Promise<LinkStatus['state']> {
    const socket = new WebSocket(url);
    this.#socket = socket;
    let heardAt = Date.now();
    let deliver: ((text: string) => void) | undefined;
    const inbox: string[] = [];
    socket.onmessage = ({ data }): void => {
      heardAt = Date.now();
      if (data === HEARTBEAT_ACK) return;
      if (deliver) deliver(data);
      else inbox.push(data);
    };
    const next = async (): Promise<Record<string, unknown>> => {
      const { promise, resolve } = Promise.withResolvers<string>();
      deliver = (text): void => {
        deliver = undefined;
        resolve(text);
      };
      return { ...JSON.parse(await promise) };
    };
    // A server that has stopped answering never finishes the closing handshake, so `close` is not waited for.
    const { promise: ended, resolve: end } = Promise.withResolvers<false>();
    const giveUp = (): void => end(false);
    socket.onclose = giveUp;
    const unproven = setTimeout(giveUp, HANDSHAKE_MS);
    const greeter = { next, send: (message: object): void => socket.send(JSON.stringify(message)) };
    const identity = { client: 'extension', browser, version: this.#config?.version };
    const proven = await Promise.race([greet(greeter, url, token, identity).catch(() => false), ended]);
    clearTimeout(unproven);
    if (proven) {
      this.#report({ state: 'connected', url: url.href });
      deliver = (text): void => this.listener.onMessage(text);
      inbox.splice(0).forEach(deliver);
      let askedAt = 0;
      const heartbeat = setInterval(() => {
        if (heardAt < askedAt) return giveUp();
        askedAt = Date.now();
        socket.send(JSON.stringify({ type: 'heartbeat' }));
      }, HEARTBEAT_MS);
      await ended;
      clearInterval(heartbeat);
    }
    socket.onmessage = null;
    socket.close();
    return proven ? 'disconnected' : 'refused';
  }
}
