import { openTab } from '../../dist/daemon/open.js';
import { conformance } from '../conformance/suite.js';
import { createCli } from '../support/cli.js';
import { chromeWith, launchWatched } from './support.js';

const NO_TERMINATION = 'Chrome does not let an extension stop a script';
const expectedFailures = {
  'stops a script that does not return': NO_TERMINATION,
  'leaves a page that is frozen': NO_TERMINATION,
};

/** The extension mostly runs in a Chrome that someone else started, which throttles and caches pages. */
const NOT_IN_EVERYDAY_CHROME = ['--disable-back-forward-cache', '--disable-*backgrounding*', '--disable-*-throttling'];

describe('through the bridge', () => {
  let cli;
  let chrome;
  let timeoutMs;

  /** The engine leaves its tabs open, and a frozen one would go on using a core. */
  async function closeWithItsTabs(tab) {
    await tab.close();
    await chrome.inWorker(
      'chrome.tabs.query({}).then((tabs) => chrome.tabs.remove(tabs.slice(1).map(({ id }) => id)))',
    );
  }

  before(async () => {
    cli = createCli();
    cli.env.CHROME_PATH = chromeWith(cli, { without: NOT_IN_EVERYDAY_CHROME });
    chrome = await launchWatched(cli);
  });
  // The expected failures end in a timeout, which need not take half a minute.
  beforeEach(function () {
    timeoutMs = this.currentTest.title.includes(NO_TERMINATION) ? 2000 : undefined;
  });
  // Once a tab's history is full, at 50 entries, Chrome drops those that an extension navigated from first.
  beforeEach(async function () {
    if (!this.currentTest.title.startsWith('goes back')) return;
    const reset = `({ id }) => chrome.debugger.sendCommand({ tabId: id }, 'Page.resetNavigationHistory')`;
    await chrome.inWorker(`chrome.tabs.query({}).then((tabs) => Promise.allSettled(tabs.map(${reset})))`);
  });
  after(() => cli.dispose());

  conformance('extension', {
    oneIn: 3,
    async open() {
      await chrome.openTab('about:blank');
      const request = { engine: 'extension', home: cli.home, env: cli.env, options: {} };
      const tab = await openTab(request, { scope: 'own', downloadDir: cli.folder });
      const perform = (action, call) => tab.perform(action, { timeoutMs, ...call });
      return { tab: { ...tab, perform }, close: () => closeWithItsTabs(tab) };
    },
    expectedFailures,
  });
});
