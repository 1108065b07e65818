import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { type Env, EXTENSION_ORIGIN } from 'praisonai-browser/plugin';
import { isSet } from './safeguards.js';

const LOOPBACK = ['127.0.0.1', 'localhost', '::1'];

export interface Binding {
  host: string;
  warning?: string;
}

export function chooseBinding(host: string, env: Env): Binding {
  if (LOOPBACK.includes(host)) return { host: host === 'localhost' ? '127.0.0.1' : host };
  if (isSet('PRAISONAI_BROWSER_ALLOW_REMOTE', env)) {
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
    env: Env,
  ) {
    const listed = (env.BROWSER_CORS_ORIGINS ?? '').split(',').map((origin) => origin.trim().replace(/\/$/, ''));
    this.#origins = [EXTENSION_ORIGIN, ...listed.filter((origin) => origin !== '' && origin !== 'null')];
  }

  /** Browsers always name the page behind a socket, so a request with no origin is a program's. */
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

  /** Any other name may be a stranger's, pointed at this machine. */
  #isOwnHost({ headers, socket }: IncomingMessage): boolean {
    const [, bracketed, plain, port = '80'] =
      /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d+))?$/i.exec(headers.host ?? '') ?? [];
    const name = (bracketed ?? plain ?? '').toLowerCase();
    if (Number(port) !== socket.localPort) return false;
    if (name === 'localhost' || name === this.boundHost.toLowerCase()) return true;
    return !LOOPBACK.includes(this.boundHost) && (isIP(name) !== 0 || name === hostname().toLowerCase());
  }
}
