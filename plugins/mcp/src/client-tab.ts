import { BrowserError, endedBy, proxyTab, type Tab } from 'praisonai-browser/plugin';

/** The client's tab, which opens when it is first needed, and again after it was closed or lost. */
export function clientTab(
  openTab: () => Promise<Tab>,
  defaults: { timeoutMs?: number },
): Tab & { open(): Promise<Tab> } {
  let opening: Promise<Tab> | undefined;
  const open = (): Promise<Tab> => {
    opening ??= openTab().catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return opening;
  };
  const close = async (): Promise<void> => {
    const closing = opening;
    opening = undefined;
    await closing?.then((tab) => tab.close()).catch(() => {});
  };
  const isLost = async (tab: Tab, error: unknown): Promise<boolean> => {
    if (!endedBy(error, 'TAB_CLOSED')) return endedBy(error, 'BROWSER_LOST');
    // The client may have other tabs besides the one that closed.
    return !(await tab.perform({ action: 'tabs' }, defaults).catch(() => undefined))?.data.length;
  };
  const perform: Tab['perform'] = async (action, call) => {
    const tab = await open();
    call?.signal?.throwIfAborted();
    try {
      return await tab.perform(action, { ...defaults, ...call });
    } catch (error) {
      if (!(await isLost(tab, error))) throw error;
      await close();
      const next = 'The next call opens a new tab. Earlier refs mean nothing there.';
      throw BrowserError.from(error).reworded((message) => `${message}\n${next}`);
    }
  };
  return { ...proxyTab(open, { perform, close }), open };
}
