// Keeps a page's requests within the allowed domains.
import { matchesDomain } from '../../page/domains.js';
import { socketGuard } from '../../page/socket-guard.js';
import type { Session } from './session.js';

export function fence(
  session: Session,
  patterns: string[],

  onBlocked: (url: string) => void,
): Promise<unknown> {
  const source = socketGuard(patterns);

  session.on('Fetch.requestPaused', ({ requestId, request: { url } }) => {
    if (matchesDomain(url, patterns)) return session.notify('Fetch.continueRequest', { requestId });
    onBlocked(url);
    session.notify('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
  });
  return Promise.all([
    session.send('Fetch.enable', { patterns: [{ urlPattern: '*' }] }),
    session.send('Network.setBypassServiceWorker', { bypass: true }),
    session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }),
  ]);
}

/** A worker's requests pass through its page's interception. It stays attached, so that its own workers wait too. */
export function fenceWorker(worker: Session, patterns: string[]): void {
  const children = new Map<string, Session>();
  worker.on('Target.attachedToTarget', ({ sessionId }) => {
    const child = worker.child(sessionId);
    children.set(sessionId, child);
    fenceWorker(child, patterns);
  });
  worker.on('Target.detachedFromTarget', ({ sessionId }) => {
    children.get(sessionId)?.end(new Error('The worker has ended.'));
    children.delete(sessionId);
  });
  worker.notify('Runtime.evaluate', { expression: socketGuard(patterns) });
  worker.notify('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true });
  worker.notify('Runtime.runIfWaitingForDebugger');
}
