import type { BrowserError } from '../errors.js';
import type { SnapshotOptions } from './actions/snapshot.js';
import type { Action, ActionName } from './actions.js';
import type { ActionResult, Snapshot } from './results.js';

export const DEFAULT_TIMEOUT_MS = 30_000;

/** Everything here but `signal` is plain data, so that it can cross a socket. */
export interface CallOptions {
  signal?: AbortSignal;
  /** The whole call's deadline (default 30 s). */
  timeoutMs?: number;
  /** How long a target may take to appear and become operable (default 3 s). */
  patienceMs?: number;
  /** Tokens for the page view or the changes in an action's result (default 1000). */
  budget?: number;
  /** Gives a snapshot's or a result's lines as data too. */
  lines?: boolean;
  /** An absolute folder for downloads, in place of the tab's own. */
  downloadDir?: string;
  /** Act in the tab with this id or unique prefix, without making it the current one. */
  tab?: string;
  /** `type` refuses a field whose frame's host matches none of these domain patterns. */
  typeOnlyOn?: string[];
  /** While an address opens, no request that holds one of these texts goes to any site but these. */
  withhold?: { texts: string[]; except: string[] };
}

export type { SnapshotOptions };

export interface ScreenFrame {
  /** A base64 JPEG of the current tab's viewport. */
  jpeg: string;
  /** The viewport, in the pixels that `click` reports. */
  width: number;
  height: number;
  /** Unix milliseconds. */
  time: number;
}

/**
 * What an engine hands out: one browser tab, together with the tabs opened from it.
 * A failure is thrown as a `BrowserError`.
 */
export interface Tab {
  /** Resolves when a tab of its own is closed, crashes or loses its browser, so that a run need not find out by acting. */
  readonly lost?: Promise<BrowserError>;
  observe(options?: SnapshotOptions, call?: CallOptions): Promise<Snapshot>;
  perform<Name extends ActionName>(
    action: Action<Name> & { action: Name },
    call?: CallOptions,
  ): Promise<ActionResult<Name>>;
  /** Streams the current tab's picture, following tab changes, until the returned function is called. */
  screencast(onFrame: (frame: ScreenFrame) => void): Promise<() => Promise<void>>;
  /** Never waits for a running action. Closes the tabs that were opened for it, and lets go of the others. */
  close(): Promise<void>;
}
