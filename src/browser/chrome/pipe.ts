import type { Readable, Writable } from 'node:stream';
import { BrowserError } from '../../errors.js';
import frames from '../../system/frames.cjs';
import type { CdpTransport } from '../cdp/transport.js';

type Listener = Parameters<CdpTransport['on']>[0];

interface CdpMessage {
  id?: number;
  result?: unknown;
  error?: { message: string; data?: string };
  method: string;
  params: unknown;
  sessionId?: string;
}

export function browserLost(): BrowserError {
  return new BrowserError('BROWSER_LOST', 'The browser closed. The next command starts a new one.');
}

/** The DevTools protocol over the two descriptors of `--remote-debugging-pipe`. */
export function pipeTransport(toChrome: Writable, fromChrome: Readable): CdpTransport {
  const pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  const listeners = new Set<Listener>();
  let lastId = 0;
  let open = true;

  frames.readMessages<CdpMessage>(fromChrome, ({ id, result, error, method, params, sessionId }) => {
    if (id === undefined) {
      for (const listener of listeners) listener(method, params, sessionId);
      return;
    }
    const call = pending.get(id);
    pending.delete(id);
    if (error) call?.reject(new Error(error.data ? `${error.message} (${error.data})` : error.message));
    else call?.resolve(result);
  });
  // A broken pipe also ends the reading side, which is where it is reported.
  for (const stream of [toChrome, fromChrome]) stream.on('error', () => {});
  const closed = new Promise<void>((resolve) => {
    fromChrome.once('close', () => {
      open = false;
      toChrome.destroy();
      for (const call of pending.values()) call.reject(browserLost());
      pending.clear();
      resolve();
    });
  });

  return {
    closed,
    send(method, params, sessionId) {
      if (!open) return Promise.reject(browserLost());
      const id = ++lastId;
      // Calls made in one turn, such as the events of a click, travel in one write.
      toChrome.cork();
      process.nextTick(() => toChrome.uncork());
      toChrome.write(frames.frame({ id, method, params, sessionId }));
      return new Promise((resolve, reject) => pending.set(id, { resolve, reject }));
    },
    on(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
