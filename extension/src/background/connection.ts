import type { FromBridge } from '../../../src/bridge/protocol.js';
import { messageOf } from '../../../src/errors.js';
import { BridgeLink, type LinkListener } from '../link.js';
import {
  type FromRelay,
  type LinkConfig,
  type LinkStatus,
  log,
  readSettings,
  type ToRelay,
  WAKE_RELAY,
} from '../shared.js';

const RELAY_START_MS = 3000;
const RELAY_PAGE = 'offscreen.html';

/** The service worker's global, which the DOM's types lack. */
declare const clients: {
  matchAll(options: { includeUncontrolled: true }): Promise<(Pick<MessagePort, 'postMessage'> & { url: string })[]>;
};

export interface ConnectionListener {
  onStatus(status: LinkStatus): void;
  onMessage(message: FromBridge): void;
}

async function readConfig(): Promise<LinkConfig> {
  return { url: (await readSettings()).bridgeServerUrl, version: chrome.runtime.getManifest().version };
}

/** A channel to the offscreen document that does not pass through Chrome's main process. It can be used at once. */
function openChannel(): MessagePort {
  const { port1, port2 } = new MessageChannel();
  void clients.matchAll({ includeUncontrolled: true }).then((pages) => {
    pages.find(({ url }) => url === chrome.runtime.getURL(RELAY_PAGE))?.postMessage(null, [port2]);
  });
  return port1;
}

/** It fails only if there is none. */
async function closeRelay(): Promise<void> {
  await chrome.offscreen?.closeDocument().catch(() => {});
}

/** The service worker's way to the bridge: through the offscreen document or, failing that, a socket of its own. */
export class Connection {
  status: LinkStatus = { state: 'disconnected' };
  #relay?: MessagePort;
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
      void closeRelay();
      return;
    }
    const receive = (message: FromRelay): void => {
      if ('text' in message) this.#fromLink.onMessage(message.text);
      else this.#fromLink.onStatus(message.status);
      this.#onRelayReady?.();
    };
    const channel = openChannel();
    this.#relay = channel;
    channel.onmessage = ({ data }): void => receive(data);
    port.onMessage.addListener(receive);
    port.onDisconnect.addListener(() => {
      channel.close();
      if (this.#relay !== channel) return;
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

  /** In a session the offscreen document uses the channel, and cancels the session if this worker is stopped. */
  setInSession(inSession: boolean): void {
    this.#post({ inSession });
  }

  #post(message: ToRelay): void {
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
      await closeRelay();
      await this.reconfigure();
    }
  }

  async #startRelay(): Promise<void> {
    if (await chrome.runtime.sendMessage(WAKE_RELAY).catch(() => false)) return;
    // One that is there but silent has crashed.
    await closeRelay();
    await chrome.offscreen.createDocument({
      url: RELAY_PAGE,
      reasons: ['BLOBS'],
      justification: 'Keeps the connection to the local bridge open while the service worker sleeps.',
    });
  }
}
