import { isDeepStrictEqual } from 'node:util';
import type { Protocol } from 'devtools-protocol';
import { orTimeout, settlesWithin, unlessAborted } from '../../deadline.js';
import { BrowserError, hasCode, messageOf } from '../../errors.js';
import { option } from '../../options.js';
import { downloadsFolder, startsHeadless } from '../../system/settings.js';
import { CdpBrowser } from '../cdp/browser.js';
import type { CdpTransport } from '../cdp/transport.js';
import type { Browser, BrowserRequest, BrowserStatus, ConnectContext } from '../engine.js';
import { HEADLESS_VIEWPORT, parseProxy } from './arguments.js';
import { createDownloadStore } from './downloads.js';
import { tmpdirForChrome } from './folders.js';
import { type ChromeProcess, startChromeProcess } from './process.js';
import { cannotAttach, isListening, socketTransport } from './socket.js';

const READY_MS = 30_000;
const ATTACH_MS = 15_000;
const DETACH_MS = 2000;

function cannot(fact: string): BrowserError {
  return new BrowserError(
    'ENVIRONMENT',
    `${fact} Run "praisonai browser close" first, or choose another ${option('profile')}.`,
  );
}

/** Throws unless a browser that was started for one request will do for a later one. */
export function checkStillFits(first: BrowserRequest, later: BrowserRequest): void {
  if (later.headless !== undefined && startsHeadless(later) !== startsHeadless(first)) {
    throw cannot(`The browser is already running ${startsHeadless(first) ? 'headless' : 'with a window'}.`);
  }
  if (later.port && later.port !== first.port) {
    throw cannot(`The browser is already running ${first.port ? `on port ${first.port}` : 'with no debug port'}.`);
  }
  if (later.proxy && !isDeepStrictEqual(parseProxy(later.proxy), first.proxy && parseProxy(first.proxy))) {
    throw cannot(`The browser is already running ${first.proxy ? 'with another' : 'without a'} proxy.`);
  }
  if (later.profileDir && later.profileDir !== first.profileDir) {
    throw cannot('The browser is already running on another profile folder.');
  }
  if (later.temporary && !first.temporary) throw cannot('The browser is already running on a persistent profile.');
}

/** A failure is only reported, since the extension can still be loaded by hand. */
function extensionLoader(transport: CdpTransport): (request: BrowserRequest, context: ConnectContext) => Promise<void> {
  const loaded = new Set<string>();
  return async ({ extensions = [], reloadExtensions }, { signal, notify }) => {
    for (const path of extensions.filter((each) => reloadExtensions || !loaded.has(each))) {
      try {
        const loading = transport.send('Extensions.loadUnpacked', { path });
        await unlessAborted(loading, orTimeout(signal, ATTACH_MS));
        loaded.add(path);
      } catch (error) {
        signal.throwIfAborted();
        notify(`Chrome did not load the extension in ${path}: ${messageOf(error)}`);
      }
    }
  };
}

async function drive(
  transport: CdpTransport,
  strayDir?: string,
  { proxy, env }: Partial<BrowserRequest> = {},
): Promise<CdpBrowser> {
  const downloads = createDownloadStore(strayDir, env && tmpdirForChrome(env));
  void transport.closed.then(downloads.dispose).catch(() => {});
  return CdpBrowser.connect({ transport, downloads, proxyLogin: proxy ? parseProxy(proxy).login : undefined });
}

/** The toolbar's height differs between systems and versions. A Chrome too old for this keeps the estimate. */
async function fitViewport(transport: CdpTransport): Promise<void> {
  const { targetInfos } = (await transport.send('Target.getTargets')) as Protocol.Target.GetTargetsResponse;
  const targetId = targetInfos.find(({ type }) => type === 'page')?.targetId;
  const { windowId } = (await transport.send('Browser.getWindowForTarget', { targetId })) as { windowId: number };
  await transport.send('Browser.setContentsSize', { windowId, ...HEADLESS_VIEWPORT });
}

