import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { matchesDomain } from 'praisonai-browser/plugin';

const SOCKS_VERSION = 5;
const CONNECT = 1;
const ADDRESS = { ipv4: 1, name: 3, ipv6: 4 } as const;
const REPLY = { connected: 0, notAllowed: 2, unreachable: 4 } as const;

/**
 * A SOCKS5 proxy that connects only to allowed hosts. Playwright's own routing sees neither redirects nor the
 * traffic of service workers; every connection has to pass a proxy.
 */
export async function startAllowListProxy(domains: readonly string[]): Promise<{ url: string; close(): void }> {
  const clients = new Set<Socket>();
  const server = createServer({ noDelay: true }, (client) => {
    clients.add(client);
    client.on('close', () => clients.delete(client)).on('error', () => {});
    serve(client, domains).catch(() => client.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `socks5://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close(): void {
      server.close();
      for (const client of clients) client.destroy();
    },
  };
}

async function serve(client: Socket, domains: readonly string[]): Promise<void> {
  const reply = (code: number): Buffer => Buffer.from([SOCKS_VERSION, code, 0, ADDRESS.ipv4, 0, 0, 0, 0, 0, 0]);
  await read(client, (await read(client, 2)).readUInt8(1));
  client.write(Buffer.from([SOCKS_VERSION, 0]));

  const [, command, , addressType] = await read(client, 4);
  const host = await readHost(client, addressType);
  const port = (await read(client, 2)).readUInt16BE();
  const authority = `${host.includes(':') ? `[${host}]` : host}:${port}`;
  const isAllowed = command === CONNECT && !/[/@\\?#]/.test(host) && matchesDomain(`http://${authority}`, domains);
  if (!isAllowed) return void client.end(reply(REPLY.notAllowed));

  // Browsers resolve *.localhost themselves; the system's resolver may not.
  const upstream = connect({ host: host.endsWith('.localhost') ? 'localhost' : host, port, noDelay: true });
  client.once('close', () => upstream.destroy());
  try {
    await once(upstream, 'connect');
  } catch {
    client.end(reply(REPLY.unreachable));
    return;
  }
  client.write(reply(REPLY.connected));
  pipeline(client, upstream, client, () => {});
}

async function readHost(client: Socket, addressType: number | undefined): Promise<string> {
  if (addressType === ADDRESS.ipv4) return (await read(client, 4)).join('.');
  if (addressType === ADDRESS.ipv6) return (await read(client, 16)).toString('hex').replace(/.{4}(?!$)/g, '$&:');
  return (await read(client, (await read(client, 1)).readUInt8())).toString();
}

async function read(client: Socket, length: number): Promise<Buffer> {
  for (;;) {
    const bytes: Buffer | null = client.read(length);
    if (bytes?.length === length) return bytes;
    if (bytes || length === 0 || client.readableEnded) throw new Error('The SOCKS request is cut short');
    await once(client, 'readable');
  }
}
