// The one user of the protocol's Fetch domain: it applies a tab's request rules to one session.
import type { RequestRules } from '../../page/request-rules.js';
import { socketGuard } from '../../page/socket-guard.js';
import type { Session } from './session.js';

/** Its commands go out at once, so that they come before a waiting target runs on. With no rules it sends none. */
export function intercept(session: Session, rules: RequestRules, onBlocked?: (url: string) => void): Promise<unknown> {
  session.on('Fetch.requestPaused', ({ requestId, request: { url } }) => {
    const { block, respond } = rules.decide(url);
    if (block) {
      onBlocked?.(url);
      session.notify('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
    } else if (respond) {
      const { status: responseCode, contentType: value, base64: body } = respond;
      const responseHeaders = [{ name: 'content-type', value }];
      session.notify('Fetch.fulfillRequest', { requestId, responseCode, responseHeaders, body });
    } else session.notify('Fetch.continueRequest', { requestId });
  });
  const apply = (): Promise<unknown> => {
    const patterns = rules.all.map(({ pattern }) => ({ urlPattern: pattern }));
    return Promise.all([
      patterns.length > 0 ? session.send('Fetch.enable', { patterns }) : session.send('Fetch.disable'),
      // What a service worker fetches for the page is not intercepted.
      session.send('Network.setBypassServiceWorker', { bypass: rules.all.some(({ decide }) => decide) }),
    ]);
  };
  rules.appliers.add(apply);
  session.onEnd = (): boolean => rules.appliers.delete(apply);
  const source = rules.allowedDomains && socketGuard(rules.allowedDomains);
  return Promise.all([
    rules.all.length > 0 && apply(),
    source && session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }),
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
