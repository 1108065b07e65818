import { type BrowserHook, type CheckResult, type Env, messageOf } from 'praisonai-browser/plugin';
import { browserNameOf, locateBrowser } from '../locate.js';

async function checkBrowser(env: Env): Promise<CheckResult> {
  try {
    const { name, executablePath } = await locateBrowser(browserNameOf({ options: {}, env }), env);
    return { status: 'pass', message: `Playwright's ${name} is ${executablePath}`, details: { name, executablePath } };
  } catch (error) {
    const isInUse = env.PRAISONAI_BROWSER_ENGINE === 'playwright';
    return { status: isInUse ? 'fail' : 'warn', message: messageOf(error) };
  }
}

const doctor: BrowserHook<'browser:doctor'> = async ({ doctor: { caller } }) => [
  { name: 'playwright', group: 'chrome', run: () => checkBrowser(caller.env) },
];

export default doctor;
