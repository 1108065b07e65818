import { unlessAborted } from '../../../src/deadline.js';
import { proxyTab } from '../../../src/page/proxy.js';
import type { Tab } from '../../../src/page/tab.js';
import { TabDebugger } from './debugger.js';
import { OffLimits } from './refusals.js';

const BLANK_MS = 10_000;

async function showBlank(tabId: number): Promise<void> {
  const { promise: committed, resolve } = Promise.withResolvers<void>();
  const onCommitted = (to: { tabId: number; url: string }): unknown =>
    to.tabId === tabId && to.url === 'about:blank' && resolve();
  chrome.webNavigation.onCommitted.addListener(onCommitted);
  try {
    await chrome.tabs.update(tabId, { url: 'about:blank' });
    await unlessAborted(committed, AbortSignal.timeout(BLANK_MS));
  } finally {
    chrome.webNavigation.onCommitted.removeListener(onCommitted);
  }
}

/** On a security warning Chrome refuses every command, even one that would leave it. So `navigate` steps off first. */
export function leavingWarnings(tab: Tab): Tab {
  const perform: Tab['perform'] = (action, call) => {
    const startedAt = performance.now();
    return tab.perform(action, call).catch(async (error) => {
      const wasRefused = error instanceof OffLimits && !TabDebugger.hasNavigated(error.tabId, startedAt);
      if (!wasRefused || action.action !== 'navigate') throw error;
      await showBlank(error.tabId);
      return tab.perform(action, call);
    });
  };
  return proxyTab(tab, { perform });
}
