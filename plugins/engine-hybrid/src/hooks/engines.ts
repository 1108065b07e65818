import type { BrowserHook, Engine } from 'praisonai-browser/plugin';
import { choose } from '../choose.js';

const hybrid: Engine = {
  name: 'hybrid',
  description: 'The extension if it is connected and idle, else cdp, else Playwright',
  ignores: {
    flags: ['--vision', '--screenshots', '--record-video', '--max-retries', '--extension'],
    advice: 'These options require --engine cdp.',
  },
  choose,
};

const engines: BrowserHook<'browser:engines'> = async () => [hybrid];

export default engines;
