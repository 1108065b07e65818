// Keeps a page's requests within the allowed domains.
import { matchesDomain } from '../page/domains.js';
import type { Session } from './session.js';

/**
 * Interception does not see sockets, peer connections, or workers that outlive the page. Sockets are checked where
 * they are made; the others are taken away.
 */
function guardSource(patterns: string[]): string {
  return `{
    const isAllowed = ((URL) => ${matchesDomain})(URL);
    const patterns = ${JSON.stringify(patterns)};
    for (const name of ['WebSocket', 'WebSocketStream', 'WebTransport']) {
      const native = globalThis[name];
      if (!native) continue;
      const guarded = new Proxy(native, {
        construct(target, [address, ...rest], newTarget) {
          const url = new URL(address, location.href).href;
          if (!isAllowed(url, patterns)) throw new DOMException('The domain is not allowed: ' + url, 'SecurityError');
          return Reflect.construct(target, [url, ...rest], newTarget);
        },
      });
      globalThis[name] = native.prototype.constructor = guarded;
    }
    for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'SharedWorker']) delete globalThis[name];
    delete globalThis.Navigator?.prototype.serviceWorker;
  }`;
}

export function fence(
  session: Session,
  patterns: string[],
  kind: 'document' | 'worker',
  onBlocked: (url: string) => void,
): Promise<unknown> {
  const source = guardSource(patterns);
  if (kind === 'worker') return session.send('Runtime.evaluate', { expression: source });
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
