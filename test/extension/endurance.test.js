// These wait for real time to pass.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { createCli } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { chromeWith, healthOf } from './support.js';

describe('the extension over time @slow', () => {
  const cli = createCli();
  let site;

  async function pay(command, env) {
    const url = site.route('/shop', `<button onclick="report('paid')">Pay</button>`);
    const { code, output } = await cli.run('praisonai-browser', [command, 'click "Pay"', '--url', url], { env });
    assert.deepEqual([code, site.takeReports()], [0, ['paid']], output);
    return output;
  }

  before(async () => {
    site = await startSite();
  });
  after(() => cli.dispose().finally(site.stop));

  it('is given up for cdp when Chrome takes it but never runs it', async () => {
    const output = await pay('launch', { CHROME_PATH: chromeWith(cli, { added: ['--disable-extensions'] }) });
    assert.match(output, /did not connect[\s\S]*Load unpacked[\s\S]*Using the cdp engine/);
  });

  it('does twenty runs back to back, and another after 90 s idle', async () => {
    await cli.ok('launch', '--engine', 'extension', '--url', 'about:blank');
    for (let count = 0; count < 20; count++) await pay('run');
    for (let second = 0; second < 90; second++) {
      await sleep(1000);
      assert.equal((await healthOf(cli)).extension_connections, 1, `after ${second} s`);
    }
    await pay('run');
  });
});
