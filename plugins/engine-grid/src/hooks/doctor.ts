import { type BrowserHook, type CheckResult, messageOf } from 'praisonai-browser/plugin';
import { WebDriverEndpoint } from '../webdriver.js';

async function checkGrid(address: string | undefined): Promise<CheckResult> {
  if (!address) return { status: 'skip', message: 'PRAISONAI_GRID_URL is not set' };
  try {
    const endpoint = new WebDriverEndpoint(address);
    const { ready, message } = await endpoint.status();
    return { status: ready ? 'pass' : 'warn', message: `${endpoint.url}: ${message}` };
  } catch (error) {
    return { status: 'fail', message: messageOf(error) };
  }
}

const doctor: BrowserHook<'browser:doctor'> = async ({ doctor: { caller } }) => [
  { name: 'grid', group: 'chrome', run: () => checkGrid(caller.env.PRAISONAI_GRID_URL) },
];

export default doctor;
