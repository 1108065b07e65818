import { type BrowserHook, LocalBrowser } from 'praisonai-browser/plugin';

/** The video is encoded by a local Chrome, even when the run's browser is elsewhere. */
const preflight: BrowserHook<'browser:preflight'> = async ({ plan }) => {
  if (plan.options.recordVideo) new LocalBrowser(plan.browser).requireChrome();
};

export default preflight;
