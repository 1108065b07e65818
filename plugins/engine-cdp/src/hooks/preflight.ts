import { type BrowserHook, requireChrome } from 'praisonai-browser/plugin';
import { portToAttach } from '../connect.js';

const preflight: BrowserHook<'browser:preflight'> = async ({ plan: { browser } }) => {
  if (browser.engine === 'cdp' && !browser.cdpUrl && !(await portToAttach(browser))) requireChrome(browser.env);
};

export default preflight;