export function failedStartAdvice(log: string): string {
  if (log.includes('No usable sandbox')) {
    return 'It has no usable sandbox: Ubuntu allows one only to an installed browser. Install Google Chrome, or run: sudo snap install chromium';
  }
  const lastLines = log.trim().split('\n').slice(-4).join('\n');
  return `Check that it starts by itself, or name another with CHROME_PATH.${lastLines && ` It said:\n${lastLines}`}`;
}

async function explainFailedStart(error: unknown, chrome: ChromeProcess): Promise<unknown> {
  await chrome.kill();
  const remedy = failedStartAdvice(chrome.log());
  if (hasCode(error, 'BROWSER_LOST')) return new BrowserError('ENVIRONMENT', `Chrome exited as it started. ${remedy}`);
  if ((error as Error).name !== 'TimeoutError') return error;
  return new BrowserError('ENVIRONMENT', `Browser failed to become ready within timeout. ${remedy}`);
}

/** Starts a Chrome of our own. */
export async function launchChrome(request: BrowserRequest, context: ConnectContext): Promise<Browser> {
  const headless = startsHeadless(request);
  if (headless && request.headless === false) context.notify('There is no display, so the browser runs headless.');
  const chrome = await startChromeProcess(request, context.signal);
  const { transport } = chrome;
  const loadExtensions = extensionLoader(transport);
  try {
    const strayDir = headless ? downloadsFolder(request.home) : undefined;
    const driving = drive(transport, strayDir, request);
    const ready = Promise.all([driving, headless && fitViewport(transport).catch(() => {})]);
    const [driver] = await unlessAborted(ready, orTimeout(context.signal, READY_MS));
    if (request.port && !(await isListening(request.port))) {
      throw new BrowserError(
        'ENVIRONMENT',
        `Chrome failed to start with remote debugging on port ${request.port}. Choose another with ${option('port')}.`,
      );
    }
    await loadExtensions(request, context);
    return {
      status: { version: driver.version, owned: true, headless, pid: chrome.pid, port: request.port },
      closed: transport.closed,
      async accept(later, laterContext) {
        checkStillFits(request, later);
        await loadExtensions(later, laterContext);
      },
      openTab: (tabRequest) => driver.openTab(tabRequest),
      close: () => chrome.stop(),
    };
  } catch (error) {
    throw await explainFailedStart(error, chrome);
  }
}

/** A browser that someone else started, by its `ws://` URL or its debug port's `http://` URL. Closing only lets go. */
export async function connectCdpUrl(cdpUrl: string, { signal }: Pick<ConnectContext, 'signal'>): Promise<Browser> {
  const deadline = orTimeout(signal, ATTACH_MS);
  const transport = await socketTransport(cdpUrl, deadline);
  const close = async (): Promise<void> => void (await settlesWithin(transport.close(), DETACH_MS));
  try {
    const describing = transport.send('Browser.getVersion') as Promise<Protocol.Browser.GetVersionResponse>;
    const [driver, { userAgent }] = await unlessAborted(Promise.all([drive(transport), describing]), deadline);
    const { hostname, port } = new URL(cdpUrl);
    const status: BrowserStatus = {
      version: driver.version,
      owned: false,
      headless: userAgent.includes('Headless'),
      port: hostname === '127.0.0.1' && port ? Number(port) : undefined,
    };
    const loadExtensions = extensionLoader(transport);
    return {
      status,
      closed: transport.closed,
      async accept(later, context) {
        if (later.proxy) throw cannot('A proxy cannot be set on a browser that was started elsewhere.');
        if (later.port && later.port !== status.port)
          throw cannot(`Another browser is attached, at ${hostname}:${port}.`);
        await loadExtensions(later, context);
      },
      openTab: (tabRequest) => driver.openTab(tabRequest),
      close,
    };
  } catch (error) {
    await close();
    throw (error as Error).name === 'TimeoutError' ? cannotAttach(new URL(cdpUrl), error) : error;
  }
}
