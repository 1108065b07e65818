import { messageOf } from '../../../src/errors.js';
import { EMPTY_VIEW, type View } from '../shared.js';
import { show } from './display.js';

type Start = (goal: string, tab: chrome.tabs.Tab) => Promise<void>;

const MENUS = {
  automate: 'Automate this page…',
  screenshot: 'Save a screenshot',
  summarize: 'Summarize this page',
  extract: "Extract this page's data",
};

const GOALS: Record<string, string> = {
  summarize: 'Summarize this page. Do not change anything on it.',
  extract: 'List the main data on this page, one record a line. Do not change anything on it.',
};

async function saveScreenshot({ windowId }: chrome.tabs.Tab): Promise<void> {
  try {
    const url = await chrome.tabs.captureVisibleTab(windowId, { format: 'png' });
    const time = new Date().toISOString().replace(/[:T]/g, '-').slice(0, 19);
    await chrome.downloads.download({ url, filename: `praisonai-${time}.png` });
  } catch (error) {
    show({ notice: `No screenshot was saved: ${messageOf(error)}` });
  }
}

/** Chrome allows this only in the user's gesture, so nothing may be awaited before it. */
function openPanel({ windowId }: chrome.tabs.Tab): void {
  chrome.sidePanel.open({ windowId }).catch(() => {});
}

export function listenForShortcuts(start: Start): void {
  void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });

  chrome.runtime.onInstalled.addListener(async () => {
    await chrome.contextMenus.removeAll();
    const contexts: ['page', 'selection'] = ['page', 'selection'];
    // On Chrome's own pages a goal would get a blank tab, and summarize that.
    const documentUrlPatterns = ['*://*/*', 'file:///*'];
    for (const [id, title] of Object.entries(MENUS)) {
      chrome.contextMenus.create({ id, title, contexts, documentUrlPatterns });
    }
  });

  chrome.contextMenus.onClicked.addListener(async ({ menuItemId }, tab) => {
    if (!tab) return;
    if (menuItemId === 'screenshot') return saveScreenshot(tab);
    openPanel(tab);
    const goal = GOALS[menuItemId];
    if (goal) await start(goal, tab);
  });

  chrome.commands.onCommand.addListener(async (command, tab) => {
    if (!tab) return;
    if (command === 'save-screenshot') return saveScreenshot(tab);
    openPanel(tab);
    const { draft } = await chrome.storage.session.get<View>(EMPTY_VIEW);
    if (draft.trim()) await start(draft, tab);
  });
}
