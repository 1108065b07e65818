import {
  type Browser,
  type BrowserRequest,
  type ConnectContext,
  connectCdpUrl,
  DEFAULT_DEBUG_PORT,
  defaultHome,
  hasCode,
  isListening,
  launchChrome,
} from 'praisonai-browser/plugin';

async function attach(cdpUrl: string, request: BrowserRequest, context: ConnectContext): Promise<Browser> {
  const browser = await connectCdpUrl(cdpUrl, context);
  try {
    await browser.accept(request, context);
    return browser;
  } catch (error) {
    await browser.close();
    throw error;
  }
}

/** Whoever asks for a particular browser must not be handed the one that happens to listen on the usual port. */
function anyBrowserWillDo(request: BrowserRequest): boolean {
  const { home, profile, profileDir, temporary, headless, proxy, extensions } = request;
  return home === defaultHome() && !(profile || profileDir || temporary || headless || proxy || extensions?.length);
}

/** The debug port that this request means, if something listens there. */
export async function portToAttach(request: BrowserRequest): Promise<number | undefined> {
  const port = request.port ?? (anyBrowserWillDo(request) ? DEFAULT_DEBUG_PORT : undefined);
  return port && (await isListening(port)) ? port : undefined;
}

export async function connect(request: BrowserRequest, context: ConnectContext): Promise<Browser> {
  if (request.cdpUrl) return attach(request.cdpUrl, request, context);
  const port = await portToAttach(request);
  if (port) {
    try {
      const browser = await attach(`http://127.0.0.1:${port}`, request, context);
      if (!request.port) context.notify(`Attached to the browser on port ${port}.`);
      return browser;
    } catch (error) {
      if (request.port || !hasCode(error, 'ENVIRONMENT')) throw error;
    }
  }
  return launchChrome(request, context);
}
