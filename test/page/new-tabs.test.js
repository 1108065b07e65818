import assert from 'node:assert/strict';
import { openTab } from '../../dist/index.js';
import { createCli } from '../support/cli.js';
import { startSite } from '../support/site.js';

// Chrome does not hold a new tab back for an extension, so this is no conformance case.
describe('a new tab that speaks before it is looked at', () => {
  let cli;
  let site;
  before(async () => {
    [cli, site] = [createCli(), await startSite()];
  });
  after(async () => {
    await cli.dispose();
    site.stop();
  });

  for (const engine of ['cdp', 'playwright']) {
    it(`has its alert answered and its log kept, on ${engine}`, async () => {
      const popup = site.route('/popup', `<script>alert('Welcome'); console.log('Started')</script><h1>Inside</h1>`);
      const opener = site.route('/', `<a href="${popup}" target=_blank onclick="setTimeout(() => {}, 400)">Open</a>`);
      const tab = await openTab({ engine, home: cli.home, headless: true });
      try {
        await tab.navigate(opener);
        const { effects } = await tab.click('a');
        assert.deepEqual([effects.alerts, /# Inside/.test(effects.page)], [['Welcome'], true]);
        assert.match((await tab.perform({ action: 'console' })).message, /Started/);
      } finally {
        await tab.close();
      }
    });
  }
});
