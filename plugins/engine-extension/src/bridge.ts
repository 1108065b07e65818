import { Bridge, type BrowserRequest } from 'praisonai-browser/plugin';

export type BridgeClient = Awaited<ReturnType<Bridge['connect']>>;

export function bridgeOf(request: BrowserRequest): Bridge {
  return new Bridge(request, request.options['server-port'] as number | undefined);
}
