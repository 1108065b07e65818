import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { Bridge } from 'praisonai-browser/plugin';

const LOOPBACK = ['127.0.0.1', 'localhost', '::1'];

export function chooseBinding(host: string, bridge: Bridge): { host: string; warning?: string } {
  if (LOOPBACK.includes(host)) return { host: host === 'localhost' ? '127.0.0.1' : host };
  if (bridge.safeguardsOff.includes('PRAISONAI_BROWSER_ALLOW_REMOTE')) {
    return { host, warning: `SECURITY: the bridge listens on ${host}, unencrypted. Use it on a trusted network only.` };
  }
  return {
    host: '127.0.0.1',
    warning: `SECURITY: not listening on ${host} but on 127.0.0.1. Set PRAISONAI_BROWSER_ALLOW_REMOTE=true to allow it.`,
  };
}

/** Decides which HTTP requests reach the bridge at all. */
export class Gate {
  readonly #origins: string[];

  constructor(
    private readonly boundHost: string,
    private readonly token: string,
    env: Bridge['env'],
  ) {
    const listed = (env.BROWSER_CORS_ORIGINS ?? '').split(',').map((origin) => origin.trim().replace(/\/$/, ''));
    this.#origins = [Bridge.extension.origin, ...listed.filter((origin) => origin !== '' && origin !== 'null')];
  }

  /** Browsers always send an Origin for a page's WebSocket, so a request without one does not come from a page. */
  admits(request: IncomingMessage): boolean {
    const { origin } = request.headers;
    return this.#isOwnHost(request) && (origin === undefined || this.#origins.includes(origin));
  }

  /** Undefined when the request does not claim to have the token. */
  hasToken({ headers }: IncomingMessage): boolean | undefined {
    if (headers.authorization === undefined) return undefined;
    const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
    const given = /^Bearer +(.+)$/i.exec(headers.authorization)?.[1] ?? '';
    return timingSafeEqual(digest(given), digest(this.token));
  }

  /** Against DNS rebinding: a page can reach this port under a host name of its own. */
  #isOwnHost({ headers, socket }: IncomingMessage): boolean {
    const [, bracketed, plain, port = '80'] =
      /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d+))?$/i.exec(headers.host ?? '') ?? [];
    const name = (bracketed ?? plain ?? '').toLowerCase();
    if (Number(port) !== socket.localPort) return false;
    if (name === 'localhost' || name === this.boundHost.toLowerCase()) return true;
    return !LOOPBACK.includes(this.boundHost) && (isIP(name) !== 0 || name === hostname().toLowerCase());
  }
}
