import { unsupported } from '../page/driver.js';
import {
  DEFAULT_DEBUG_PORT,
  DEFAULT_PAGE_ENGINE,
  defaultHome,
  profileFolder,
  startsHeadless,
} from '../system/settings.js';
import { HEADLESS_VIEWPORT, parseProxy } from './chrome/arguments.js';
import { checkStillFits, launchChrome } from './chrome/browser.js';
import { findChrome, requireChrome } from './chrome/find.js';
import { refuseEverydayFolder } from './chrome/folders.js';
import { isListening } from './chrome/socket.js';
import type { Browser, BrowserRequest, ConnectContext } from './engine.js';

type Wanted = Omit<BrowserRequest, 'engine' | 'options'>;

/** What a request means for a browser on this machine. Every engine that starts one reads the request through this. */
export class LocalBrowser {
  static readonly defaultDebugPort = DEFAULT_DEBUG_PORT;
  static readonly headlessViewport = HEADLESS_VIEWPORT;

  private readonly request: BrowserRequest;

  constructor(request: Wanted) {
    this.request = { engine: DEFAULT_PAGE_ENGINE, options: {}, ...request };
  }

  /** True also where there is no display. */
  get headless(): boolean {
    return startsHeadless(this.request);
  }

  /** Throws for a proxy that a browser would ignore, and for one with a login. */
  get proxy(): string | undefined {
    if (!this.request.proxy) return undefined;
    const { server, login } = parseProxy(this.request.proxy);
    return login ? unsupported('log in to a proxy') : server;
  }

  /** The port that was asked for. Else the default one, unless the request needs a particular browser. */
  get debugPort(): number | undefined {
    const { port, home, profile, profileDir, temporary, headless, proxy, extensions } = this.request;
    const isParticular = profile || profileDir || temporary || headless || proxy || extensions?.length;
    return port ?? (home === defaultHome() && !isParticular ? DEFAULT_DEBUG_PORT : undefined);
  }

  /** The `debugPort`, if something listens there. */
  async portToAttach(): Promise<number | undefined> {
    const port = this.debugPort;
    return port && (await isListening(port)) ? port : undefined;
  }

  /** The persistent profile's folder, created if need be. Each `kind` of browser has profiles of its own. */
  profileFolder(kind: string): string {
    refuseEverydayFolder(this.request);
    return profileFolder(this.request, kind);
  }

  findChrome(): string | undefined {
    return findChrome(this.request.env);
  }

  /** Chrome's path, or an error that says how to install it. */
  requireChrome(): string {
    return requireChrome(this.request.env);
  }

  startChrome(context: ConnectContext): Promise<Browser> {
    return launchChrome(this.request, context);
  }

  /** For `Browser.accept`: throws unless a browser that was started for this request will do for a later one. */
  checkFits(later: BrowserRequest): void {
    checkStillFits(this.request, later);
  }
}
