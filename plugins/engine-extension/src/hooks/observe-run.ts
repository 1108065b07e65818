import type { BrowserHook } from 'praisonai-browser/plugin';

const observeRun: BrowserHook<'browser:observe-run'> = async ({ started }) => {
  if (started.browser.engine !== 'extension') return undefined;
  const { sessionOfRun } = await import('../session.js');
  return sessionOfRun(started.run.id)?.follow(started);
};

export default observeRun;
