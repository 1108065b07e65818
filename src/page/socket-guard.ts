import { parseDomainPattern } from './domains.js';

function socketPolicy(patterns: readonly string[]): string {
  const sources = patterns.flatMap((pattern) => {
    const parsed = parseDomainPattern(pattern);
    if (!parsed) return [];
    const { host, subdomains, port = '*' } = parsed;
    return [host, ...(subdomains ? [`*.${host}`] : [])].map((each) => `ws://${each}:${port}`);
  });
  return `connect-src http: https: data: blob: ${sources.join(' ')}`;
}

/**
 * A script for each new document and worker, which closes the ways out that request interception does not see.
 * A document's sockets come under a content security policy, which the page cannot lift. The rest is taken away:
 * a worker's sockets, peer connections, and workers that outlive the page.
 */
export function socketGuard(patterns: readonly string[]): string {
  return `{
    const lost = ['WebTransport', 'RTCPeerConnection', 'webkitRTCPeerConnection', 'SharedWorker'];
    if (typeof document === 'undefined') lost.push('WebSocket', 'WebSocketStream');
    else {
      const create = (tag) => document.createElementNS('http://www.w3.org/1999/xhtml', tag);
      const head = create('head');
      Object.assign(head.appendChild(create('meta')), { httpEquiv: 'Content-Security-Policy', content: ${JSON.stringify(socketPolicy(patterns))} });
      // The policy holds from when it is first in the document.
      const wasEmpty = !document.documentElement;
      const root = document.documentElement ?? document.appendChild(create('html'));
      root.appendChild(head).remove();
      if (wasEmpty) root.remove();
      delete Navigator.prototype.serviceWorker;
    }
    for (const name of lost) delete globalThis[name];
  }`;
}
