import type { FromBridge, Role } from '../protocol.js';

/** One connection to the bridge. */
export interface Peer {
  /** The `Host` that it dialled. */
  readonly host: string;
  /** Whether it has shown that it holds the token. */
  trusted: boolean;
  /** The challenge that it may still answer. */
  challenge?: string;
  role?: Role;
  /** For an extension: the launched profile that it runs in, and its version. */
  browser?: string;
  version?: string;
  send(message: FromBridge): void;
  close(): void;
}
