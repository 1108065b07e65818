import type { TabRequest } from '../engine/engine.js';
import type { Tab } from '../page/tab.js';

export interface CdpTransport {
  send(method: string, params?: object, sessionId?: string): Promise<unknown>;
  on(listener: (method: string, params: unknown, sessionId: string | undefined) => void): () => void;
  readonly closed: Promise<void>;
}

export interface DownloadStore {
  readonly stagingDir: string;
  keep(stagedName: string, suggestedName: string, folder: string): Promise<string>;
  write(base64: string, suggestedName: string, folder: string): Promise<string>;
}

export interface CdpBrowser {
  version: string;
  openTab(request: TabRequest): Promise<Tab>;
}

export const CdpBrowser = {
  async connect(transport: CdpTransport, options: { downloads: DownloadStore }): Promise<CdpBrowser> {
    return (await import('../cdp/index.js' as string)).CdpBrowser.connect(transport, options);
  },
};
