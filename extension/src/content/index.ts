import { HEARTBEAT_MS } from '../../../src/bridge/handshake.js';
import { KEEP_ALIVE_PORT } from '../shared.js';

// The third connection layer. It runs only in a tab under control, until the service worker closes its port.

const port = chrome.runtime.connect({ name: KEEP_ALIVE_PORT });
const timer = setInterval(() => port.postMessage({ type: 'ping' }), HEARTBEAT_MS);
port.onDisconnect.addListener(() => clearInterval(timer));
