import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createCli, ROOT } from '../support/cli.js';
import { done, startModel } from '../support/model.js';
import { startSite } from '../support/site.js';

describe('output that cannot be written', () => {
  let site;
  let model;
  let cli;
  let url;
  before(async () => {
    [site, model] = await Promise.all([startSite(), startModel()]);
    cli = createCli({ ...model.env, PRAISONAI_BROWSER_ENGINE: 'cdp' });
    url = site.route('/shop', `<button onclick="report('paid')">Pay</button>`);
  });
  after(async () => {
    await cli.dispose();
    model.stop();
    site.stop();
  });

  it('lets a run finish when its reader has left', async () => {
    // The retry is announced on standard error.
    model.script({ status: 500, body: 'Busy' }, [['click', { target: 'text=Pay' }]], done('Paid'));
    const { child, result } = cli.start('praisonai', ['browser', 'run', 'Pay the bill', '--url', url]);
    child.stdout.destroy();
    child.stderr.destroy();
    assert.deepEqual([(await result).code, site.takeReports()], [0, ['paid']]);
  });

  it('fails a command whose result went to a full disk, in the daemon or not', async function () {
    if (!existsSync('/dev/full')) this.skip();
    for (const args of [['navigate', url], ['sessions']]) {
      const full = openSync('/dev/full', 'w');
      const options = { env: cli.env, stdio: ['ignore', full, 'pipe'] };
      const child = spawn(process.execPath, [join(ROOT, 'bin/praisonai-browser.cjs'), ...args], options);
      closeSync(full);
      const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
      assert.match(stderr, /^Error: Cannot write the output \(ENOSPC.*\n$/);
      assert.equal(code, 2);
    }
  });
});
