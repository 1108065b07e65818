import { awaitExtension, type BrowserHook, extensionBusy, requireBridge } from 'praisonai-browser/plugin';

const preflight: BrowserHook<'browser:preflight'> = async ({ plan: { browser, caller } }) => {
  if (browser.engine !== 'extension') return;
  const { patienceFor, serverPortOf } = await import('../browser.js');
  const address = requireBridge(browser, serverPortOf(browser));
  const health = await awaitExtension(address, patienceFor(address), caller.signal);
  if (health.extension_busy) throw extensionBusy();
};

export default preflight;
