import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { executeJs, getConsole, getDom, getPages, openTab, readPage, waitForElement } from 'praisonai-browser';
import { createCli, freePort, ROOT } from '../support/cli.js';
import { processesWith } from '../support/processes.js';
import { addSignupForm, startSite } from '../support/site.js';

describe('the library', () => {
  let cli;
  let site;
  let options;
  before(async () => {
    cli = createCli();
    site = await startSite();
    options = { home: cli.home, engine: 'cdp', headless: true };
  });
  after(async () => {
    await cli.dispose();
    site.stop();
  });

  it('drives a tab in a throwaway browser, which is gone once the tab is disposed', async () => {
    const tab = await openTab(options);
    await tab.navigate(addSignupForm(site));
    await tab.select({ target: 'select', option: 'Pro' });
    await tab.check('[name=terms]');
    const { effects } = await tab.type('[name=city]', 'Paris', { submit: true, timeoutMs: 20_000 });
    assert.match(effects.page, /Joined: \|\|Paris\|\|Pro\|on/);
    await assert.rejects(tab.click('#absent', { patienceMs: 10 }), { code: 'NO_MATCH' });
    await assert.rejects(tab.click('p', { dubble: true }), { code: 'INVALID_INPUT' });
    await assert.rejects(tab.upload('p', ['absent.txt']), /No such file/);

    const children = spawnSync('ps', ['-ww', '-o', 'args=', '--ppid', String(process.pid)], {
      encoding: 'utf8',
    }).stdout;
    const profiles = [...children.matchAll(/--user-data-dir=(\S*praisonai-profile-\S+)/g)].map(([, path]) => path);
    await tab[Symbol.asyncDispose]();
    const removed = profiles.filter((path) => !existsSync(path));
    assert.equal(removed.length, 1);
    assert.deepEqual(processesWith(removed[0]), []);
    assert.equal(existsSync(cli.home), false);
  });

  it("reads the page commands' pages", async () => {
    const url = site.route('/late', '<p>Hello there<script>console.warn("careful")</script>');
    await cli.ok('navigate', url);
    const [{ id, ...page }] = await getPages(options);
    assert.equal(page.url, url);
    assert.equal(await readPage(id, { ...options, limit: 5 }), 'Hello');
    assert.match(JSON.stringify(await getDom(id, { ...options, depth: 6 })), /Hello there/);
    assert.deepEqual(
      (await getConsole(id, options)).map(({ text }) => text),
      ['careful'],
    );
    assert.deepEqual(await executeJs(id, 'Promise.resolve({ a: [1] })', options), { a: [1] });
    assert.equal(await waitForElement(id, 'p', options), true);
    assert.equal(await waitForElement(id, 'h1', { ...options, timeoutMs: 200 }), false);
    await assert.rejects(readPage('no-such-page', options), { name: 'BrowserError' });
  });

  it('works in the open tab on the extension engine, where no throwaway profile is asked for', async () => {
    const profile = 'paired';
    await cli.ok(
      'launch',
      '--profile',
      profile,
      '--url',
      addSignupForm(site),
      '--server-port',
      String(await freePort()),
    );
    const tab = await openTab({ home: cli.home, engine: 'extension' });
    const { effects } = await tab.type('[name=city]', 'Oslo', { submit: true });
    await tab.close();
    assert.match(effects.page, /Joined: \|\|Oslo/);
  });

  it('has types that accept right calls and refuse wrong ones', () => {
    const flags = '--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --target esnext --types node';
    const args = ['node_modules/typescript/bin/tsc', ...flags.split(' '), 'test/library/usage.ts'];
    const { status, stdout } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });
    assert.equal(status, 0, stdout);
  });
});
