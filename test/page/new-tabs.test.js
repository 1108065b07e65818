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

    it(`does not hold up the opener whose process it shares, on ${engine}`, async () => {
      const opening = (path, script) =>
        `<button id=${path} onclick="window.open('${site.route(`/${path}`, `<script>${script}</script>`)}')">${path}</button>`;
      const opener = site.route(
        '/',
        opening('tells', "alert('Saved'); close()") + opening('asks', "report(confirm('Sure?'))"),
      );
      const tab = await openTab({ engine, home: cli.home, headless: true });
      try {
        await tab.navigate(opener);
        const { effects } = await tab.click('#asks');
        assert.deepEqual([effects.dialog.message, effects.pending], ['Sure?', undefined]);
        await tab.perform({ action: 'dialog', response: 'accept' });
        assert.deepEqual(site.takeReports(), ['true']);
        await tab.perform({ action: 'tabs', close: effects.newTab.id });
        const told = (await tab.click('#tells')).effects;
        assert.deepEqual([told.alerts, told.pending], [['Saved'], undefined]);
      } finally {
        await tab.close();
      }
    });
  }
});
