import type { BrowserHook, Engine } from 'praisonai-browser/plugin';

const extension: Engine = {
  name: 'extension',
  description: 'Your own Chrome, with its logins, through the PraisonAI extension',
  flags: { 'server-port': { type: 'integer', description: "The bridge's port, if not the one that it last had" } },
  ignores: {
    flags: ['--vision', '--screenshots', '--record-video', '--max-retries', '--headless', '--extension'],
    advice: 'These options require --engine cdp (or playwright/hybrid).',
  },
  keepsCurrentPage: true,
  connectsInCaller: true,
  connect: async (request, context) => (await import('../browser.js')).connect(request, context),
};

const engines: BrowserHook<'browser:engines'> = async () => [extension];

export default engines;
