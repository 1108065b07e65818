import type { Socket } from 'node:net';
import type { BrowserRequest, ConnectContext } from '../../browser/engine.js';
import { BrowserError, messageOf } from '../../errors.js';
import type { Action } from '../../page/actions.js';
import { proxyTab } from '../../page/proxy.js';
import type { CallOptions, ScreenFrame, Tab } from '../../page/tab.js';
import { makePrivateFolder } from '../../system/settings.js';
import type { BrowserHandle } from '../handle.js';
import address from './address.cjs';
import { Channel } from './channel.js';
import type { BrowserFilter, ClientApi, DaemonApi, RunningBrowser } from './protocol.js';

/** A daemon that is exiting closes the connection. The next attempt starts a new one. */
const ATTEMPTS = 3;
/** The daemon has its own timeouts for these calls. This one only catches a daemon that hangs. */
const ANSWER_MS = 20_000;

type DaemonChannel = Channel<DaemonApi, ClientApi>;

function daemonLost(): BrowserError {
  return new BrowserError(
    'BROWSER_LOST',
    'The daemon stopped, and the browser with it. The next command starts both again.',
  );
}

async function connectOrSpawn({ home, env }: BrowserRequest): Promise<Socket> {
  const running = await address.connectToDaemon(home);
  if (running) return running;
  makePrivateFolder(address.daemonFolder(home));
  const { default: spawnDaemon } = await import('./spawn.cjs');
  return spawnDaemon(home, env).catch((error: unknown) => {
    throw new BrowserError('ENVIRONMENT', `The browser daemon did not start: ${messageOf(error)}`);
  });
}

/** A browser in the daemon, which is started if need be. */
export async function openRemoteBrowser(
  request: BrowserRequest,
  { signal, notify }: ConnectContext,
  keep: boolean,
): Promise<BrowserHandle> {
  const { build } = address.readBuildInfo();
  for (let attempt = 1; ; attempt += 1) {
    const socket = await connectOrSpawn(request);
    const channel: DaemonChannel = new Channel(socket, daemonLost);
    channel.handlers.notify = notify;
    try {
      return remoteHandle(socket, channel, await channel.call('openBrowser', { build, request, keep }, signal));
    } catch (error) {
      if (socket.destroyed && attempt < ATTEMPTS) continue;
      socket.destroy();
      throw error;
    }
  }
}

function remoteHandle(
  socket: Socket,
  channel: DaemonChannel,
  opened: ReturnType<DaemonApi['openBrowser']>,
): BrowserHandle {
  const viewers = new Map<number, (frame: ScreenFrame) => void>();
  channel.handlers.frame = ({ cast, frame }) => viewers.get(cast)?.(frame);
  let lastCast = 0;
  const lossListeners = new Map<number, (error: BrowserError) => void>();
  channel.handlers.tabLost = ({ tab, error }) => lossListeners.get(tab)?.(BrowserError.fromJSON(error));
  void channel.closed.then(() => {
    for (const tell of lossListeners.values()) tell(daemonLost());
  });

  // An idle tab does not keep the process alive; when the process ends, the daemon closes the tab.
  let callsUnderWay = 0;
  socket.unref();
  const keepAlive = (): Disposable => {
    if (++callsUnderWay === 1) socket.ref();
    return { [Symbol.dispose]: () => --callsUnderWay === 0 && socket.unref() };
  };
  const ask: DaemonChannel['call'] = async (method, params) => {
    using _alive = keepAlive();
    return await channel.call(method, params, AbortSignal.timeout(ANSWER_MS));
  };
  const perform = async (tab: number, action: Action, { signal, ...call }: CallOptions = {}): Promise<unknown> => {
    using _alive = keepAlive();
    // Loaded on use: it imports every action, which `close` and `status` do not need.
    const { answerTo, unanswered } = await import('../../page/remote-call.js');
    signal?.throwIfAborted();
    const { answer, cancel } = channel.request('perform', { tab, action, call });
    return await answerTo(action.action, answer, signal, cancel).catch((error) =>
      Promise.reject(socket.destroyed ? unanswered(action.action, error) : error),
    );
  };
  /** A failure to close does not matter if the daemon has exited, since its tabs went with it. */
  const unlessGone = (error: unknown): void => {
    if (!socket.destroyed) throw error;
  };

  const remoteTab = (tab: number): Tab =>
    proxyTab({
      lost: new Promise((resolve) => lossListeners.set(tab, resolve)),
      perform: (action, call) => perform(tab, action as Action, call) as Promise<never>,
      async screencast(onFrame) {
        const cast = ++lastCast;
        viewers.set(cast, onFrame);
        await ask('startScreencast', { tab, cast });
        return async () => {
          await ask('stopScreencast', { cast }).catch(unlessGone);
          viewers.delete(cast);
        };
      },
      close() {
        lossListeners.delete(tab);
        return ask('closeTab', { tab }).catch(unlessGone);
      },
    });
  const endWith = (method: 'releaseBrowser' | 'closeBrowser'): Promise<void> =>
    ask(method, {})
      .catch(unlessGone)
      .finally(() => socket.destroy());
  return {
    ...opened,
    openTab: async (request) => remoteTab(await ask('openTab', request)),
    release: () => endWith('releaseBrowser'),
    close: () => endWith('closeBrowser'),
  };
}

async function askIfRunning<Result>(
  home: string,
  question: (channel: DaemonChannel, signal: AbortSignal) => Promise<Result>,
): Promise<Result | undefined> {
  const socket = await address.connectToDaemon(home);
  if (!socket) return undefined;
  const signal = AbortSignal.timeout(ANSWER_MS);
  try {
    return await question(new Channel(socket, daemonLost), signal);
  } catch (error) {
    if (socket.destroyed) return undefined;
    if (!signal.aborted) throw error;
    const remedy = `End the Node process whose arguments are "…/daemon/main.js ${home}"; its browsers end with it.`;
    throw new BrowserError('TIMEOUT', `The daemon does not answer. ${remedy}`);
  } finally {
    socket.destroy();
  }
}

/** The daemon's process id and browsers, or nothing if it is not running. It starts nothing. */
export function daemonStatus(home: string): Promise<ReturnType<DaemonApi['listBrowsers']> | undefined> {
  return askIfRunning(home, (channel, signal) => channel.call('listBrowsers', {}, signal));
}

/** Closes the daemon's browsers that match, and gives them. With `exit`, the daemon ends too. */
export async function closeBrowsers(home: string, filter: BrowserFilter, exit = false): Promise<RunningBrowser[]> {
  return (await askIfRunning(home, (channel, signal) => channel.call('closeBrowsers', { filter, exit }, signal))) ?? [];
}
