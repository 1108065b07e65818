import { existsSync, linkSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunSubscriber } from '../agent/loop/events.js';
import { homeForChrome } from '../browser/chrome/folders.js';
import type { TabRequest } from '../browser/engine.js';
import { BrowserError } from '../errors.js';
import type { StartedRun } from '../host/hooks.js';
import { PACKAGE_ROOT } from '../host/host.js';
import type { Env } from '../options.js';
import { replaceFile } from '../system/replace-file.js';
import { defaultHome, makePrivateFolder, readSettings } from '../system/settings.js';
import { isRecord, parseJson } from '../text.js';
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
  type Pairing,
  randomHex,
} from './handshake.js';
import { BridgeDown, noExtension, readHealth } from './health.js';
import type { Health } from './protocol.js';
import type { RemoteTab } from './remote-tab.js';
import { type GoalSettings, hostGoals } from './server/goals.js';
import { Hub } from './server/hub.js';

const POLL_MS = 50;
const MIN_TOKEN_LENGTH = 16;
const BUILT_EXTENSION = join(PACKAGE_ROOT, 'extension', 'dist');

/** Windows refuses to replace a file that Chrome is reading, so one that is right already is left alone. */
function updateFile(path: string, content: Buffer): void {
  if (!existsSync(path) || !content.equals(readFileSync(path))) replaceFile(path, content, 0o600);
}

function copyChangedFiles(source: string, folder: string): void {
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(folder, entry.name)];
    if (entry.isDirectory()) copyChangedFiles(from, makePrivateFolder(to));
    else updateFile(to, readFileSync(from));
  }
}

/** Each variable that switches a safeguard off, and the values with which it does. Any other leaves it on. */
const SWITCHES = {
  PRAISONAI_BROWSER_ALLOW_REMOTE: /^true$/i,
  PRAISONAI_BROWSER_SKIP_EXTENSION_WAIT: /^(1|true|yes|on)$/i,
};

type Switch = keyof typeof SWITCHES;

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
  readonly tokenFile: string;
  /** Only the default state folder's bridge takes the default port unasked, so that two never compete for it. */
  readonly ownsDefaultPort: boolean;
  readonly #addressFile: string;
  readonly #launchedFolder: string;

  /** With no `port`, it is wherever it last listened. */
  constructor(
    { env, home = readSettings(env, process.cwd()).home }: { home?: string; env: Env },
    private readonly port?: number,
  ) {
    this.home = home;
    this.env = env;
    this.tokenFile = join(home, 'browser', 'bridge-token');
    this.ownsDefaultPort = home === defaultHome();
    this.#addressFile = join(home, 'browser', 'bridge.json');
    this.#launchedFolder = join(homeForChrome({ home, env }), 'browser', 'extension', 'launched');
  }

  static urlsOf(address: BridgeAddress): { socket: string; health: string } {
    return { socket: socketUrl(address), health: healthUrl(address) };
  }

  /** Where to look for it. Throws if there is nowhere to look. */
  get address(): BridgeAddress {
    const address = this.#findAddress(this.port);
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
    return new Hub(this.readToken(), hostGoals(this, settings));
  }

  /** Where the bridge last listened. A damaged record counts as none, since the next bridge writes a new one. */
  get lastAddress(): BridgeAddress | undefined {
    const record = existsSync(this.#addressFile) && parseJson(readFileSync(this.#addressFile, 'utf8'));
    const isAddress = isRecord(record) && typeof record.host === 'string' && Number.isInteger(record.port);
    return isAddress ? (record as unknown as BridgeAddress) : undefined;
  }

  /**
   * Where to look for the bridge. Nowhere, for a folder other than the default that never had one: whatever is on the
   * default port then belongs to another folder.
   */
  #findAddress(port?: number): BridgeAddress | undefined {
    const last = this.lastAddress;
    if (last && (port === undefined || port === last.port)) return last;
    const mayLook = port !== undefined || this.ownsDefaultPort || this.env.PRAISONAI_BROWSER_TOKEN;
    return mayLook ? { host: '127.0.0.1', port: port ?? DEFAULT_BRIDGE_PORT } : undefined;
  }

  /** `PRAISONAI_BROWSER_TOKEN`, else the state folder's token, which is made at first use. */
  readToken(): string {
    const { home, env, tokenFile: file } = this;
    if (!env.PRAISONAI_BROWSER_TOKEN && !existsSync(file)) {
      makePrivateFolder(home, 'browser');
      const draft = `${file}.${process.pid}`;
      writeFileSync(draft, `${randomHex()}\n`, { mode: 0o600 });
      try {
        // A link fails if the file is there, so of two first users only one sets the token.
        linkSync(draft, file);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      } finally {
        rmSync(draft);
      }
    }
    const token = (env.PRAISONAI_BROWSER_TOKEN || readFileSync(file, 'utf8')).trim();
    if (token.length >= MIN_TOKEN_LENGTH) return token;
    const wayOut = env.PRAISONAI_BROWSER_TOKEN
      ? 'Set PRAISONAI_BROWSER_TOKEN to a long random value, or unset it.'
      : `Delete ${file} to have a new one made.`;
    throw new BrowserError(
      'ENVIRONMENT',
      `The bridge's token is shorter than ${MIN_TOKEN_LENGTH} characters. ${wayOut}`,
    );
  }

  /** The extension's folder for the user's own Chrome or, given a name, for a browser that `launch` starts. */
  extensionFolder(browser?: string): string {
    return browser ? join(this.#launchedFolder, browser) : join(this.#launchedFolder, '..', 'dist');
  }

  /** Copies a build of the extension to `extensionFolder`, pairs it, and gives that folder. */
  placeExtension(browser?: string, source = BUILT_EXTENSION): string {
    if (!existsSync(join(source, 'manifest.json'))) {
      throw new BrowserError('ENVIRONMENT', `There is no built extension in ${source}. Build it with: npm run build`);
    }
    const folder = makePrivateFolder(this.extensionFolder(browser));
    copyChangedFiles(source, folder);
    this.#pair(this.#findAddress(), browser);
    return folder;
  }

  /** For a server: points later commands, and every copy of the extension, at this address. */
  announce(address: BridgeAddress): void {
    makePrivateFolder(this.home, 'browser');
    replaceFile(this.#addressFile, JSON.stringify({ ...address, startedAt: Date.now() }), 0o600);
    const launched = existsSync(this.#launchedFolder) ? readdirSync(this.#launchedFolder) : [];
    for (const browser of [undefined, ...launched]) {
      if (existsSync(join(this.extensionFolder(browser), PAIRING_FILE))) this.#pair(address, browser);
    }
  }

  /** The extension reads this file again each time it reconnects. */
  #pair(address: BridgeAddress | undefined, browser?: string): void {
    const pairing: Pairing = { url: address && socketUrl(address), token: this.readToken(), browser };
    updateFile(join(this.extensionFolder(browser), PAIRING_FILE), Buffer.from(JSON.stringify(pairing)));
  }
}
