import type { Writable } from 'node:stream';
import type { ConnectContext } from '../browser/engine.js';
import { BrowserError } from '../errors.js';
import type { Tab } from '../page/tab.js';
import type { BrowserHandle } from './handle.js';
import type { Channel, Handlers } from './ipc/channel.js';
import type { ClientApi, DaemonApi } from './ipc/protocol.js';

/** A client that does not read misses frames, instead of filling the daemon's memory. */
const MAX_UNREAD_BYTES = 8_000_000;

type Open = (params: Parameters<DaemonApi['openBrowser']>[0], context: ConnectContext) => Promise<BrowserHandle>;

/** Serves one client's browser and tabs, and releases them when its connection closes. */
export function serveBrowser(
  channel: Channel<ClientApi, DaemonApi>,
  stream: Writable,
  open: Open,
): Handlers<DaemonApi> {
  const tabs = new Map<number, Tab>();
  const casts = new Map<number, () => Promise<void>>();
  let lastNumber = 0;
  let handle: BrowserHandle | undefined;

  const present = <Thing>(thing: Thing | undefined): Thing => {
    if (thing) return thing;
    throw new BrowserError('TAB_CLOSED', 'This tab has been closed.');
  };

  return {
    async openBrowser(params, signal) {
      const opened = await open(params, { signal, notify: (text) => channel.emit('notify', text) });
      handle = opened;
      void channel.closed.then(() => opened.release());
      return { status: opened.status, started: opened.started };
    },
    releaseBrowser: () => handle?.release(),
    closeBrowser: () => handle?.close(),
    async openTab(request) {
      const tab = await present(handle).openTab(request);
      const number = ++lastNumber;
      tabs.set(number, tab);
      void tab.lost?.then(
        (error) => tabs.has(number) && channel.emit('tabLost', { tab: number, error: error.toJSON() }),
      );
      return number;
    },
    perform: ({ tab, action, call }, signal) => present(tabs.get(tab)).perform(action, { ...call, signal }),
    async startScreencast({ tab, cast }) {
      const stop = await present(tabs.get(tab)).screencast((frame) => {
        if (stream.writableLength < MAX_UNREAD_BYTES) channel.emit('frame', { cast, frame });
      });
      casts.set(cast, stop);
    },
    async stopScreencast({ cast }) {
      await casts.get(cast)?.();
      casts.delete(cast);
    },
    async closeTab({ tab }) {
      const closing = tabs.get(tab)?.close();
      tabs.delete(tab);
      await closing;
    },
  };
}
