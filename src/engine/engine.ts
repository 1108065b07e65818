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
  /** Absent: a running browser will do as it is, and a new one has a window if there is a display. */
  headless?: boolean;
  /** A debug port to attach to, or to open if nothing listens there. */
  port?: number;
  cdpUrl?: string;
  proxy?: string;
  /** Folders of unpacked extensions to load. */
  extensions?: string[];
  /** Values of the flags that the engine declares. */
  options: Record<string, string | number | boolean | undefined>;
  /** The caller's environment. The daemon's own is never read. */
  env: Record<string, string | undefined>;
}

export interface TabRequest {
  /**
   * `shared`: all of the browser's tabs, for page commands.
   * `own`: a tab for this caller alone, with the profile's logins.
   * `isolated`: the same, with cookies and storage of its own.
   */
  scope: 'shared' | 'own' | 'isolated';
  /** An absolute folder for downloads. */
  downloadDir: string;
  /** Requests to any other host are blocked. An engine that cannot enforce this throws `UNSUPPORTED`. */
  allowedDomains?: string[];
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
  accept(request: BrowserRequest): Promise<void>;
  openTab(request: TabRequest): Promise<Tab>;
  /** Stops a browser that we started, gracefully first; lets go of any other. */
  close(): Promise<void>;
}

export interface Engine {
  name: string;
  description: string;
  /** Starts or reaches the browser. It runs in the daemon, unless the profile is temporary. */
  connect(request: BrowserRequest): Promise<Browser>;
}
