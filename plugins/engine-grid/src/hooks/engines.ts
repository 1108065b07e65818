import type { BrowserHook, Engine } from 'praisonai-browser/plugin';
import { GRID_FLAGS } from '../options.js';

const grid: Engine = {
  name: 'grid',
  description: 'A Chrome or Edge borrowed from Selenium Grid or another WebDriver endpoint',
  flags: GRID_FLAGS,
  ignores: { flags: ['--extension'], advice: 'These options require --engine cdp.' },
  connectsInCaller: true,
  connect: async (request, context) => (await import('../connect.js')).connect(request, context),
};

const engines: BrowserHook<'browser:engines'> = async () => [grid];

export default engines;
