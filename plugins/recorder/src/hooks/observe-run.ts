import type { BrowserHook } from 'praisonai-browser/plugin';

const observeRun: BrowserHook<'browser:observe-run'> = async ({ started }) =>
  started.options.recordVideo ? (await import('../subscriber.js')).recordRun(started) : undefined;

export default observeRun;
