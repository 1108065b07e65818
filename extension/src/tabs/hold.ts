import type { Outcome } from '../../../src/bridge/protocol.js';
import { createTab, Refs, type Tab } from '../../../src/page/index.js';
import { addressOf, canControl } from '../tabs/debugger.js';
import { Downloads } from '../tabs/downloads.js';
import { NetworkRules } from './network-rules.js';
import { TabFamily } from './tab-family.js';

export interface TabChoice {
  /** Default: the active tab of the window that was last in front. */
  tabId?: number;
  allowedDomains?: string[];
}

export interface HeldTab {
  tab: Tab;
  downloads: Downloads;
  release(): Promise<void>;
}

async function activeTab(): Promise<chrome.tabs.Tab | undefined> {
  const [inFront] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  return inFront ?? (await chrome.tabs.query({ active: true, windowType: 'normal' }))[0];
}

/** The tab that was given or, if that cannot be controlled, a blank one beside it. */
async function chooseTab(tabId: number | undefined): Promise<number> {
  const given = tabId === undefined ? await activeTab() : await chrome.tabs.get(tabId);
  if (given && canControl(addressOf(given))) return given.id as number;
  const url = 'about:blank';
  const blank = given
    ? await chrome.tabs.create({ url, windowId: given.windowId })
    : (await chrome.windows.create({ url }))?.tabs?.[0];
  return blank?.id as number;
}

/**
 * Takes control of a tab. A goal is `pinned` to it; page commands go on in a blank tab if it is closed.
 * `onLost` is called if the person ends the control, or a goal's last tab is closed or crashes.
 */
export async function holdTab(
  { tabId, allowedDomains }: TabChoice,
  pinned: boolean,
  onLost: (outcome: Outcome) => void,
): Promise<HeldTab> {
  const [first, { refsUsed }] = await Promise.all([
    chooseTab(tabId),
    chrome.storage.session.get<{ refsUsed: number }>({ refsUsed: 0 }),
  ]);
  const rules = await NetworkRules.apply(first, allowedDomains);
  const downloads = new Downloads();
  const family = new TabFamily(first, {
    downloads,
    rules,
    allowedDomains,
    onDismissed: () => onLost({ status: 'stopped', error: "Control was cancelled in Chrome's own bar." }),
    onEmpty: (error) => pinned && onLost({ status: 'cancelled', ...error.toJSON() }),
  });
  // Page commands cannot tell that they have a new session, so their refs go on counting.
  const refs = new Refs(pinned ? 0 : refsUsed);
  const tab = createTab(family, { pageId: pinned ? String(first) : undefined, allowedDomains, refs });
  void tab.lost?.then((error) => error.code === 'BROWSER_LOST' && onLost({ status: 'failed', ...error.toJSON() }));
  const release = async (): Promise<void> => {
    downloads.close();
    await Promise.allSettled([tab.close(), pinned || chrome.storage.session.set({ refsUsed: refs.count })]);
    await rules.lift();
  };
  try {
    await family.claim(first);
  } catch (error) {
    await release();
    throw error;
  }
  return { tab, downloads, release };
}
