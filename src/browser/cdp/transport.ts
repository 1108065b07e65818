/** A DevTools protocol connection: a socket, a pipe or `chrome.debugger`. */
export interface CdpTransport {
  /** Rejects with Chrome's own message, and when the connection ends. */
  send(method: string, params?: object, sessionId?: string): Promise<unknown>;
  /** Returns the function that stops listening. */
  on(listener: (method: string, params: unknown, sessionId: string | undefined) => void): () => void;
  readonly closed: Promise<void>;
}

/** The file system, as far as downloads need it. */
export interface DownloadStore {
  /** Where Chrome writes a download until it is finished. */
  readonly stagingDir: string;
  /** Where a download goes that no tab of ours started. */
  readonly strayDir: string;
  /** Moves a finished download into a folder, and gives its path. */
  keep(stagedName: string, suggestedName: string, folder: string): Promise<string>;
  write(base64: string, suggestedName: string, folder: string): Promise<string>;
}
