import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import { createCli, ROOT } from '../support/cli.js';
import { done, newIn, startModel } from '../support/model.js';
import { eventually } from '../support/processes.js';
import { startSite } from '../support/site.js';

describe('a run in a terminal', () => {
  let site;
  let model;
  let cli;
  let url;

  /** Gives each answer once the terminal shows its question. */
  async function converse(args, answers) {
    const command = quote([process.execPath, join(ROOT, 'bin/praisonai-browser.cjs'), 'run', ...args, '--url', url]);
    const terminal = spawn('script', ['-qec', command, '/dev/null'], { cwd: cli.folder, env: cli.env });
    const closed = once(terminal, 'close');
    let shown = '';
    terminal.stdout.setEncoding('utf8').on('data', (text) => (shown += text));
    for (const [question, answer] of answers) {
      await eventually(() => shown.includes(question));
      terminal.stdin.write(`${answer}\n`);
    }
    const [code] = await closed;
    return { code, shown };
  }

  before(async function () {
    // Other systems' `script` takes other arguments.
    if (process.platform !== 'linux') this.skip();
    [site, model] = await Promise.all([startSite(), startModel()]);
    cli = createCli({ ...model.env, PRAISONAI_BROWSER_ENGINE: 'cdp' });
    url = site.route(
      '/shop',
      `<button onclick="report('saved')">Save</button><button onclick="report('paid')">Pay</button>`,
    );
  });
  after(async () => {
    await cli?.dispose();
    model?.stop();
    site?.stop();
  });

  it('hands over to the person, and passes on the reply', async () => {
    model.script([['handover', { reason: 'Enter the code' }]], done('In'));
    const { code, shown } = await converse(['Log in'], [['needs you: Enter the code', 'It is 4711']]);
    assert.equal(code, 0, shown);
    assert.match(newIn(model.requests[1]), /It is 4711/);
  });

  it('sends with --confirm only what the person agrees to', async () => {
    const answers = [
      ['"Save"? [y/N]', 'y'],
      ['"Pay"? [y/N]', ''],
    ];
    const { code, shown } = await converse(['click "Save"; click "Pay"', '--confirm'], answers);
    assert.deepEqual([code, site.takeReports()], [1, ['saved']], shown);
  });
});
