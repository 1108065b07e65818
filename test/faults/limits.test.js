import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_GOAL_LENGTH } from '../../dist/agent/loop/plan.js';
import { MAX_REPLY_BYTES } from '../../dist/agent/model/exchange.js';
import { MAX_INPUT_BYTES } from '../../dist/system/files.js';
import { createCli } from '../support/cli.js';
import { startModel } from '../support/model.js';
import { startSite } from '../support/site.js';

describe('past a stated limit', () => {
  let site;
  let model;
  let cli;
  let url;

  before(async () => {
    [site, model] = await Promise.all([startSite(), startModel()]);
    cli = createCli({ ...model.env, PRAISONAI_BROWSER_ENGINE: 'cdp' });
    url = site.route('/plain', '<p>Hello');
  });
  after(async () => {
    await cli.dispose();
    model.stop();
    site.stop();
  });

  it('an input file or stream is refused', async () => {
    const input = 'x'.repeat(MAX_INPUT_BYTES + 1);
    writeFileSync(join(cli.folder, 'large'), input);
    const commands = [
      ['batch'],
      ['batch', 'large'],
      ['replay', 'large'],
      ['state', 'load', 'large'],
      ['run', '--goals', 'large', '--url', url],
    ];
    for (const args of commands) {
      const { code, stderr } = await cli.run('praisonai', ['browser', ...args], { input });
      assert.match(stderr, /larger than the limit of 20 MB/);
      assert.equal(code, 2);
    }
  });

  it("a goal and a model's reply are refused", async () => {
    const long = await cli.browser('run', 'x'.repeat(MAX_GOAL_LENGTH + 1), '--url', url);
    assert.match(long.stderr, /goal is longer than/);
    model.script('x'.repeat(MAX_REPLY_BYTES));
    const wordy = await cli.browser('run', 'Say hello', '--url', url);
    assert.match(wordy.stderr, /over the limit of 8 MB/);
    assert.deepEqual([long.code, wordy.code, model.requests.length], [2, 2, 1]);
  });

  it('frames are cut, with a mark', async () => {
    const nested = site.route('/nested', ({ url: { searchParams } }) => {
      const depth = Number(searchParams.get('depth'));
      return `<p>Level ${depth}.</p>${depth < 12 ? `<iframe src="?depth=${depth + 1}" width=100% height=600></iframe>` : ''}`;
    });
    await cli.ok('navigate', nested);
    const { stdout } = await cli.ok('snapshot', '--full');
    assert.match(stdout, /A frame that could not be read/);
    assert.doesNotMatch(stdout, /Level 11/);
  });

  it("a page's text is cut, with a mark", async () => {
    const script = `document.querySelector('p').textContent = 'a'.repeat(10_000_000) + ' The end'`;
    const hidden = 'content-visibility: auto; contain-intrinsic-size: 20px; margin-top: 9000px';
    await cli.ok('navigate', site.route('/large', `<p style="${hidden}"></p><script>${script}</script>`));
    const { stdout } = await cli.ok('snapshot', '--full');
    assert.doesNotMatch(stdout.slice(-300), /The end/);
    assert.match(stdout.slice(-300), /more than 10 million characters, and is cut here/);
  });
});
