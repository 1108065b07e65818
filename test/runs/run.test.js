import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withStore } from '../../dist/runs/store/open.js';
import { createQuickCli, withRunClock } from '../cli/rig.js';
import { freePort } from '../support/cli.js';
import { done, newIn, refIn, startModel } from '../support/model.js';
import { addSignupForm, startSite } from '../support/site.js';

describe('run', () => {
  let site;
  let model;
  let cli;
  let form;
  let order;
  const start = (args, env = model.env) => cli.start('praisonai', ['browser', 'run', ...args], { env });
  const call = (args, env = model.env) => cli.call(['run', ...args], { env });
  const run = (goal, ...flags) => call([goal, '--url', form, ...flags]);
  const latest = async () => (await withStore(cli.home, (store) => store.list({ limit: 1 })))[0];
  const placeOrder = [['click', { target: 'text=Order' }]];

  before(async () => {
    [site, model] = await Promise.all([startSite(), startModel()]);
    cli = createQuickCli({ PRAISONAI_BROWSER_ENGINE: 'cdp' });
    form = addSignupForm(site);
    order = site.route('/order', '<button onclick="report(\'ordered\')">Order</button>');
  });
  after(async () => {
    await cli.dispose();
    model.stop();
    site.stop();
  });

  it('fills and submits a form in two model calls, and keeps the session', async () => {
    model.script(
      (request) => [
        ['type', { target: refIn(request, 'Full name'), text: 'Ada' }],
        ['type', { target: refIn(request, 'Email'), text: 'ada@example.com', submit: null }],
        ['select', { target: refIn(request, 'Plan'), option: 'Pro' }],
        ['check', { target: refIn(request, 'Accept terms') }],
        ['click', { target: refIn(request, 'Register') }],
      ],
      (request) => done(/Joined: .*/.exec(newIn(request))[0]),
    );
    const { code, json } = await run('Sign Ada up for Pro', '--json', '--screenshots', 'shots');
    assert.equal(code, 0);
    assert.equal(json.answer, 'Joined: Ada|ada@example.com|||Pro|on');
    assert.deepEqual([json.status, json.usage.model_calls, json.usage.input_tokens], ['completed', 2, 200]);
    assert.equal(readdirSync(join(cli.folder, 'shots')).length, 6);
    assert.match(
      (await cli.ok('history', json.session_id.slice(0, 8))).stdout,
      /fill textbox "Email" with "ada@example.com"/,
    );
  });

  it("fits a long page into Ollama's default window, and counts its steps as history does", async () => {
    const rows = Array.from({ length: 600 }, (_, row) => `<p>Item ${row} costs $${row}.50 <button>Add ${row}</button>`);
    const url = site.route('/long', rows.join(''));
    const look = (action, args) => [[action, args]];
    model.script(look('content', {}), look('scroll', { direction: 'down' }), look('snapshot', {}), done('Seen'));
    const env = { OLLAMA_HOST: model.env.OPENAI_BASE_URL };
    const { code, output } = await call(['Look around', '--url', url, '--model', 'ollama/m'], env);
    assert.equal(code, 0, output);
    assert.doesNotMatch(output, /too long/);
    assert.match(output, /Completed · 5 steps/);
    assert.match((await cli.ok('history', (await latest()).session_id)).stdout, /Took: +5 steps/);
  });

  it('runs literal steps with no model, and keeps nothing with --no-record', async () => {
    const before = await latest();
    const goal =
      'fill Full name with Ada L; select Pro from Plan; check Accept terms; click #register-btn; read the page';
    const { code, stdout } = await start([goal, '--url', form, '--no-record'], {}).result;
    assert.equal(code, 0);
    assert.match(stdout, /#register-btn matched no element, so a fallback was used/);
    assert.match(stdout, /Joined: Ada L\|\|\|\|Pro\|on/);
    assert.deepEqual(await latest(), before);
  });

  it('exits with 1 when the task fails, with no terminal escapes from the model', async () => {
    model.script(done('Sold \x1b]0;title\x07out', false));
    const { code, output } = await run('Buy it');
    assert.equal(code, 1);
    assert.match(output, /Sold out/);
    model.script([['scroll', { direction: 'down' }]]);
    const limited = await run('Buy it', '--max-steps', '2', '--json');
    assert.deepEqual([limited.code, limited.json.status, model.requests.length], [1, 'stopped', 2]);
  });

  it('exits with 2 and one message for bad input', async () => {
    writeFileSync(join(cli.folder, 'file'), '');
    const cases = [
      [[' ', '--url', form], /goal is empty/],
      [['press Enter', '--url', 'not a url'], /not a web address/],
      [['press Enter', '--url', form, '--max-steps', '0'], /max-steps/],
      [['Buy it', '--url', form], /OPENAI_API_KEY/, {}],
      [['fill Email with {{MAIL}}', '--url', form], /--secret MAIL/],
      [['upload gone.txt to Data', '--url', form], /No such file/],
      [['press Enter', '--url', form], /PRAISONAI_HOME/, { PRAISONAI_HOME: join(cli.folder, 'file', 'home') }],
    ];
    for (const [args, message, env] of cases) {
      const { code, stderr } = await call(args, env);
      assert.match(stderr, message);
      assert.doesNotMatch(stderr, /\n\s+at /);
      assert.equal(code, 2, stderr);
    }
  });

  it('names both a missing bridge and a missing model', async () => {
    const flags = ['--url', form, '--engine', 'extension', '--server-port', String(await freePort())];
    const { code, stderr } = await call(['Buy it', ...flags], {});
    assert.match(stderr, /Cannot reach PraisonAI Browser bridge[\s\S]*OPENAI_API_KEY/);
    assert.equal(code, 2);
  });

  it('exits with 0 on Ctrl+C while it waits for the browser', async () => {
    site.route('/json/version', () => void started.child.kill('SIGINT'));
    const started = start(['press Enter', '--url', form, '--cdp-url', site.origin, '--json']);
    const { code, json } = await started.result;
    assert.deepEqual([code, json.success, json.code], [0, false, 'CANCELLED']);
  });

  let clock;
  const faults = {
    'refuses the key': [{ status: 401, body: {} }, 2],
    'stays rate limited': [{ status: 429, body: {}, headers: { 'retry-after': '0' } }, 2],
    'returns 500': [{ status: 500, body: 'Oops', headers: { 'retry-after': '0.01' } }, 2],
    'resets, and then returns rubbish': [
      (_, response) => (model.requests.length === 2 ? void response.destroy() : { status: 200, body: '\0\0' }),
      2,
    ],
    stalls: [() => clock.runOut(), 3],
  };
  for (const [name, [reply, exitCode]] of Object.entries(faults)) {
    it(`exits with ${exitCode} when the endpoint ${name}, with no step lost or sent twice`, async () => {
      model.script(placeOrder, reply);
      const { code, output } = await withRunClock((given) => {
        clock = given;
        return call(['Place the order', '--url', order, '--timeout', String(clock.limitMs / 1000)]);
      });
      assert.equal(code, exitCode, output);
      assert.deepEqual(site.takeReports(), ['ordered']);
      const { status, steps, ended_at } = await latest();
      assert.deepEqual([status, steps, ended_at > 0], ['failed', 2, true]);
    });
  }

  for (const [signal, exitCode] of [
    ['SIGINT', 0],
    ['SIGKILL', null],
  ]) {
    it(`leaves the session cancelled after ${signal}`, async () => {
      model.script(placeOrder, () => void started.child.kill(signal));
      const started = start(['Place the order', '--url', order]);
      assert.equal((await started.result).code, exitCode);
      assert.deepEqual(site.takeReports(), ['ordered']);
      const { status, steps, ended_at } = await latest();
      assert.deepEqual([status, steps, ended_at > 0], ['cancelled', 2, true]);
    });
  }
});
