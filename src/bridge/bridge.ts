import { setTimeout as sleep } from 'node:timers/promises';
import type { RunSubscriber } from '../agent/loop/events.js';
import type { TabRequest } from '../browser/engine.js';
import type { StartedRun } from '../host/hooks.js';
import type { Env } from '../options.js';
import { defaultHome, downloadsFolder, readSettings } from '../system/settings.js';
import type { BridgeAddress, BridgeRecord } from './address.js';
import { findBridge, healthUrl, readBridgeRecord, reconnectMs, socketUrl } from './address.js';
import { BridgeClient, extensionBusy } from './client.js';
import { ClientSession, sessionOfRun } from './client-session.js';
import {
  DEFAULT_BRIDGE_PORT,
  EXTENSION_ID,
  EXTENSION_ORIGIN,
  HANDSHAKE_MS,
  HEARTBEAT_MS,
  MAX_MESSAGE_BYTES,
  PAIRING_FILE,
} from './handshake.js';
import { BridgeDown, noExtension, readHealth } from './health.js';
import { BUILT_EXTENSION, extensionFolder, placeExtension, readToken, recordBridge, tokenFile } from './pairing.js';
import type { Health } from './protocol.js';
import type { RemoteTab } from './remote-tab.js';
import type { Switch } from './safeguards.js';
import { switchesSet } from './safeguards.js';
import type { GoalSettings } from './server/goals.js';
import { Goals } from './server/goals.js';
import type { HubHost } from './server/hub.js';
import { Hub } from './server/hub.js';

const POLL_MS = 50;

/** The bridge of one state folder: finding it, connecting to it, pairing the extension with it, or serving as it. */
export class Bridge {
  static readonly defaultPort = DEFAULT_BRIDGE_PORT;
  static readonly limits = { handshakeMs: HANDSHAKE_MS, heartbeatMs: HEARTBEAT_MS, messageBytes: MAX_MESSAGE_BYTES };
  static readonly extension = {
    id: EXTENSION_ID,
    origin: EXTENSION_ORIGIN,
    built: BUILT_EXTENSION,
    pairingFile: PAIRING_FILE,
  };

  readonly home: string;
  readonly env: Env;

  /** With no `port`, it is wherever it last listened. */
  constructor(
    { home, env }: { home?: string; env: Env },
    private readonly port?: number,
  ) {
    this.home = home ?? readSettings(env, process.cwd()).home;
    this.env = env;
  }

  static urlsOf(address: BridgeAddress): { socket: string; health: string } {
    return { socket: socketUrl(address), health: healthUrl(address) };
  }

  /** Where to look for it. Throws if there is nowhere to look. */
  get address(): BridgeRecord {
    const address = findBridge(this, this.port);
    if (!address) throw new BridgeDown(DEFAULT_BRIDGE_PORT);
    return address;
  }

  get lastAddress(): BridgeRecord | undefined {
    return readBridgeRecord(this.home);
  }

  /** Only the default state folder's bridge takes the default port unasked, so that two never compete for it. */
  get ownsDefaultPort(): boolean {
    return this.home === defaultHome();
  }

  get tokenFile(): string {
    return tokenFile(this.home);
  }

  /** The environment variables that switch a safeguard off, and are set. */
  get safeguardsOff(): Switch[] {
    return switchesSet(this.env);
  }

  readToken(): string {
    return readToken(this);
  }

  async health(): Promise<Health> {
    return readHealth(this.address);
  }

  /** Polls its health until that counts an extension, for at most `patienceMs`. */
  async awaitExtension(patienceMs: number, signal?: AbortSignal): Promise<Health> {
    const deadline = Date.now() + patienceMs;
    for (;;) {
      const health = await this.health();
      if (health.extension_connections > 0) return health;
      if (Date.now() >= deadline) throw noExtension(this.address);
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  /** Throws unless an extension is connected and free for a goal. */
  async requireIdleExtension(signal: AbortSignal): Promise<void> {
    if ((await this.awaitExtension(reconnectMs(this.address), signal)).extension_busy) throw extensionBusy();
  }

  async connect(): Promise<BridgeClient> {
    return BridgeClient.connect(this.address, this.readToken());
  }

  /** Starts a session on a connection, and gives the extension's tab. */
  static async openTab(client: BridgeClient, request: TabRequest, browser?: string): Promise<RemoteTab> {
    return (await ClientSession.start(client, request, browser)).tab;
  }

  /** Shows a run's steps in the side panel, if its tab came from `openTab`. */
  static follow(started: StartedRun): RunSubscriber | undefined {
    return sessionOfRun(started.run.id)?.follow(started);
  }

  /** The extension's folder for the user's own Chrome or, given a name, for a browser that we launch. */
  extensionFolder(browser?: string): string {
    return extensionFolder(this.home, browser);
  }

  /** Copies a build of the extension to `extensionFolder`, pairs it, and gives that folder. */
  placeExtension(browser?: string, source?: string): string {
    return placeExtension(this, browser, source);
  }

  /** For a server: the protocol's other end, to which it passes its connections and their messages. */
  createHub({ shutDown, ...settings }: Omit<GoalSettings, 'home' | 'env'> & Pick<HubHost, 'shutDown'>): Hub {
    const goals = new Goals({ ...settings, home: this.home, env: this.env });
    return new Hub(this.readToken(), {
      downloadDir: downloadsFolder(this.home),
      runGoal: (run) => goals.run(run),
      abandoned: (sessionId) => goals.markCancelled(sessionId),
      finish: () => goals.finish(),
      log: settings.log,
      shutDown,
    });
  }

  /** For a server: tells later commands, and the extension, where it listens. */
  announce(address: BridgeAddress): void {
    recordBridge(this, { ...address, startedAt: Date.now() });
  }
}
