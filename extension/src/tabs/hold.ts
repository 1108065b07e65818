import type { Outcome } from '../../../src/bridge/protocol.js';
import { createTab } from '../../../src/page/executor.js';
import { Refs } from '../../../src/page/refs.js';
import type { Tab } from '../../../src/page/tab.js';
import { addressOf } from './debugger.js';
import { Downloads } from './downloads.js';
import { NetworkRules } from './network-rules.js';
import { canControl, OffLimits } from './refusals.js';
import { TabFamily } from './tab-family.js';
import { leavingWarnings } from './warnings.js';

export interface TabChoice {
  /** Default: the active tab of the window that was last in front. */
  tabId?: number;
  allowedDomains?: string[];
}

interface HoldRequest extends TabChoice {
  /** A goal is pinned to its tab. Page commands go on in a blank one if theirs is closed. */
  pinned: boolean;
  /** The person ended the control, or a goal's last tab is closed or has crashed. */
  onLost(outcome: Outcome): void;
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

async function openBlankBeside(given: chrome.tabs.Tab | undefined): Promise<number> {
  const url = 'about:blank';
  const blank = given
    ? await chrome.tabs.create({ url, windowId: given.windowId })
    : (await chrome.windows.create({ url }))?.tabs?.[0];
  return blank?.id as number;
}

/** Takes control of a tab or, if that cannot be controlled, of a blank one beside it. */
export async function holdTab({ tabId, ...terms }: HoldRequest): Promise<HeldTab> {
  const given = tabId === undefined ? await activeTab() : await chrome.tabs.get(tabId);
  try {
    if (given && canControl(addressOf(given))) return await hold(given.id as number, terms);
  } catch (error) {
    if (!(error instanceof OffLimits)) throw error;
  }
  return hold(await openBlankBeside(given), terms);
}

async function hold(first: number, { allowedDomains, pinned, onLost }: HoldRequest): Promise<HeldTab> {
  const { refsUsed } = await chrome.storage.session.get<{ refsUsed: number }>({ refsUsed: 0 });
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
  return { tab: leavingWarnings(tab), downloads, release };
}
