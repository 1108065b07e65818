import type { ToBridge } from '../../../src/bridge/protocol.js';
import { BridgeLink } from '../link.js';
import { type FromRelay, RELAY_PORT, type ToRelay, WAKE_RELAY, WORKER_STOPPED } from '../shared.js';

// The first connection layer. This document outlives the service worker, and wakes it when there is work.

const WORKER_LOST: ToBridge = { type: 'cancel_session', code: 'BROWSER_LOST', reason: WORKER_STOPPED };

/** Goes by way of Chrome's main process. It alone wakes the worker, and tells when that is stopped. */
let port: chrome.runtime.Port | undefined;
/** The worker's own channel is quicker. It is used while a session lasts, since the debugger keeps the worker awake. */
let sessionChannel: MessagePort | undefined;

const link = new BridgeLink({
  onStatus: (status) => post({ status }),
  onMessage: (text) => post({ text }),
});

function connect(): chrome.runtime.Port {
  const opened = chrome.runtime.connect({ name: RELAY_PORT });
  opened.onDisconnect.addListener(() => {
    // The session's tab went with the worker. The bridge's reply wakes the next one, which lets go of it.
    if (sessionChannel) link.send(JSON.stringify(WORKER_LOST));
    port = undefined;
    sessionChannel = undefined;
  });
  opened.postMessage({ status: link.status });
  return opened;
}

function post(message: FromRelay): void {
  port ??= connect();
  (sessionChannel ?? port).postMessage(message);
}

navigator.serviceWorker.onmessage = ({ ports: [channel] }): void => {
  if (!channel) return;
  channel.onmessage = ({ data: message }: MessageEvent<ToRelay>): void => {
    if ('text' in message) link.send(message.text);
    else if ('config' in message) link.configure(message.config);
    else sessionChannel = message.inSession ? channel : undefined;
  };
};

chrome.runtime.onMessage.addListener((message, _sender, reply) => {
  if (message !== WAKE_RELAY) return;
  port ??= connect();
  reply(true);
});

port = connect();
