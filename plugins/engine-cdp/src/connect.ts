import {
  type Browser,
  type BrowserRequest,
  type ConnectContext,
  connectCdpUrl,
  hasCode,
  LocalBrowser,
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

export async function connect(request: BrowserRequest, context: ConnectContext): Promise<Browser> {
  if (request.cdpUrl) return attach(request.cdpUrl, request, context);
  const local = new LocalBrowser(request);
  const port = await local.portToAttach();
  if (port) {
    try {
      const browser = await attach(`http://127.0.0.1:${port}`, request, context);
      if (!request.port) context.notify(`Attached to the browser on port ${port}.`);
      return browser;
    } catch (error) {
      if (request.port || !hasCode(error, 'ENVIRONMENT')) throw error;
    }
  }
  return local.startChrome(context);
}
