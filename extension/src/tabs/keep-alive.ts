/** Well within the 30 s that Chrome gives an idle worker. A page that is soon left again is spared the script. */
const INJECT_AFTER_MS = 5000;

const held = new Map<number, { timer: ReturnType<typeof setTimeout>; port?: chrome.runtime.Port }>();

/** Has the keep-alive script put into a tab's current document. */
export function keepAliveFrom(tabId: number): void {
  stopKeepAlive(tabId);
  // Pages such as about:blank take no scripts.
  const inject = (): unknown =>
    chrome.scripting.executeScript({ target: { tabId }, files: ['content.js'] }).catch(() => {});
  held.set(tabId, { timer: setTimeout(inject, INJECT_AFTER_MS) });
}

export function stopKeepAlive(tabId: number): void {
  const { timer, port } = held.get(tabId) ?? {};
  clearTimeout(timer);
  port?.disconnect();
  held.delete(tabId);
}

export function adoptKeepAlive(port: chrome.runtime.Port): void {
  const entry = held.get(port.sender?.tab?.id ?? -1);
  if (!entry || entry.port) {
    port.disconnect();
    return;
  }
  entry.port = port;
  // Unless it is read, Chrome logs an error for each page that moves into the back-forward cache.
  port.onDisconnect.addListener(() => void chrome.runtime.lastError);
}
