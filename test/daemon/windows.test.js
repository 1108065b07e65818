import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { daemonStatus } from '../../dist/daemon/ipc/remote.js';
import { openTab } from '../../dist/daemon/open.js';
import { createCli } from '../support/cli.js';
import { startScreen } from '../support/screen.js';

describe('a browser with a window', () => {
  let screen;
  let cli;
  before(async function () {
    screen = await startScreen(this);
    cli = createCli({ ...screen.env, PRAISONAI_BROWSER_IDLE_TIMEOUT: '0.2' });
  });
  after(async () => {
    await cli?.dispose();
    screen?.[Symbol.dispose]();
  });

  it('closes with the run that opened it', async () => {
    const request = { engine: 'cdp', home: cli.home, options: {}, env: cli.env };
    const tab = await openTab(request, { scope: 'own', downloadDir: cli.folder });
    assert.equal((await daemonStatus(cli.home)).browsers[0].headless, false);
    await tab.close();
    assert.deepEqual((await daemonStatus(cli.home))?.browsers ?? [], []);
  });

  it('keeps the daemon from going idle', async () => {
    await cli.ok('js', 'window.kept = "still here"');
    await delay(1000);
    assert.equal((await cli.ok('js', 'kept')).output, 'still here\n');
    assert.match((await cli.browser('back', '--headless')).stderr, /already running with a window/);
  });
});
