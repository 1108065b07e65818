import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { requireChrome } from '../../dist/browser/chrome/find.js';
import { daemonStatus } from '../../dist/daemon/ipc/remote.js';
import { createCli } from '../support/cli.js';
import { descendantsOf, eventually, processesWith } from '../support/processes.js';
import { startSite } from '../support/site.js';
import { kill, untilGone } from './kills.js';

describe('a run whose browser is not up yet', () => {
  let site;
  let cli;
  let url;

  /** Calls `strike` while Chrome's launcher waits, and lets the launcher go on afterwards. */
  async function runAndStrike(strike) {
    let struck;
    let family;
    const atLaunch = async () => {
      const daemon = await daemonStatus(cli.home);
      family = descendantsOf(daemon.pid);
      const browser = family.filter(({ parent }) => parent === daemon.pid);
      strike({ daemon: [daemon], browser, CLI: [running.child] });
    };
    site.route('/launching', async () => {
      struck ??= atLaunch();
      await struck;
      return '';
    });
    const running = cli.start('praisonai', ['browser', 'run', 'click "Pay"', '--url', url, '--json']);
    return Object.assign(await running.result, { family });
  }

  before(async () => {
    site = await startSite();
    url = site.route('/shop', `<button onclick="report('paid')">Pay</button>`);
    cli = createCli({ PRAISONAI_BROWSER_ENGINE: 'cdp' });
    cli.env.CHROME_PATH = join(cli.folder, 'chrome');
    const wait = `"${process.execPath}" -e 'fetch("${site.origin}/launching")'`;
    const script = `#!/bin/sh\n${wait}\nexec "${requireChrome(process.env)}" "$@"\n`;
    writeFileSync(cli.env.CHROME_PATH, script, { mode: 0o755 });
  });
  afterEach(async () => {
    await cli.ok('close', '--all');
    await eventually(() => processesWith(cli.folder).length === 0);
  });
  after(async () => {
    await cli.dispose();
    site.stop();
  });

  it('exits with 2 when the browser is killed', async () => {
    const { code, stdout, family } = await runAndStrike(({ browser }) => kill(browser));
    assert.match(stdout, /Chrome exited as it started/);
    assert.deepEqual([code, site.takeReports()], [2, []]);
    await untilGone(family);
  });

  it('starts another daemon when the first is killed, since nothing was sent yet', async () => {
    const { code, output, family } = await runAndStrike(({ daemon }) => kill(daemon));
    assert.deepEqual([code, site.takeReports()], [0, ['paid']], output);
    await untilGone(family);
  });

  for (const [name, exitCode] of Object.entries({ SIGINT: 0, SIGTERM: 1, SIGHUP: 1 })) {
    it(`stops in good order on ${name}, though it started the daemon itself`, async () => {
      const { code, stdout } = await runAndStrike(({ CLI: [child] }) => child.kill(name));
      assert.deepEqual([code, site.takeReports()], [exitCode, []]);
      assert.equal(JSON.parse(stdout).code, 'CANCELLED');
    });
  }

  it('does nothing once the CLI is killed, and leaves the browser fit for the next run', async () => {
    const { signal } = await runAndStrike(({ CLI }) => kill(CLI));
    await cli.ok('run', 'click "Pay"', '--url', url);
    assert.deepEqual([signal, site.takeReports()], ['SIGKILL', ['paid']]);
  });
});
