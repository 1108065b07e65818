import type { ToBridge } from '../../../src/bridge/protocol.js';
import { BridgeLink } from '../link.js';
import { RELAY_PORT, type RelayMessage, WAKE_RELAY, WORKER_STOPPED } from '../shared.js';

// The first connection layer. This document outlives the service worker, and wakes it when there is work.

let port: chrome.runtime.Port | undefined;
let inSession = false;

const link = new BridgeLink({
  onStatus: (status) => post({ status }),
  onMessage: (text) => post({ text }),
});

const WORKER_LOST: ToBridge = {
  type: 'cancel_session',
  code: 'BROWSER_LOST',
  reason: WORKER_STOPPED,
};

function connect(): chrome.runtime.Port {
  const opened = chrome.runtime.connect({ name: RELAY_PORT });
  opened.onMessage.addListener((message: RelayMessage) => {
    if ('text' in message) link.send(message.text);
    else if ('config' in message) link.configure(message.config);
    else if ('inSession' in message) inSession = message.inSession;
  });
  opened.onDisconnect.addListener(() => {
    port = undefined;
    if (!inSession) return;
    // The session's tab went with the worker. The bridge's reply wakes the next one, which lets go of it.
    inSession = false;
    link.send(JSON.stringify(WORKER_LOST));
  });
  opened.postMessage({ status: link.status });
  return opened;
}

function post(message: RelayMessage): void {
  port ??= connect();
  port.postMessage(message);
}

chrome.runtime.onMessage.addListener((message, _sender, reply) => {
  if (message !== WAKE_RELAY) return;
  port ??= connect();
  reply(true);
});

port = connect();
