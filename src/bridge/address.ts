import { isIPv6 } from 'node:net';

export interface BridgeAddress {
  host: string;
  port: number;
  /** When it began to listen, in Unix milliseconds. */
  startedAt?: number;
}

const hostAndPort = ({ host, port }: BridgeAddress): string => `${isIPv6(host) ? `[${host}]` : host}:${port}`;
export const socketUrl = (address: BridgeAddress): string => `ws://${hostAndPort(address)}/ws`;
export const healthUrl = (address: BridgeAddress): string => `http://${hostAndPort(address)}/health`;

/** The extension tries to connect at least this often. */
const RECONNECT_MS = 2500;

/** How long to wait for the extension: a bridge that has only just started may not have heard from it yet. */
export function reconnectMs({ startedAt = 0 }: BridgeAddress): number {
  return Math.min(RECONNECT_MS, startedAt + RECONNECT_MS - Date.now());
}
