import { type BridgeRecord, findBridge, type PairingScope } from './address.js';
import { BridgeClient } from './client.js';
import { DEFAULT_BRIDGE_PORT } from './handshake.js';
import { BridgeDown } from './health.js';
import { readToken } from './pairing.js';

export function requireBridge(scope: PairingScope, port?: number): BridgeRecord {
  const address = findBridge(scope, port);
  if (!address) throw new BridgeDown(DEFAULT_BRIDGE_PORT);
  return address;
}

/** Connects to a state folder's bridge, or says how to start it. */
export async function connectBridge(scope: PairingScope, port?: number): Promise<BridgeClient> {
  return BridgeClient.connect(requireBridge(scope, port), readToken(scope));
}
