import { rmSync } from 'node:fs';
import {
  type BridgeAddress,
  type BrowserHandle,
  type BrowserRequest,
  type ConnectContext,
  DEFAULT_PROFILE,
  extensionFolder,
  openBrowser,
  placeExtension,
} from 'praisonai-browser/plugin';
import { type BridgeWish, findRunningBridge, type ReachedBridge, startBridge } from './background-bridge.js';

/** From Chrome's start. A slow disk needs a few seconds. */
const CONNECT_MS = 10_000;
/** How the cdp engine's notice begins when Chrome refuses. */
const EXTENSION_NOT_LOADED = 'Chrome did not load the extension';

export interface LaunchWish extends BridgeWish {
  withExtension: boolean;
  startsBridge: boolean;
  /** Whether the browser is to outlive this process. */
  stays: boolean;
  /** A build of the extension to load in place of the installed one. */
  source?: string;
}

/** Tells this browser's extension from any other that is connected, so that a goal never runs with other logins. */
function nameFor({ profile, temporary }: BrowserRequest, stays: boolean): string {
  // A profile's name cannot begin with @.
  if (temporary && !stays) return `@temporary-${process.pid}`;
  return profile ?? DEFAULT_PROFILE;
}

/** A browser, and for the extension engine a bridge, each started unless it was running. */
export class Launch {
  readonly name: string;
  /** Whether this browser's extension is connected to the bridge. */
  connected = false;
  /** Why the extension is of no use, if that is known. */
  refusal?: string;
  #browser?: BrowserHandle;
  #bridge?: ReachedBridge;
  #closing?: Promise<void>;

  constructor(
    readonly request: BrowserRequest,
    readonly wish: LaunchWish,
  ) {
    this.name = nameFor(request, wish.stays);
  }

  get bridgeAddress(): BridgeAddress | undefined {
    return this.#bridge?.client.address;
  }

  /** The request that reaches this browser through its extension. */
  get extensionRequest(): BrowserRequest {
    const { home, env } = this.request;
    return {
      engine: 'extension',
      home,
      env,
      options: { launched: this.name, 'server-port': this.bridgeAddress?.port },
    };
  }

  async start(context: ConnectContext): Promise<BrowserHandle> {
    const { request, wish } = this;
    const extensions = wish.withExtension ? [placeExtension(request, this.name, wish.source)] : request.extensions;
    const notify = (text: string): void => {
      if (text.startsWith(EXTENSION_NOT_LOADED)) this.refusal = text.replace(/\.?$/, '.');
      else context.notify(text);
    };
    const opening = openBrowser({ ...request, extensions }, { ...context, notify, keep: wish.stays }).then(
      (browser) => {
        this.#browser = browser;
        return browser;
      },
    );
    const reaching = wish.withExtension ? this.#reachBridge(context.signal) : undefined;
    // Both are seen through, so that a failure of one does not leave the other behind.
    const settled = await Promise.allSettled([opening, reaching]);
    if (settled.some(({ status }) => status === 'rejected')) await this.close();
    const [browser] = await Promise.all([opening, reaching]);
    if (this.#bridge && !this.refusal) {
      this.connected = await this.#bridge.client.hasExtension(this.name, CONNECT_MS, context.signal);
      if (!this.connected) this.refusal = 'The extension did not connect to the bridge.';
    }
    return browser;
  }

  /** Leaves everything running. */
  async release(): Promise<void> {
    await Promise.all([this.#browser?.release(), this.#bridge?.client.close()]);
  }

  /** Closes what this launch started, and nothing else. */
  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    await Promise.all([this.#browser?.started && this.#browser.close(), this.#stopBridge()]);
    await this.release();
    if (this.name.startsWith('@'))
      rmSync(extensionFolder(this.request.home, this.name), { recursive: true, force: true });
  }

  async #reachBridge(signal: AbortSignal): Promise<void> {
    const { request, wish } = this;
    this.#bridge = await findRunningBridge(request, wish.port);
    if (wish.startsBridge) this.#bridge ??= await startBridge(request, wish, signal);
  }

  async #stopBridge(): Promise<void> {
    const { client, started } = this.#bridge ?? {};
    // Another launch may have come to rely on it meanwhile.
    if (!started || client?.extensions.some(({ browser }) => browser && browser !== this.name)) return;
    await client?.request({ type: 'shutdown' }, 'shutting_down').catch(() => {});
  }
}
