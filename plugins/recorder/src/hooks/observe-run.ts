import type { BrowserHook } from 'praisonai-browser/plugin';

const observeRun: BrowserHook<'browser:observe-run'> = async ({ started }) =>
  started.flags['record-video'] ? (await import('../subscriber.js')).recordRun(started) : undefined;

export default observeRun;
