import {
  Bridge,
  type Browser,
  BrowserError,
  type BrowserRequest,
  type ConnectContext,
  proxyTab,
  type Tab,
} from 'praisonai-browser/plugin';
import { bridgeOf } from './bridge.js';

type SessionTab = Awaited<ReturnType<typeof Bridge.openTab>>;

/** The launched browser that a request is for. Absent: whichever the bridge prefers. */
export function browserNameOf({ options, profile }: BrowserRequest): string | undefined {
  return (options.launched as string | undefined) ?? profile;
}

function refuseForeignSettings({ port, cdpUrl, proxy, temporary, profileDir }: BrowserRequest): void {
  const given = {
    '--port': port,
    '--cdp-url': cdpUrl,
    '--proxy': proxy,
    'A temporary profile': temporary,
    'A profile folder': profileDir,
  };
  const [setting] = Object.entries(given).find(([, value]) => value) ?? [];
  if (!setting) return;
  throw new BrowserError(
    'UNSUPPORTED',
    `${setting} needs --engine cdp, or launch: the extension engine works in the Chrome that is already open.`,
  );
}

/** A goal ends the page commands' session, so their tab starts a new one whenever the last has ended. */
function sharedTab(start: () => Promise<SessionTab>): Tab {
  let opening: Promise<SessionTab> | undefined;
  const tab = async (): Promise<Tab> => {
    const last = opening;
    const session = await last?.catch(() => undefined);
    if (session && !session.isEnded) return session;
    if (!opening || opening === last) opening = start();
    return opening;
  };
  return proxyTab(tab, { close: async () => (await opening?.catch(() => undefined))?.close() });
}

export async function connect(request: BrowserRequest, { signal }: ConnectContext): Promise<Browser> {
  refuseForeignSettings(request);
  const name = browserNameOf(request);
  const bridge = await bridgeOf(request).connect();
  try {
    await bridge.requireExtension(name, signal);
  } catch (error) {
    await bridge.close();
    throw error;
  }
  const { version } = bridge.extensions.find(({ browser }) => browser === name) ?? bridge.extensions[0] ?? {};
  const tabs = new Set<Tab>();
  return {
    status: { version: `extension/${version}`, owned: false, headless: false },
    closed: bridge.closed,
    async accept(later, context) {
      refuseForeignSettings(later);
      await bridge.requireExtension(name, context.signal);
    },
    async openTab(tabRequest): Promise<Tab> {
      if (tabRequest.scope === 'isolated') {
        throw new BrowserError('UNSUPPORTED', "The extension shares your browser's cookies. Use --engine cdp.");
      }
      const start = (): Promise<SessionTab> => Bridge.openTab(bridge, tabRequest, name);
      const tab = tabRequest.scope === 'shared' ? sharedTab(start) : await start();
      tabs.add(tab);
      return tab;
    },
    async close() {
      await Promise.all([...tabs].map((tab) => tab.close()));
      await bridge.close();
    },
  };
}
