// These wait for real time to pass, so the default pattern leaves them out:
//   npx mocha --no-config --timeout 200000 test/extension/endurance.slow.js
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { openExtension, TOKEN } from '../bridge/support.js';
import { createCli } from '../support/cli.js';
import { done, startModel } from '../support/model.js';
import { startSite } from '../support/site.js';
import { bridgePortOf, healthOf, startBridge, untilIdle } from './support.js';

describe('the extension over time', () => {
  let site;
  let model;
  let cli;
  let url;

  before(async () => {
    [site, model] = await Promise.all([startSite(), startModel()]);
    url = site.route('/shop', `<button onclick="report('paid')">Pay</button>`);
  });
  beforeEach(() => {
    cli = createCli({ ...model.env, PRAISONAI_BROWSER_TOKEN: TOKEN });
  });
  afterEach(() => cli.dispose());
  after(() => {
    site.stop();
    model.stop();
  });

  it('does twenty runs back to back, and another after 90 s idle', async () => {
    await cli.ok('launch', '--engine', 'extension', '--url', url);
    const pay = async () => {
      model.script([['click', { target: 'button' }]], done('Paid'));
      await cli.ok('run', 'Pay the bill', '--url', url);
      assert.deepEqual(site.takeReports(), ['paid']);
    };
    for (let count = 0; count < 20; count++) await pay();
    for (let second = 0; second < 90; second++) {
      await sleep(1000);
      assert.equal((await healthOf(cli)).extension_connections, 1, `after ${second} s`);
    }
    await pay();
  });

  it('gives up after 30 s on an extension that never confirms', async () => {
    const bridge = await startBridge(cli, '--port', '0');
    try {
      await openExtension(bridgePortOf(cli));
      const { code, output } = await cli.browser('run', 'click "Pay"', '--url', url, '-v');
      assert.equal(code, 2);
      assert.match(output, /Warning: start_automation not confirmed/);
      assert.match(
        output,
        /No automation steps in 30s\n {2}Check: extension connected\? side panel stopped\? sessions=0\?/,
      );
      await untilIdle(cli);
    } finally {
      bridge.child.kill();
    }
  });
});
