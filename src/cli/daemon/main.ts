// The daemon's entry point: `node main.js HOME`. It listens before it loads anything heavy.
import { once } from 'node:events';
import { chmodSync, mkdirSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { Daemon } from '../../daemon/daemon.js';
import address from '../../daemon/ipc/address.cjs';

enableCompileCache();

const [, , home = ''] = process.argv;

/** For a state folder whose path is too long, and for Windows, where sockets are named pipes. */
function publishSocketPath(): string {
  const name = `praisonai-${crypto.randomUUID()}`;
  const socketPath = process.platform === 'win32' ? `\\\\.\\pipe\\${name}` : join('/tmp', name, 'socket');
  if (process.platform !== 'win32') {
    mkdirSync(dirname(socketPath), { mode: 0o700 });
    process.once('exit', () => rmSync(dirname(socketPath), { recursive: true, force: true }));
  }
  writeFileSync(join(address.daemonFolder(home), 'address'), socketPath, { mode: 0o600 });
  return socketPath;
}

const socketPath = address.ownSocketPath(home) ?? publishSocketPath();
const server = createServer();
const daemon = new Daemon(home, server, () => import('./serve-command.js'));
// The client that started us holds the spawn lock and found no daemon, so any socket file here is stale.
if (process.platform !== 'win32') rmSync(socketPath, { force: true });
await once(server.listen(socketPath), 'listening');
if (process.platform !== 'win32') chmodSync(socketPath, 0o600);
writeSync(1, 'listening\n');

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void daemon.exit());
// An uncaught error in one command or plugin must not close every caller's browser.
process.on('uncaughtException', (error) => console.error(error));
