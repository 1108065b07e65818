import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { daemonStatus } from '../../dist/daemon/ipc/remote.js';
import { openTab } from '../../dist/daemon/open.js';
import { createCli } from '../support/cli.js';

describe('a browser with a window', () => {
  let screen;
  let cli;
  before(async function () {
    screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
    await once(screen, 'spawn').catch(() => this.skip());
    const [number] = await once(screen.stdout, 'data');
    const DISPLAY = `:${Number(number)}`;
    cli = createCli({ DISPLAY, WAYLAND_DISPLAY: '', BROWSER_HEADLESS: '', PRAISONAI_BROWSER_IDLE_TIMEOUT: '0.2' });
  });
  after(async () => {
    await cli?.dispose();
    screen.kill();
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
