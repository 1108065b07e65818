import { messageOf } from '../../errors.js';
import { DEFAULT_PROFILE } from '../../system/settings.js';
import { isProof, prove, randomHex } from '../handshake.js';
import {
  type ConnectedExtension,
  EXTENSION_BUSY,
  type Health,
  type Incoming,
  parseIncoming,
  Refusal,
} from '../protocol.js';
import { type Peer, Session, type SessionHost, type SessionMessage } from './session.js';

export interface HubHost extends SessionHost {
  /** Absent: clients cannot stop this bridge. */
  shutDown?(): void;
  /** Waits until the end of every goal has been recorded. */
  finish?(): Promise<void>;
}

/** The bridge's protocol, apart from any socket: who is connected, and who holds the extension. */
export class Hub {
  readonly #peers = new Set<Peer>();
  #latest?: Session;

  constructor(
    private readonly token: string,
    private readonly host: HubHost,
  ) {}

  get health(): Health {
    const busy = this.#session?.isBusy ? this.#session : undefined;
    return {
      status: 'ok',
      connections: this.#trusted.length,
      extension_connections: this.#extensions.length,
      sessions: busy ? 1 : 0,
      extension_busy: busy !== undefined,
      active_session_id: busy?.id ?? null,
    };
  }

  join(peer: Peer): void {
    this.#peers.add(peer);
    peer.challenge = randomHex();
    peer.send({ type: 'status', status: 'connected', challenge: peer.challenge });
  }

  leave(peer: Peer): void {
    this.#peers.delete(peer);
    const session = this.#session;
    if (peer === session?.extension) {
      session.end({ status: 'cancelled', code: 'BROWSER_LOST', error: 'The extension disconnected from the bridge.' });
    } else if (peer === session?.owner) {
      session.end({ status: 'cancelled', error: 'The program that started the session is gone.' });
      if (session.request.driver === 'client') this.host.abandoned(session.id);
    }
    if (peer.role) this.host.log(`Disconnected: ${peer.role}`);
    if (peer.role === 'extension') this.#announceExtensions();
  }

  /** Ends the session, since the bridge is about to stop, and waits until that is recorded. */
  async close(): Promise<void> {
    this.#session?.end({ status: 'cancelled', code: 'BROWSER_LOST', error: 'The bridge was stopped.' });
    await this.host.finish?.();
  }

  async receive(peer: Peer, text: string): Promise<void> {
    let request: string | undefined;
    try {
      const message = parseIncoming(text);
      request = message.type;
      if (message.type === 'register') await this.#register(peer, message);
      else if (peer.trusted) this.#handle(peer, message);
      else throw new Refusal('UNAUTHORIZED', 'Send the token as Authorization: Bearer, or prove it in register.');
    } catch (error) {
      const refusal = error instanceof Refusal ? error : new Refusal('PROCESSING_ERROR', messageOf(error));
      this.host.log(`Refused a message: ${refusal.code}`);
      peer.send(refusal.replyTo(request));
      if (!peer.trusted) peer.close();
    }
  }

