import type { Env } from '../options.js';
import type { Tab } from '../page/tab.js';

/** Which browser is wanted. Plain data, since it goes to the daemon. */
export interface BrowserRequest {
  engine: string;
  /** The state folder. */
  home: string;
  /** A profile's name. Absent: the default profile. */
  profile?: string;
  /** A profile folder of the user's choosing. */
  profileDir?: string;
  /** A fresh profile that is deleted with its browser. */
  temporary?: boolean;
  /** `temporary` is only a default, so an engine that works in the user's open browser ignores it. */
  temporaryByDefault?: boolean;
  /** Absent: a running browser will do as it is, and a new one has a window if there is a display. */
  headless?: boolean;
  /** A debug port to attach to, or to open if nothing listens there. */
  port?: number;
  cdpUrl?: string;
  proxy?: string;
  /** Folders of unpacked extensions to load. */
  extensions?: string[];
  /** Loads them again if they are loaded already. */
  reloadExtensions?: boolean;
  /** Values of the flags that engines declare, by flag name. */
  options: Record<string, string | number | boolean | undefined>;
  /** The caller's environment. The daemon's own is never read. */
  env: Env;
}

/** The run that a tab is for, for engines that pass it on. */
export interface RunSummary {
  id: string;
  goal: string;
  model: string;
  maxSteps: number;
  verbose: boolean;
}

export interface TabRequest {
  /**
   * `shared`: all of the browser's tabs, for page commands.
   * `own`: a tab for this caller alone, with the profile's logins.
   * `isolated`: the same, with cookies and storage of its own.
   */
  scope: 'shared' | 'own' | 'isolated';
  /** With `shared`: in place of the browser's tabs, a separate one that only callers who give this name share. */
  name?: string;
  /** With `shared`: from this tab's first action until it is closed, callers with another holder or none wait. */
  holder?: string;
  /** An absolute folder for downloads. */
  downloadDir: string;
  /** Requests to any other host are blocked. An engine that cannot enforce this throws `UNSUPPORTED`. */
  allowedDomains?: string[];
  run?: RunSummary;
}

export interface BrowserStatus {
  /** Such as `Chrome/140.0.1.2`. */
  version: string;
  /** Whether it was started by us. Only such a browser is ever stopped. */
  owned: boolean;
  headless: boolean;
  pid?: number;
  port?: number;
}

export interface Browser {
  readonly status: BrowserStatus;
  /** Settles when the browser is gone, for whatever reason. */
  readonly closed: Promise<void>;
  /** Lets a running browser take on a later request, or throws to say why it cannot. */
  accept(request: BrowserRequest, context: ConnectContext): Promise<void>;
  /** The `shared` tab is asked for once and kept for as long as the browser lives. */
  openTab(request: TabRequest): Promise<Tab>;
  /** Stops a browser that we started, gracefully first; lets go of any other. */
  close(): Promise<void>;
}

export interface ConnectContext {
  /** Aborted when the caller no longer waits for the connection. */
  signal: AbortSignal;
  /** Shows the caller a line beside its result. */
  notify(text: string): void;
}

/** A flag of an engine's own. Requests that differ in its value get separate browsers. */
export interface EngineFlag {
  description: string;
  type: 'string' | 'integer' | 'boolean';
  /** The values that a string may have. */
  options?: readonly string[];
  /** The environment variable that stands in for the flag. */
  env?: string;
  default?: string | number | boolean;
}

interface EngineTraits {
  name: string;
  description: string;
  /** By name, without dashes. `run` and the page commands put their values in `BrowserRequest.options`. */
  flags?: Record<string, EngineFlag>;
  /** The flags of `run` that have no effect here, as a user types them, in the order to list them. */
  ignores?: { flags: readonly string[]; advice: string };
  /** It works in the page that is open, so a run does not go to the start URL. */
  keepsCurrentPage?: boolean;
}

export interface ConnectingEngine extends EngineTraits {
  /** For tabs that are not shared, connect in the calling process, so that the connection dies with it. */
  connectsInCaller?: boolean;
  /** Starts or reaches the browser. It runs in the daemon, unless the profile is temporary. */
  connect(request: BrowserRequest, context: ConnectContext): Promise<Browser>;
}

export interface EngineChoice {
  engine: string;
  reason: string;
}

export interface DelegatingEngine extends EngineTraits {
  /** Names the engine that does the work. It is asked once, before any action. */
  choose(request: BrowserRequest, context: ChoiceContext): Promise<EngineChoice>;
}

interface ChoiceContext extends ConnectContext {
  engines: readonly Engine[];
  /** Throws if the plugins find that a run could not start on this engine. */
  preflight(engine: Engine): Promise<unknown>;
}

export type Engine = ConnectingEngine | DelegatingEngine;
