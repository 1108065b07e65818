export * from './address.js';
export * from './client.js';
export {
  DEFAULT_BRIDGE_PORT,
  EXTENSION_ID,
  EXTENSION_ORIGIN,
  HANDSHAKE_MS,
  HEARTBEAT_MS,
  isProof,
  MAX_MESSAGE_BYTES,
  PAIRING_FILE,
  prove,
  randomHex,
} from './handshake.js';
export * from './health.js';
export * from './pairing.js';
export * from './protocol.js';
export * from './reach.js';
export * from './remote-tab.js';
export * from './watching.js';
