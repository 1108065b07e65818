import {
  type BridgeClient,
  type BridgeRecord,
  type Browser,
  BrowserError,
  type BrowserRequest,
  type ConnectContext,
  connectBridge,
  noExtension,
  type Tab,
  type TabRequest,
} from 'praisonai-browser/plugin';
import { ClientSession } from './session.js';

/** The extension tries to connect at least this often. */
const RECONNECT_MS = 2500;

export function serverPortOf({ options }: BrowserRequest): number | undefined {
  return options['server-port'] as number | undefined;
}

/** The launched browser that a request is for. Absent: whichever the bridge prefers. */
export function browserNameOf({ options, profile }: BrowserRequest): string | undefined {
  return (options.launched as string | undefined) ?? profile;
}

/** A bridge that has only just started may not have heard from the extension yet. */
export function patienceFor({ startedAt = 0 }: BridgeRecord): number {
  return Math.min(RECONNECT_MS, startedAt + RECONNECT_MS - Date.now());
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

/** Page commands give way to goals, so the tab that the daemon keeps for them starts a session whenever it has none. */
function sharedTab(start: () => Promise<ClientSession>): Tab {
  let opening: Promise<ClientSession> | undefined;
  const tab = async (): Promise<Tab> => {
    const last = opening;
    const session = await last?.catch(() => undefined);
    if (session && !session.tab.isEnded) return session.tab;
    if (!opening || opening === last) opening = start();
    return (await opening).tab;
  };
  return {
    observe: async (...args) => (await tab()).observe(...args),
    perform: async (action, call) => (await tab()).perform(action, call),
    screencast: async (onFrame) => (await tab()).screencast(onFrame),
    close: async () => (await opening?.catch(() => undefined))?.tab.close(),
  };
}

export async function connect(request: BrowserRequest, { signal }: ConnectContext): Promise<Browser> {
  refuseForeignSettings(request);
  const name = browserNameOf(request);
  const bridge: BridgeClient = await connectBridge(request, serverPortOf(request));
  const requireExtension = async (patience: AbortSignal): Promise<void> => {
    if (await bridge.hasExtension(name, patienceFor(bridge.address), patience)) return;
    throw noExtension(bridge.address, name);
  };
  try {
    await requireExtension(signal);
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
      await requireExtension(context.signal);
    },
    async openTab(tabRequest: TabRequest): Promise<Tab> {
      if (tabRequest.scope === 'isolated') {
        throw new BrowserError('UNSUPPORTED', "The extension shares your browser's cookies. Use --engine cdp.");
      }
      const start = (): Promise<ClientSession> => ClientSession.start(bridge, tabRequest, name);
      const tab = tabRequest.scope === 'shared' ? sharedTab(start) : (await start()).tab;
      tabs.add(tab);
      return tab;
    },
    async close() {
      await Promise.all([...tabs].map((tab) => tab.close()));
      await bridge.close();
    },
  };
}
