// Loopback endpoints that refuse what the vendors' own are known to refuse.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export type Call = [name: string, input: object];
/** Chooses a reply's calls from all the text that a request shows. */
export type Brain = (shown: string) => Call[];
export type Handler = (body: never, headers: IncomingHttpHeaders) => object;

export const KEY = 'a-test-key';

export class Refusal extends Error {
  readonly status: number;
  constructor(message: string, status = 400) {
    super(message);
    this.status = status;
  }
}

export function need(condition: unknown, message: string, status?: number): asserts condition {
  if (!condition) throw new Refusal(message, status);
}

export function needOnly<Body extends object>(body: Body, known: (keyof Body)[]): void {
  for (const name of Object.keys(body)) need(known.includes(name as keyof Body), `Unknown parameter: '${name}'.`);
}

export const tokensIn = (parts: unknown): number => Math.ceil(JSON.stringify(parts).length / 4);

/** Keeps the prefixes that it is given, and finds the longest that a request begins with. */
export class PrefixCache {
  private readonly kept = new Set<string>();

  keep(prefix: unknown[]): void {
    if (tokensIn(prefix) >= 1024) this.kept.add(JSON.stringify(prefix));
  }

  /** In tokens. It looks back from the end, over no more than `reach` parts. */
  find(parts: unknown[], reach = parts.length): number {
    for (let length = parts.length; length > Math.max(0, parts.length - reach); length--)
      if (this.kept.has(JSON.stringify(parts.slice(0, length)))) return tokensIn(parts.slice(0, length));
    return 0;
  }
}

export async function startEndpoint(routes: Record<string, Handler>) {
  const log: { url: string; status: number; body: object }[] = [];
  const server = createServer(async (request, response) => {
    const url = request.url ?? '';
    const body = (request.method === 'POST' ? await json(request) : {}) as never;
    let [status, reply] = [200, {}];
    try {
      const handler = routes[url.replace(/\?.*/, '')];
      need(handler, 'Not found', 404);
      reply = handler(body, request.headers);
    } catch (error) {
      // 418 is not retried, so a test's own mistake reaches it.
      status = error instanceof Refusal ? error.status : 418;
      reply = { type: 'error', error: { type: 'invalid_request_error', message: (error as Error).message } };
    }
    log.push({ url, status, body });
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    log,
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    stop(): void {
      server.closeAllConnections();
      server.close();
    },
  };
}
