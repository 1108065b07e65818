import { setTimeout as sleep } from 'node:timers/promises';
import type { RunSubscriber } from '../agent/loop/events.js';
import type { TabRequest } from '../browser/engine.js';
import type { StartedRun } from '../host/hooks.js';
import type { Env } from '../options.js';
import { type BridgeAddress, healthUrl, reconnectMs, socketUrl } from './address.js';
import { BridgeClient, extensionBusy } from './client.js';
import { ClientSession } from './client-session.js';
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
import { BUILT_EXTENSION, PairingFiles } from './pairing.js';
import type { Health } from './protocol.js';
import type { RemoteTab } from './remote-tab.js';
import { type GoalSettings, Goals } from './server/goals.js';
import { Hub } from './server/hub.js';

const POLL_MS = 50;

/** Each variable that switches a safeguard off, and the values with which it does. Any other leaves it on. */
const SWITCHES = {
  PRAISONAI_BROWSER_ALLOW_REMOTE: /^true$/i,
  PRAISONAI_BROWSER_SKIP_EXTENSION_WAIT: /^(1|true|yes|on)$/i,
};

type Switch = keyof typeof SWITCHES;

/** The bridge of one state folder: finding it, connecting to it, pairing the extension with it, or serving as it. */
export class Bridge extends PairingFiles {
  static readonly defaultPort = DEFAULT_BRIDGE_PORT;
  static readonly limits = { handshakeMs: HANDSHAKE_MS, heartbeatMs: HEARTBEAT_MS, messageBytes: MAX_MESSAGE_BYTES };
  static readonly extension = {
    id: EXTENSION_ID,
    origin: EXTENSION_ORIGIN,
    built: BUILT_EXTENSION,
    pairingFile: PAIRING_FILE,
  };

  /** With no `port`, it is wherever it last listened. */
  constructor(
    scope: { home?: string; env: Env },
    private readonly port?: number,
  ) {
    super(scope);
  }

  static urlsOf(address: BridgeAddress): { socket: string; health: string } {
    return { socket: socketUrl(address), health: healthUrl(address) };
  }

  /** Where to look for it. Throws if there is nowhere to look. */
  get address(): BridgeAddress {
    const address = this.findAddress(this.port);
    if (!address) throw new BridgeDown(DEFAULT_BRIDGE_PORT);
    return address;
  }

  /** The environment variables that switch a safeguard off, and are set. */
  get safeguardsOff(): Switch[] {
    return (Object.keys(SWITCHES) as Switch[]).filter((name) => SWITCHES[name].test(this.env[name]?.trim() ?? ''));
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
    return ClientSession.underWay.get(started.run.id)?.follow(started);
  }

  /** For a server: the protocol's other end, to which it passes its connections and their messages. */
  createHub(settings: GoalSettings): Hub {
    return new Hub(this.readToken(), new Goals(this, settings));
  }
}
