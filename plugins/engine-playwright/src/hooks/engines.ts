import type { BrowserHook, Engine } from 'praisonai-browser/plugin';
import { BROWSER_NAMES } from '../locate.js';

const playwright: Engine = {
  name: 'playwright',
  description: 'Chromium, Firefox or WebKit, through Playwright',
  flags: {
    browser: {
      type: 'string',
      description: 'The browser to drive',
      default: 'chromium',
      options: BROWSER_NAMES,
      env: 'PRAISONAI_BROWSER_TYPE',
    },
  },
  ignores: {
    flags: ['--vision', '--screenshots', '--record-video', '--max-retries', '--extension'],
    advice: 'These options require --engine cdp.',
  },
  connect: async (request, context) => (await import('../browser.js')).connect(request, context),
};

const engines: BrowserHook<'browser:engines'> = async () => [playwright];

export default engines;
