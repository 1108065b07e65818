import { type BrowserHook, LocalBrowser } from 'praisonai-browser/plugin';

const preflight: BrowserHook<'browser:preflight'> = async ({ plan: { browser } }) => {
  const local = new LocalBrowser(browser);
  if (browser.engine === 'cdp' && !browser.cdpUrl && !(await local.portToAttach())) local.requireChrome();
};

export default preflight;
