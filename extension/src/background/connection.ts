import type { FromBridge } from '../../../src/bridge/protocol.js';
import { messageOf } from '../../../src/errors.js';
import { BridgeLink, type LinkListener } from '../link.js';
import { type LinkConfig, type LinkStatus, log, type RelayMessage, readSettings, WAKE_RELAY } from '../shared.js';

const RELAY_START_MS = 3000;

export interface ConnectionListener {
  onStatus(status: LinkStatus): void;
  onMessage(message: FromBridge): void;
}

async function readConfig(): Promise<LinkConfig> {
  return { url: (await readSettings()).bridgeServerUrl, version: chrome.runtime.getManifest().version };
}

/** The service worker's way to the bridge: through the offscreen document or, failing that, a socket of its own. */
export class Connection {
  status: LinkStatus = { state: 'disconnected' };
  #relay?: chrome.runtime.Port;
  #ownLink?: BridgeLink;
  #opening?: Promise<void>;
  #onRelayReady?: () => void;
  readonly #fromLink: LinkListener = {
    onStatus: (status) => {
      this.status = status;
      this.listener.onStatus(status);
    },
    onMessage: (text) => this.listener.onMessage(JSON.parse(text)),
  };

  constructor(private readonly listener: ConnectionListener) {}

  /** Resolves once one of the two layers is up, whether or not a bridge is there. */
  ensure(): Promise<void> {
    if (this.#relay || this.#ownLink) return Promise.resolve();
    this.#opening ??= this.#open().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  adoptRelay(port: chrome.runtime.Port): void {
    if (this.#ownLink) {
      // It came too late. Two sockets would count as two browsers.
      void chrome.offscreen.closeDocument();
      return;
    }
    this.#relay = port;
    port.onMessage.addListener((message: RelayMessage) => {
      if ('text' in message) this.#fromLink.onMessage(message.text);
      else if ('status' in message) this.#fromLink.onStatus(message.status);
      this.#onRelayReady?.();
    });
    port.onDisconnect.addListener(() => {
      if (this.#relay !== port) return;
      this.#relay = undefined;
      this.#fromLink.onStatus({ state: 'disconnected', url: this.status.url });
      void this.ensure();
    });
    void this.reconfigure();
  }

  async reconfigure(): Promise<void> {
    const config = await readConfig();
    this.#ownLink?.configure(config);
    this.#post({ config });
  }

  send(text: string): void {
    this.#ownLink?.send(text);
    this.#post({ text });
  }

  /** Lets the offscreen document cancel the session if this worker is stopped. */
  setInSession(inSession: boolean): void {
    this.#post({ inSession });
  }

  #post(message: RelayMessage): void {
    this.#relay?.postMessage(message);
  }

  async #open(): Promise<void> {
    const ready = new Promise<void>((resolve, reject) => {
      this.#onRelayReady = resolve;
      setTimeout(() => reject(new Error('it did not answer')), RELAY_START_MS);
    });
    try {
      await Promise.all([this.#startRelay(), ready]);
    } catch (error) {
      if (this.#relay) return;
      log('Bridge', `No offscreen document (${messageOf(error)}), so the service worker connects by itself.`);
      this.#ownLink = new BridgeLink(this.#fromLink);
      await chrome.offscreen?.closeDocument().catch(() => {});
      await this.reconfigure();
    }
  }

  async #startRelay(): Promise<void> {
    if (await chrome.runtime.sendMessage(WAKE_RELAY).catch(() => false)) return;
    // One that is there but silent has crashed.
    if (await chrome.offscreen.hasDocument()) await chrome.offscreen.closeDocument();
    await chrome.offscreen.createDocument({
      url: 'offscreen.html',
      reasons: ['BLOBS'],
      justification: 'Keeps the connection to the local bridge open while the service worker sleeps.',
    });
  }
}