  get #session(): Session | undefined {
    return this.#latest?.isOver ? undefined : this.#latest;
  }

  get #trusted(): Peer[] {
    return [...this.#peers].filter((peer) => peer.trusted);
  }

  get #extensions(): Peer[] {
    return this.#trusted.filter((peer) => peer.role === 'extension');
  }

  get #extensionList(): ConnectedExtension[] {
    return this.#extensions.map(({ browser, version }) => ({ browser, version }));
  }

  #announceExtensions(): void {
    const extensions = this.#extensionList;
    for (const peer of this.#trusted) if (peer.role === 'cli') peer.send({ type: 'extensions', extensions });
  }

  async #register(peer: Peer, message: Incoming<'register'>): Promise<void> {
    const { challenge: bridgeChallenge } = peer;
    const { client: role, challenge: clientChallenge } = message;
    peer.challenge = undefined;
    const exchange = bridgeChallenge && clientChallenge && { host: peer.host, bridgeChallenge, clientChallenge };
    if (!peer.trusted && !(exchange && (await isProof(message.proof, this.token, 'client', exchange)))) {
      throw new Refusal('UNAUTHORIZED', 'This client is not paired with the bridge.');
    }
    if ((role !== 'extension' && role !== 'cli') || (peer.role && peer.role !== role)) {
      throw new Refusal('INVALID_ROLE', 'Register once, with client set to extension or cli.');
    }
    const proof = exchange ? await prove(this.token, 'bridge', exchange) : undefined;
    Object.assign(peer, { trusted: true, role, browser: message.browser, version: message.version });
    this.host.log(`Connected: ${role}`);
    peer.send({ type: 'status', status: 'registered', role, proof, extensions: this.#extensionList });
    if (role === 'extension') this.#announceExtensions();
  }

  #handle(peer: Peer, message: Exclude<Incoming, { type: 'register' }>): void {
    switch (message.type) {
      case 'ping':
      case 'heartbeat':
        peer.send({ type: message.type === 'ping' ? 'pong' : 'heartbeat_ack' });
        break;
      case 'start_session':
        this.#start(peer, message);
        break;
      case 'stop_session':
      case 'cancel_session':
        this.#stop(peer, message);
        break;
      case 'reload':
        for (const each of this.#extensions) if (each.browser === message.browser) each.send(message);
        peer.send({ type: 'status', status: 'reloading' });
        break;
      case 'shutdown':
        if (!this.host.shutDown) throw new Refusal('PROCESSING_ERROR', 'This bridge was not started by launch.');
        peer.send({ type: 'status', status: 'shutting_down' });
        this.host.shutDown();
        break;
      default:
        this.#feed(peer, message);
    }
  }

  /**
   * A side panel gets its own extension. A client gets the one that it names,
   * else the default profile's, else that of the user's own Chrome, else the newest.
   */
  #pickExtension(asker: Peer, browser: string | undefined): Peer {
    if (asker.role === 'extension') return asker;
    const all = this.#extensions;
    const named = (name: string | undefined): Peer | undefined => all.findLast((peer) => peer.browser === name);
    const extension = browser ? named(browser) : (named(DEFAULT_PROFILE) ?? named(undefined) ?? all.at(-1));
    if (extension) return extension;
    const which = browser ? ` for the profile ${browser}` : '';
    throw new Refusal('NO_EXTENSION', `Bridge is up but no extension is connected${which}`);
  }

  #start(owner: Peer, request: Incoming<'start_session'>): void {
    if (request.driver !== 'commands' && !request.goal?.trim()) throw new Refusal('MISSING_GOAL', 'Give a goal.');
    const extension = this.#pickExtension(owner, request.browser);
    if (this.#session?.isBusy) throw new Refusal('EXTENSION_IN_USE', EXTENSION_BUSY);
    this.#session?.end({ status: 'cancelled', error: 'Another session took over the extension.' });
    this.#latest = new Session(request, owner, extension, this.host);
    this.#latest.start();
  }

  /** Besides the owner, the extension in use may end a session: that is the person whose browser it is. */
  #stop(peer: Peer, { type, session_id, reason, code }: Incoming<'stop_session' | 'cancel_session'>): void {
    const session = this.#session;
    const mayStop = peer === session?.owner || peer === session?.extension;
    if (!mayStop || (session_id ?? session.id) !== session.id) throw noSession();
    const status = type === 'stop_session' ? 'stopped' : 'cancelled';
    session.end({ status, code, error: reason ?? `The session was ${status}.` });
  }

  #feed(peer: Peer, message: SessionMessage): void {
    const session = this.#session;
    if (session?.id !== message.session_id || !session.accepts(peer, message.type)) throw noSession();
    session.receive(message);
  }
}

function noSession(): Refusal {
  return new Refusal('NO_SESSION', 'This connection has no such session.');
}
