import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { QUIET_ARGUMENTS } from '../../dist/browser/chrome/arguments.js';
import { freePort } from './cli.js';

/** A real WebDriver endpoint on loopback. `env` points the grid engine at it. */
export async function startChromedriver() {
  const port = await freePort();
  const driver = spawn('chromedriver', [`--port=${port}`], { stdio: ['ignore', 'pipe', 'ignore'] });
  await new Promise((resolve, reject) => {
    driver.on('error', reject).on('exit', () => reject(new Error('chromedriver did not start')));
    driver.stdout.on('data', (text) => String(text).includes('started successfully') && resolve());
  });
  const args = [...QUIET_ARGUMENTS, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const url = `http://127.0.0.1:${port}`;
  return {
    url,
    env: {
      PRAISONAI_GRID_URL: url,
      PRAISONAI_GRID_CAPABILITIES: JSON.stringify({ 'goog:chromeOptions': { args } }),
    },
    /** The browsers that are on loan. */
    sessions: async () => (await (await fetch(`${url}/sessions`)).json()).value,
    async stop() {
      await Promise.all([once(driver, 'exit'), fetch(`${url}/shutdown`).catch(() => driver.kill())]);
    },
  };
}
