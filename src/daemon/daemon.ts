import type { Server, Socket } from 'node:net';
import { startChromeEarly } from '../browser/chrome/early-start.js';
import type { BrowserRequest } from '../browser/engine.js';
import { settlesWithin } from '../deadline.js';
import { BrowserError } from '../errors.js';
import { readSettings } from '../system/settings.js';
import address from './ipc/address.cjs';
import { Channel } from './ipc/channel.js';
import type { ClientApi, CommandCall, DaemonApi } from './ipc/protocol.js';
import { BrowserPool } from './pool.js';
import { serveBrowser } from './serve-browser.js';

const IDLE_MS = 3_600_000;
const STATELESS_IDLE_MS = 300_000;
const MAX_CHECK_MS = 10_000;
const FLUSH_MS = 1000;

/** The daemon's end of a connection. */
export type ClientChannel = Channel<ClientApi, DaemonApi>;

/** The command line's part of the daemon. It is loaded on first use, while Chrome starts. */
export interface CommandServer {
  /** Reads the plugins again if the installed set has changed, and says whether it had. */
  refreshHost(pool: BrowserPool): Promise<boolean>;
  runCommand(call: CommandCall, channel: ClientChannel, signal: AbortSignal): Promise<number | 'declined'>;
}

/** The warm process: it holds the browsers of one state folder, and runs page commands. */
export class Daemon {
  private readonly build = address.readBuildInfo().build;
  private readonly pool: BrowserPool;
  private readonly clients = new Set<Socket>();
  private commands?: Promise<CommandServer>;
  private lastUsed = Date.now();
  private exiting?: Promise<void>;

  constructor(
    private readonly home: string,
    private readonly server: Server,
    private readonly loadCommands: () => Promise<CommandServer>,
  ) {
    this.pool = new BrowserPool(home);
    server.on('connection', (socket) => this.serve(socket));
    const { idleMs = IDLE_MS } = readSettings(process.env, home);
    setInterval(() => this.exitIfIdle(idleMs), Math.min(idleMs / 4, MAX_CHECK_MS));
  }

  /** Closes every browser, gracefully, and ends the process once the answers under way are written. */
  exit(reason = 'The daemon was told to stop'): Promise<void> {
    this.exiting ??= (async () => {
      // From here on a new client starts another daemon, whose Chrome waits for ours to leave the profile.
      this.server.close();
      await this.pool.closeForExit(reason);
      setImmediate(async () => {
        const ends = [...this.clients].map((socket) => new Promise<void>((resolve) => socket.end(resolve)));
        await settlesWithin(Promise.all(ends), FLUSH_MS);
        process.exit(0);
      });
    })();
    return this.exiting;
  }

  private exitIfIdle(idleMs: number): void {
    // If the socket was deleted, no client can reach this daemon again.
    if (!address.findSocketPath(this.home)) void this.exit();
    const limit = this.pool.holdsState ? idleMs : Math.min(idleMs, STATELESS_IDLE_MS);
    if (this.clients.size > 0 || this.pool.isUsedFromOutside || Date.now() - this.lastUsed < limit) return;
    void this.exit('The browser was closed for being idle');
  }

  private serve(socket: Socket): void {
    const channel: ClientChannel = new Channel(socket, () => new BrowserError('CANCELLED', 'The caller left.'));
    this.clients.add(socket);
    void channel.closed.then(() => {
      this.clients.delete(socket);
      this.lastUsed = Date.now();
    });
    channel.handlers = {
      ...serveBrowser(channel, socket, ({ request, build, keep }, context) =>
        this.admit(socket, build, request, () => this.pool.open(request, context, keep)),
      ),
      command: (call, signal) =>
        this.admit(socket, call.build, call, ({ runCommand }) => runCommand(call, channel, signal)),
      listBrowsers: () => ({ pid: process.pid, browsers: this.pool.list() }),
      closeBrowsers: async ({ filter, exit }) => {
        const closed = await this.pool.close(filter);
        if (exit) await this.exit();
        return closed;
      },
    };
  }

  /** Runs `work`. If the caller has another build or other plugins, the daemon exits instead, unless that loses state. */
  private async admit<Result>(
    socket: Socket,
    build: string,
    purpose: CommandCall | BrowserRequest,
    work: (commands: CommandServer) => Promise<Result>,
  ): Promise<Result> {
    const canRestart = (): boolean => !this.pool.holdsState && this.clients.size === 1;
    const exitForRestart = (): never => {
      void this.exit();
      socket.destroy();
      throw new BrowserError('CANCELLED', 'The daemon is exiting.');
    };
    if (this.exiting || (build !== this.build && canRestart())) exitForRestart();
    if (build !== this.build) {
      throw new BrowserError(
        'ENVIRONMENT',
        'The running browser belongs to another version of praisonai-browser. Run "praisonai browser close --all", then try again. Logins are kept; open tabs are not.',
      );
    }
    const early = this.commands ? undefined : startChromeEarly(this.home, purpose);
    try {
      this.commands ??= Promise.resolve(early).then(this.loadCommands);
      const commands = await this.commands;
      if ((await commands.refreshHost(this.pool)) && canRestart()) exitForRestart();
      return await work(commands);
    } finally {
      await (await early)?.stopIfUnclaimed();
    }
  }
}
