import { rmSync } from 'node:fs';
import { Bridge, type BrowserRequest, type PluginContext } from 'praisonai-browser/plugin';
import { type BridgeOptions, type ReachedBridge, startBridge } from './background-bridge.js';

export type BrowserHandle = Awaited<ReturnType<PluginContext['openBrowser']>>;

/** From Chrome's start. A slow disk needs a few seconds. */
const CONNECT_MS = 10_000;
/** How the cdp engine's notice begins when Chrome refuses. */
const EXTENSION_NOT_LOADED = 'Chrome did not load the extension';

export interface LaunchOptions extends BridgeOptions {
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
  return profile ?? 'default';
}

/** A browser, and for the extension engine a bridge, each started unless it was running. */
export class Launch {
  readonly name: string;
  readonly pairing: Bridge;
  /** Whether this browser's extension is connected to the bridge. */
  connected = false;
  /** Why the extension is of no use, if that is known. */
  refusal?: string;
  #browser?: BrowserHandle;
  #bridge?: ReachedBridge;
  #closing?: Promise<void>;

  constructor(
    readonly request: BrowserRequest,
    readonly options: LaunchOptions,
  ) {
    this.name = nameFor(request, options.stays);
    this.pairing = new Bridge(request, options.port);
  }

  get bridgeAddress(): Bridge['address'] | undefined {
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

  async start(host: PluginContext): Promise<BrowserHandle> {
    const { request, options } = this;
    const extensions = options.withExtension
      ? [this.pairing.placeExtension(this.name, options.source)]
      : request.extensions;
    const notify = (text: string): void => {
      if (text.startsWith(EXTENSION_NOT_LOADED)) this.refusal = text.replace(/\.?$/, '.');
      else host.notify(text);
    };
    const opening = host.openBrowser({ ...request, extensions }, { notify, keep: options.stays }).then((browser) => {
      this.#browser = browser;
      return browser;
    });
    const reaching = options.withExtension ? this.#reachBridge(host.caller.signal) : undefined;
    // Wait for both: if one fails, the other has to be closed.
    const settled = await Promise.allSettled([opening, reaching]);
    if (settled.some(({ status }) => status === 'rejected')) await this.close();
    const [browser] = await Promise.all([opening, reaching]);
    if (this.#bridge && !this.refusal) {
      this.connected = await this.#bridge.client.hasExtension(this.name, CONNECT_MS, host.caller.signal);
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
    if (this.name.startsWith('@')) rmSync(this.pairing.extensionFolder(this.name), { recursive: true, force: true });
  }

  async #reachBridge(signal: AbortSignal): Promise<void> {
    const client = await this.pairing.connect().catch(() => undefined);
    if (client) this.#bridge = { client, started: false };
    else if (this.options.startsBridge) this.#bridge = await startBridge(this.pairing, this.options, signal);
  }

  async #stopBridge(): Promise<void> {
    const { client, started } = this.#bridge ?? {};
    // Leave the bridge running if another launch's extension has connected to it meanwhile.
    if (!started || client?.extensions.some(({ browser }) => browser && browser !== this.name)) return;
    await client?.request({ type: 'shutdown' }, 'shutting_down').catch(() => {});
  }
}
