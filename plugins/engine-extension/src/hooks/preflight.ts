import type { BrowserHook } from 'praisonai-browser/plugin';
import { bridgeOf } from '../bridge.js';

const preflight: BrowserHook<'browser:preflight'> = async ({ plan: { browser, caller } }) => {
  if (browser.engine === 'extension') await bridgeOf(browser).requireIdleExtension(caller.signal);
};

export default preflight;
