import { BrowserError, refuseInput } from '../../errors.js';
import { type Login, loginIn } from '../../page/request-rules.js';
import { startsHeadless } from '../../system/settings.js';
import type { BrowserRequest } from '../engine.js';

export const HEADLESS_VIEWPORT = { width: 1280, height: 720 };
/** A headless window still reserves room for the tab strip and the toolbar. */
const TOOLBAR_HEIGHT = 87;

const DISABLED_FEATURES = [
  'Translate',
  'MediaRouter',
  'OptimizationHints',
  'AutofillServerCommunication',
  // Each of these starts a renderer for the address bar before the first page.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  // A spare serves one set of cookies, so each isolated run would start a renderer and throw it away.
  'SpareRendererForSitePerProcess',
  // A new frame and compositor for each document make a navigation take half as long again.
  'RenderDocument',
  // These hold back the page's tasks, and its input, until the next paint.
  'DeferRendererTasksAfterInput',
  'PaintHolding',
];

/** No calls home, no first-run prompts, and no throttling of tabs that are being driven out of sight. */
export const QUIET_ARGUMENTS: readonly string[] = [
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-default-apps',
  '--disable-search-engine-choice-screen',
  '--disable-breakpad',
  '--disable-infobars',
  '--hide-crash-restore-bubble',
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-ipc-flooding-protection',
  // It keeps pages that were left alive and frozen, with our scripts in them.
  '--disable-back-forward-cache',
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
];

/** Chrome ignores a proxy that it cannot parse, and would then connect directly. It takes the login only when it asks. */
export function parseProxy(proxy: string): { server: string; login?: Login } {
  const url = URL.parse(proxy.includes('://') ? proxy : `http://${proxy}`);
  if (!url?.hostname || !/^(https?|socks[45]):$/.test(url.protocol)) {
    refuseInput('The proxy must look like http://HOST:PORT or socks5://HOST:PORT.');
  }
  const login = loginIn(url);
  if (login && url.protocol.startsWith('socks'))
    throw new BrowserError(
      'UNSUPPORTED',
      'Chrome cannot log in to a SOCKS proxy. Use an HTTP proxy, or a local one that logs in.',
    );
  return { server: `${url.protocol}//${url.host}`, login };
}

/** Started by an administrator, Chrome 138 and Edge start themselves again with fewer rights, and lose our pipe. */
const WINDOWS_ARGUMENTS = ['--do-not-de-elevate', '--edge-skip-compat-layer-relaunch'];

/** What a profile is always opened with, whether or not it is driven. */
export function undrivenArguments(request: BrowserRequest, profileDir: string): string[] {
  return [
    ...QUIET_ARGUMENTS,
    `--user-data-dir=${profileDir}`,
    ...(request.proxy ? [`--proxy-server=${parseProxy(request.proxy).server}`] : []),
    // The system's key store prompts, or hangs without a desktop. A profile that the user brings is encrypted with it,
    // though, and Chrome discards the cookies that it cannot decrypt.
    ...(request.profileDir ? [] : ['--password-store=basic', '--use-mock-keychain']),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(process.platform === 'win32' ? WINDOWS_ARGUMENTS : []),
  ];
}

export function chromeArguments(request: BrowserRequest, profileDir: string): string[] {
  const { width, height } = HEADLESS_VIEWPORT;
  const headless = [
    '--headless',
    `--window-size=${width},${height + TOOLBAR_HEIGHT}`,
    '--screen-info={1920x1080}',
    // In a window, the "started debugging" bar lets a person stop the extension. Here it only slows each action.
    '--silent-debugger-extension-api',
  ];
  return [
    ...undrivenArguments(request, profileDir),
    '--remote-debugging-pipe',
    '--enable-unsafe-extension-debugging',
    ...(request.port ? [`--remote-debugging-port=${request.port}`] : []),
    ...(startsHeadless(request) ? headless : []),
    'about:blank',
  ];
}
