import type { BrowserHook } from 'praisonai-browser/plugin';
import { browserNameOf, findInstalled, locateBrowser } from '../locate.js';

const preflight: BrowserHook<'browser:preflight'> = async ({ plan: { browser } }) => {
  if (browser.engine !== 'playwright') return;
  const name = browserNameOf(browser);
  // If a browser is installed, skip loading Playwright, which is slow.
  if (!findInstalled(name, browser)) await locateBrowser(name, browser);
};

export default preflight;
