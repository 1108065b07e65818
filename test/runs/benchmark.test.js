import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createQuickCli } from '../cli/rig.js';
import { done, startModel } from '../support/model.js';
import { startSite } from '../support/site.js';
import { solve } from './solutions.js';

describe('benchmark', function () {
  this.timeout(400_000);
  let model;
  let cli;
  before(async () => {
    model = await startModel();
    cli = createQuickCli(model.env);
  });
  after(async () => {
    await cli.dispose();
    model.stop();
  });
  const benchmark = (...args) => cli.browser('benchmark', ...args);

  it('says that there is nothing to report at first', async () => {
    assert.match((await benchmark('report')).stdout, /No benchmark has been run/);
  });

  it('has at least 20 tasks, each of which can be passed in its ideal number of steps', async () => {
    model.script(solve());
    const { code, json } = await benchmark('run', '--concurrency', '4', '--model', 'solver', '--json');
    assert.deepEqual(
      json.tasks.filter(({ passed, steps, ideal_steps }) => !passed || steps !== ideal_steps),
      [],
    );
    assert.equal(code, 0);
    assert.ok(json.tasks.length >= 20);
    assert.ok(json.tasks.filter(({ category }) => category === 'long').length >= 10);
    assert.equal(json.tasks.length, (await benchmark('list', '--json')).json.tasks.length);
    assert.equal(json.summary.tokens, model.requests.length * 110);
  });

  it('passes no task on a bare claim of success', async () => {
    model.script(done('It is done. The number is C-1.'));
    const { code, json } = await benchmark('run', '--concurrency', '4', '--model', 'boaster', '--json');
    assert.deepEqual([code, json.summary.passed, json.summary.false_successes], [1, 0, json.planned]);
  });

  it('fails a task that was done together with something else, and names what differs', async () => {
    const add = (product, text) => ['type', { target: `"Quantity" in "${product}"`, text, submit: true }];
    model.script(solve({ 'add-to-cart': [add('Blue mug', '3'), ['back'], add('Desk lamp', '1')] }));
    const { code, stdout } = await benchmark('quick', '--concurrency', '4', '--model', 'clumsy', '-o', 'quick.csv');
    assert.equal(code, 1);
    assert.match(stdout, /✗ add-to-cart .*The site has cart .*"Desk lamp":1/s);
    assert.match(stdout, /All +4\/5 \(80%\) +1 /);
    assert.match(readFileSync(join(cli.folder, 'quick.csv'), 'utf8'), /^add-to-cart,shopping,false,true,/m);
  });

  it('compares the earlier runs', async () => {
    const { stdout } = await benchmark('report');
    assert.match(stdout, /solver +cdp +built-in +(\d+)\/\1 \(100%\) +0 .*\n.*boaster +cdp +built-in +0\/.*\n.*clumsy/);
    const refused = await benchmark('report', 'quick.csv');
    assert.deepEqual([refused.code, /is not a benchmark result/.test(refused.stderr)], [2, true]);
  });

  it("judges a user's tasks by what they expect", async () => {
    const site = await startSite();
    const url = site.route('/shop', '<p>Open   today</p>');
    const expects = ['open today', 'Closed', 'url: /shop', 'url: /cart', 'answer: closed', 'answer: today', ''];
    const rows = expects.map((expect) => `Is it open?;${url};${expect}`);
    writeFileSync(join(cli.folder, 'own.csv'), ['Goal;URL;Expect', ...rows].join('\r\n'));
    model.script(done('Closed'));
    const { json } = await benchmark('run', 'own.csv', '--concurrency', '4', '--json').finally(site.stop);
    assert.deepEqual(
      json.tasks.map(({ passed }) => passed),
      [true, false, true, false, true, false, true],
    );
    assert.equal(json.summary.unverified, 1);
  });

  it('refuses a check that cannot fail, and an output that would be lost or replace the tasks', async () => {
    const tasks = (expect) => `goal,url,expect\nIs it open?,about:blank,${expect}\n`;
    model.script(done('Yes'));
    for (const [expect, output, cause] of [
      ['answer:', 'scores.json', /line 2: expect has no text/],
      ['answer: yes', './bad.csv', /would replace the tasks/],
      ['answer: yes', 'bad.csv/scores.json', /Cannot write/],
    ]) {
      writeFileSync(join(cli.folder, 'bad.csv'), tasks(expect));
      const { code, stderr } = await benchmark('run', 'bad.csv', '--output', output);
      assert.deepEqual([code, cause.test(stderr), model.requests.length], [2, true, 0], stderr);
    }
  });

  it('writes a template that it can read, and never over a file', async () => {
    await cli.ok('benchmark', 'template');
    const { json, stderr } = await benchmark('list', 'benchmark.csv', '--json');
    assert.deepEqual([json.tasks.length, stderr], [3, '']);
    assert.equal((await benchmark('template')).code, 2);
  });

  it('says before it starts that it needs a model', async () => {
    const env = { OPENAI_BASE_URL: '', OPENAI_API_KEY: '' };
    const { code, stderr } = await cli.call(['benchmark', 'quick'], { env });
    assert.deepEqual([code, /No model is set up/.test(stderr)], [2, true]);
  });
});
