import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { Bridge, BrowserError, messageOf, settlesWithin } from 'praisonai-browser/plugin';
import type { WebSocket, WebSocketServer } from 'ws';
import { chooseBinding, Gate } from './gate.js';

type Hub = ReturnType<Bridge['createHub']>;

const CLOSE_MS = 500;
const LOOPBACK_FOR: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export interface BrowserServerOptions {
  /** Default 8765. With 0 a free one is picked. */
  port?: number;
  /** Default 127.0.0.1. Any but loopback needs `PRAISONAI_BROWSER_ALLOW_REMOTE=true`. */
  host?: string;
  /** For sessions that name no model or step limit of their own. */
  model?: string;
  maxSteps?: number;
  /** Holds the state folder, the token and the model's key (default: this process's). */
  env?: Bridge['env'];
  /** Told of connections and sessions. */
  onLog?(line: string): void;
  /** Default: standard error. */
  onWarning?(line: string): void;
  /** Lets `close --all` stop it. */
  stoppable?: boolean;
}

/** The local server between the Chrome extension and whoever has a goal for it. */
export class BrowserServer {
  readonly host: string;
  /** The port asked for and, once started, the one in use. */
  port: number;
  readonly #bridge: Bridge;
  readonly #warning?: string;
  readonly #gate: Gate;
  readonly #hub: Hub;
  readonly #http: Server = createServer((request, response) => this.#answer(request, response));
  #sockets?: WebSocketServer;
  #stopping?: Promise<void>;

  constructor(private readonly options: BrowserServerOptions = {}) {
    const { env = process.env, onLog = () => {}, model, maxSteps, stoppable } = options;
    this.#bridge = new Bridge({ env });
    const binding = chooseBinding(options.host ?? '127.0.0.1', this.#bridge);
    this.host = binding.host;
    this.port = options.port ?? Bridge.defaultPort;
    this.#warning = binding.warning;
    this.#gate = new Gate(this.host, this.#bridge.readToken(), env);
    const shutDown = stoppable ? () => void this.stop() : undefined;
    this.#hub = this.#bridge.createHub({ model, maxSteps, log: onLog, shutDown });
  }

  get health(): Hub['health'] {
    return this.#hub.health;
  }

  /** Serves until `stop` is called. */
  async start(): Promise<void> {
    await this.startBackground();
    await once(this.#http, 'close');
    await this.#stopping;
  }

  /** Resolves as soon as it listens. */
  async startBackground(): Promise<void> {
    const { onWarning = (line: string): unknown => process.stderr.write(`${line}\n`) } = this.options;
    if (this.#warning) onWarning(this.#warning);
    const { WebSocketServer } = await import('ws');
    this.#stopping = undefined;
    this.#sockets = new WebSocketServer({ noServer: true, maxPayload: Bridge.limits.messageBytes });
    this.#http.removeAllListeners('upgrade').on('upgrade', (...args) => this.#upgrade(...args));
    try {
      await once(this.#http.listen(this.port, this.host), 'listening');
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      const cause = code === 'EADDRINUSE' ? 'another program is using it' : messageOf(error);
      // Windows gives EACCES for the ports that it keeps for Hyper-V.
      const flag = code === 'EADDRINUSE' || code === 'EACCES' ? '--port' : '--host';
      const message = `Cannot listen on ${this.host} port ${this.port}: ${cause}. Choose another with ${flag}.`;
      throw new BrowserError('ENVIRONMENT', message, { cause: error });
    }
    this.port = (this.#http.address() as AddressInfo).port;
    this.#bridge.announce({ host: LOOPBACK_FOR[this.host] ?? this.host, port: this.port });
  }

  /** Cancels the running session, records that, and closes every connection. */
  stop(): Promise<void> {
    this.#stopping ??= this.#stop();
    return this.#stopping;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  async #stop(): Promise<void> {
    if (!this.#http.listening) return;
    const closed = once(this.#http.close(), 'close');
    const recorded = this.#hub.close();
    this.#http.closeAllConnections();
    const sockets = [...(this.#sockets?.clients ?? [])];
    for (const socket of sockets) socket.close();
    if (!(await settlesWithin(closed, CLOSE_MS))) for (const socket of sockets) socket.terminate();
    await Promise.all([closed, recorded]);
  }

  #answer(request: IncomingMessage, response: ServerResponse): void {
    const isHealth = pathOf(request) === '/health' && (request.method === 'GET' || request.method === 'HEAD');
    const status = !this.#gate.admits(request) ? 403 : isHealth ? 200 : 404;
    const { origin } = request.headers;
    if (status === 200 && origin) response.setHeader('access-control-allow-origin', origin);
    response.writeHead(status, {
      'content-type': 'application/json',
      'cache-control': 'no-store',
      'x-content-type-options': 'nosniff',
    });
    response.end(JSON.stringify(status === 200 ? this.health : { error: STATUS_CODES[status] }));
  }

  #upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const hasToken = this.#gate.hasToken(request);
    const refusal = !this.#gate.admits(request) ? 403 : pathOf(request) !== '/ws' ? 404 : hasToken === false && 401;
    if (!refusal) {
      this.#sockets?.handleUpgrade(request, stream, head, (socket) => this.#serve(socket, request, hasToken === true));
      return;
    }
    this.options.onLog?.(`Refused a connection: ${STATUS_CODES[refusal]}`);
    stream.on('error', () => stream.destroy());
    const reply = `HTTP/1.1 ${refusal} ${STATUS_CODES[refusal]}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n`;
    stream.end(reply, () => stream.destroy());
  }

  #serve(socket: WebSocket, request: IncomingMessage, trusted: boolean): void {
    const peer: Parameters<Hub['join']>[0] = {
      host: request.headers.host ?? '',
      trusted,
      send: (message) => socket.send(JSON.stringify(message)),
      close: () => socket.close(1008),
    };
    const unproven = setTimeout(() => peer.trusted || socket.terminate(), Bridge.limits.handshakeMs);
    // A frozen process keeps its socket open, and would keep the extension busy for ever.
    let unanswered = 0;
    const pulse = setInterval(() => (++unanswered > 2 ? socket.terminate() : socket.ping()), Bridge.limits.heartbeatMs);
    socket.on('pong', () => {
      unanswered = 0;
    });
    socket.on('message', (data) => void this.#hub.receive(peer, String(data)));
    socket.on('error', (error) => this.options.onLog?.(`Dropped a connection: ${error.message}`));
    socket.on('close', () => {
      clearTimeout(unproven);
      clearInterval(pulse);
      this.#hub.leave(peer);
    });
    this.#hub.join(peer);
  }
}

function pathOf({ url = '' }: IncomingMessage): string | undefined {
  return url.split('?')[0];
}
