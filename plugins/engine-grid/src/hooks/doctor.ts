import type { BrowserHook, CheckResult } from 'praisonai-browser/plugin';
import { WebDriverEndpoint } from '../webdriver.js';

async function checkGrid(address: string | undefined): Promise<CheckResult> {
  if (!address) return { status: 'skip', message: 'PRAISONAI_GRID_URL is not set' };
  const endpoint = new WebDriverEndpoint(address);
  const { ready, message } = await endpoint.status();
  return { status: ready ? 'pass' : 'warn', message: `${endpoint.url}: ${message}` };
}

const doctor: BrowserHook<'browser:doctor'> = async ({ doctor: { caller } }) => [
  { name: 'grid', group: 'chrome', run: () => checkGrid(caller.env.PRAISONAI_GRID_URL) },
];

export default doctor;
