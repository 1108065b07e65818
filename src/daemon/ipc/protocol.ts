import type { BrowserRequest, BrowserStatus, TabRequest } from '../../browser/engine.js';
import type { ErrorData } from '../../errors.js';
import type { Env } from '../../options.js';
import type { Action } from '../../page/actions.js';
import type { ActionResult } from '../../page/results.js';
import type { CallOptions, ScreenFrame } from '../../page/tab.js';

export type Bin = 'praisonai' | 'praisonai-browser' | 'browser';

/** A call has `id` and `method`, an event only `method`, an answer only `id`. */
export interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: ErrorData;
  /** The id of a call whose caller no longer waits. */
  cancel?: number;
}

interface Terminal {
  isTTY: boolean;
  columns?: number;
}

export interface CommandCall {
  build: string;
  id: string;
  argv: string[];
  bin: Bin;
  cwd: string;
  env: Env;
  stdin: Terminal;
  stdout: Terminal;
  stderr: Terminal;
}

export interface RunningBrowser extends BrowserStatus {
  engine: string;
  profile: string;
}

/** An absent field matches every browser. */
export interface BrowserFilter {
  engine?: string;
  profile?: string;
  port?: number;
  cdpUrl?: string;
}

type PlainCall = Omit<CallOptions, 'signal'>;

/** What a client may ask of the daemon. A connection holds at most one browser, and its tabs end with it. */
export interface DaemonApi {
  /** Gives the exit code. */
  command(call: CommandCall): number | 'declined';
  openBrowser(params: { build: string; request: BrowserRequest; keep: boolean }): {
    status: BrowserStatus;
    started: boolean;
  };
  releaseBrowser(params: object): void;
  closeBrowser(params: object): void;
  openTab(params: TabRequest): number;
  perform(params: { tab: number; action: Action; call: PlainCall }): ActionResult;
  startScreencast(params: { tab: number; cast: number }): void;
  stopScreencast(params: { cast: number }): void;
  closeTab(params: { tab: number }): void;
  /** These two must keep their shape: they are how one build stops the daemon of another. */
  listBrowsers(params: object): { pid: number; browsers: RunningBrowser[] };
  closeBrowsers(params: { filter: BrowserFilter; exit: boolean }): RunningBrowser[];
}

/** What the daemon may tell or ask a client. */
export interface ClientApi {
  /** A connection that ends before this has done nothing, so the command may be sent again. */
  accepted(params: object): void;
  stdout(text: string): void;
  stderr(text: string): void;
  /** Gives base64. */
  stdin(params: object): string;
  notify(text: string): void;
  tabLost(params: { tab: number; error: ErrorData }): void;
  frame(params: { cast: number; frame: ScreenFrame }): void;
}
