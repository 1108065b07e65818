import { type BrowserHook, type CheckResult, messageOf } from 'praisonai-browser/plugin';
import { browserNameOf, locateBrowser } from '../locate.js';
import type { Env } from '../types.js';

async function checkBrowser(home: string, env: Env): Promise<CheckResult> {
  try {
    const { name, executablePath } = await locateBrowser(browserNameOf({ options: {}, env }), { home, env });
    return { status: 'pass', message: `Playwright's ${name} is ${executablePath}`, details: { name, executablePath } };
  } catch (error) {
    const isInUse = env.PRAISONAI_BROWSER_ENGINE === 'playwright';
    return { status: isInUse ? 'fail' : 'warn', message: messageOf(error) };
  }
}

const doctor: BrowserHook<'browser:doctor'> = async ({ doctor: { home, caller } }) => [
  { name: 'playwright', group: 'chrome', run: () => checkBrowser(home, caller.env) },
];

export default doctor;
