/**
 * All that this engine needs from outside Playwright's public API. Playwright is pinned to one version, and the
 * conformance suite fails if either of these moves.
 */
import type { EventEmitter } from 'node:events';
import type { Browser, Frame } from 'playwright';

export interface Navigated {
  url: string;
  /** Absent when only the address changed. */
  newDocument?: object;
  /** Set when the navigation ended without a document. */
  error?: string;
}

/** The public `framenavigated` cannot tell a new document from `pushState`, and is silent about failures. */
export function onNavigated(frame: Frame, listener: (event: Navigated) => void): void {
  (frame as unknown as { _eventEmitter: EventEmitter })._eventEmitter.on('navigated', listener);
}

interface InProcessBrowser {
  _connection: { toImpl(browser: Browser): { options: { browserProcess: { process?: { pid?: number } } } } };
}

export function processIdOf(browser: Browser): number | undefined {
  return (browser as unknown as InProcessBrowser)._connection.toImpl(browser).options.browserProcess.process?.pid;
}
