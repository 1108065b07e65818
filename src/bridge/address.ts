import { readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import type { Env } from '../options.js';
import { defaultHome } from '../system/settings.js';
import { DEFAULT_BRIDGE_PORT } from './handshake.js';

export interface BridgeAddress {
  host: string;
  port: number;
}

/** Where a state folder's bridge last listened. */
export interface BridgeRecord extends BridgeAddress {
  /** Unix milliseconds. */
  startedAt?: number;
}

/** A state folder, and the environment that may set its token. */
export interface PairingScope {
  home: string;
  env: Env;
}

const hostAndPort = ({ host, port }: BridgeAddress): string => `${isIPv6(host) ? `[${host}]` : host}:${port}`;
export const socketUrl = (address: BridgeAddress): string => `ws://${hostAndPort(address)}/ws`;
export const healthUrl = (address: BridgeAddress): string => `http://${hostAndPort(address)}/health`;

export const recordFile = (home: string): string => join(home, 'browser', 'bridge.json');

export function readBridgeRecord(home: string): BridgeRecord | undefined {
  try {
    const record: BridgeRecord = JSON.parse(readFileSync(recordFile(home), 'utf8'));
    return typeof record.host === 'string' && Number.isInteger(record.port) ? record : undefined;
  } catch {
    // The next bridge writes it anew.
    return undefined;
  }
}

/**
 * Where to look for a state folder's bridge. Nowhere, for a folder other than the default that never had one:
 * whatever is on the default port then belongs to another folder.
 */
export function findBridge({ home, env }: PairingScope, port?: number): BridgeRecord | undefined {
  const record = readBridgeRecord(home);
  if (record && (port === undefined || port === record.port)) return record;
  const mayUseDefault = home === defaultHome() || Boolean(env.PRAISONAI_BROWSER_TOKEN);
  return port !== undefined || mayUseDefault ? { host: '127.0.0.1', port: port ?? DEFAULT_BRIDGE_PORT } : undefined;
}

/** The extension tries to connect at least this often. */
const RECONNECT_MS = 2500;

/** How long to wait for the extension: a bridge that has only just started may not have heard from it yet. */
export function reconnectMs({ startedAt = 0 }: BridgeRecord): number {
  return Math.min(RECONNECT_MS, startedAt + RECONNECT_MS - Date.now());
}
