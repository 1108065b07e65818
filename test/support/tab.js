import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openTab } from '../../dist/daemon/open.js';

/** A tab in a headless browser of its own. */
export async function openTemporaryTab(tabRequest = {}) {
  const home = mkdtempSync(join(tmpdir(), 'praisonai-tab-'));
  const browser = { engine: 'cdp', home, temporary: true, headless: true, options: {}, env: process.env };
  const tab = await openTab(browser, { scope: 'own', downloadDir: join(home, 'downloads'), ...tabRequest });
  return {
    tab,
    async close() {
      await tab.close();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
