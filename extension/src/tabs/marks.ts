import { letGo } from './debugger.js';
import { replaceRules } from './network-rules.js';

/** Badges the toolbar button in a tab under control. Chrome clears the badge each time the tab navigates. */
export function markTab(tabId: number, inControl: boolean): void {
  const title = inControl ? 'PraisonAI is controlling this tab' : '';
  void Promise.allSettled([
    chrome.action.setBadgeText({ tabId, text: inControl ? 'ON' : '' }),
    chrome.action.setTitle({ tabId, title }),
  ]);
}

/** Noted where it outlasts the service worker, since the debugger's hold on a tab does too. */
export function noteHeldTabs(heldTabs: number[]): void {
  void chrome.storage.session.set({ heldTabs });
}

/** Lets go of whatever an earlier service worker held when it was stopped. */
export async function releaseLeftovers(): Promise<void> {
  const { heldTabs } = await chrome.storage.session.get<{ heldTabs: number[] }>({ heldTabs: [] });
  for (const tabId of heldTabs) markTab(tabId, false);
  await Promise.all([replaceRules([]), ...heldTabs.map(letGo)]);
  noteHeldTabs([]);
}
