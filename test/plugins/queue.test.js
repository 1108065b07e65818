import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute } from '../cli/rig.js';
import { createCli, freePort, ROOT } from '../support/cli.js';
import { done, shownIn, startModel } from '../support/model.js';
import { eventually } from '../support/processes.js';
import { startSite } from '../support/site.js';

describe('the queue', function () {
  this.timeout(180_000);
  const workers = [];
  let site;
  let model;
  let cli;
  let redis;
  let port;
  let name;

  const askRedis = (...args) => spawnSync('redis-cli', ['-p', port, ...args], { encoding: 'utf8' }).stdout;
  async function startRedis(appendonly = 'yes') {
    const settings = ['--appendonly', appendonly, '--appendfsync', 'always', '--rdbcompression', 'no'];
    redis = spawn('redis-server', ['--bind', '127.0.0.1', '--port', port, '--dir', cli.folder, ...settings], {
      stdio: 'ignore',
    });
    await eventually(() => askRedis('ping').trim() === 'PONG');
  }
  const stopRedis = () => redis.kill('SIGKILL') && once(redis, 'exit');

  before(async function () {
    if (spawnSync('redis-server', ['--version']).error) {
      this.skip();
    }
    [site, model, port] = await Promise.all([startSite(), startModel(), freePort().then(String)]);
    cli = createCli({ ...model.env, PRAISONAI_REDIS_URL: `redis://127.0.0.1:${port}` });
    await startRedis();
    const link = [join(ROOT, 'bin/praisonai.cjs'), 'plugins', 'link', '--no-install', join(ROOT, 'plugins/queue')];
    execFileSync(process.execPath, link, { env: cli.env, stdio: 'pipe' });
    site.route('/item', ({ url }) => `<script>report(${Number(url.searchParams.get('n'))})</script>`);
  });
  beforeEach(() => {
    name = `test-${Math.random()}`;
    site.takeReports();
  });
  afterEach(() => {
    for (const { child } of workers.splice(0)) child.kill('SIGKILL');
  });
  after(async () => {
    if (!cli) return;
    await stopRedis();
    await cli.dispose();
    site.stop();
    model.stop();
  });

  async function queue(command, ...args) {
    const { default: Command } = await import(`../../plugins/queue/dist/commands/browser/queue/${command}.js`);
    return execute(Command, [...args, '--queue', name], cli);
  }
  /** Kills a worker, and lets its leases run out now. */
  async function kill({ child, result }, leaseSeconds) {
    child.kill('SIGKILL');
    await result;
    const locks = askRedis('keys', `praisonai:${name}:*:lock`).trim().split('\n');
    const its = locks.filter((lock) =>
      askRedis('hget', lock.replace(/:lock$/, ''), 'progress').includes(`:${child.pid}"`),
    );
    for (const lock of its) assert.ok(Number(askRedis('pttl', lock)) <= leaseSeconds * 1000);
    askRedis('del', ...its, `praisonai:${name}:stalled-check`);
  }
  const status = async () => (await queue('status', '--json')).json;
  function startWorker(args, env) {
    const worker = cli.start('praisonai', ['browser', 'queue', 'work', '--queue', name, ...args], { env });
    workers.push(worker);
    return worker;
  }
  function save(file, ...lines) {
    writeFileSync(join(cli.folder, file), lines.join('\n'));
    return file;
  }
  async function addItems(count) {
    const numbers = Array.from({ length: count }, (_, index) => index + 1);
    const rows = numbers.map((n) => `Handle item ${n},${site.origin}/item?n=${n}`);
    const added = await queue('add', '--goals', save('goals.csv', 'goal,url', ...rows));
    assert.equal(added.code, 0, added.output);
    return numbers;
  }
  const visits = () =>
    site
      .takeReports()
      .map(Number)
      .sort((a, b) => a - b);
  function storedInRedis() {
    askRedis('save');
    return readFileSync(join(cli.folder, 'dump.rdb'), 'latin1');
  }

  it('does not call a queue with no jobs complete', async () => {
    const { code, stderr } = await queue('results');
    assert.deepEqual([code, /has no jobs/.test(stderr)], [1, true]);
  });

  it('does not count a job as failed whose order was accepted and not confirmed', async () => {
    const url = site.route('/quiet-shop', '<button onclick="report(1)">Order</button>');
    await queue('add', '--goals', save('order.csv', 'goal,url', `"click Order; expect ""Confirmed""",${url}`));
    await startWorker(['--until-empty']).result;
    const { failed, interrupted } = await status();
    assert.deepEqual([failed, interrupted, visits()], [0, 1, [1]]);
  });

  it('says that a password is wrong, without repeating it', async () => {
    const { code, stderr } = await queue('status', '--redis', `redis://nobody:hunter2@127.0.0.1:${port}`);
    assert.deepEqual([code, /Give its user and password/.test(stderr), stderr.includes('hunter2')], [2, true, false]);
  });

  it('accounts for every job when one of two workers is killed, and repeats its jobs only on request', async () => {
    const numbers = await addItems(10);
    let release;
    const killed = new Promise((resolve) => {
      release = resolve;
    });
    model.script((request) => (request.model === 'doomed' ? undefined : killed.then(() => done('ok'))));
    const settings = ['--concurrency', '2', '--lease', '9', '--until-empty'];
    const [doomed, survivor] = ['doomed', 'survivor'].map((each) => startWorker([...settings, '--model', each]));
    await eventually(() => model.requests.length === 4);
    const during = await status();
    assert.deepEqual([during.workers, during.running, during.waiting], [2, 4, 6]);
    await kill(doomed, 9);
    release();
    assert.equal((await survivor.result).code, 0);

    const { code, json } = await queue('results', '--json');
    assert.deepEqual([code, json.completed, json.interrupted, json.pending], [1, 8, 2, 0]);
    assert.deepEqual(
      json.results.map(({ row }) => row),
      numbers,
    );
    const lost = json.results.filter((result) => result.status === 'interrupted');
    assert.ok(lost.every(({ worker, session_id }) => session_id && worker.endsWith(`:${doomed.child.pid}`)));
    assert.deepEqual(visits(), numbers);

    await queue('retry', '--status', 'interrupted');
    await startWorker(['--until-empty']).result;
    assert.equal((await queue('results', '-o', 'all.csv')).code, 0);
    assert.equal(readFileSync(join(cli.folder, 'all.csv'), 'utf8').match(/,completed,/g).length, 10);
    assert.deepEqual(
      visits(),
      lost.map(({ row }) => row),
    );
  });

  it("reports and retries the only worker's job with no worker left to notice", async () => {
    await addItems(1);
    model.script(() => undefined, done('ok'));
    const doomed = startWorker(['--lease', '20']);
    await eventually(() => model.requests.length === 1);
    await kill(doomed, 20);
    assert.equal((await status()).interrupted, 1);
    assert.equal((await queue('retry', '7')).code, 1);
    await queue('retry', '1');
    assert.equal((await status()).waiting, 1);
    await startWorker(['--lease', '9', '--until-empty']).result;
    assert.deepEqual([(await status()).completed, visits()], [1, [1, 1]]);
    assert.equal((await queue('clear', '--status', 'completed', '--json')).json.deleted, 1);
    assert.equal((await status()).total, 0);
  });

  it('repeats no job that a Redis without appendonly has forgotten, and replaces no results with fewer', async () => {
    const restart = (appendonly) => stopRedis().then(() => startRedis(appendonly));
    const workOff = () => startWorker(['--until-empty']).result;
    await restart('no');
    try {
      await addItems(2);
      askRedis('save');
      model.script(done('ok'), done('ok'), done('ok'));
      await workOff();
      assert.deepEqual(visits(), [1, 2]);
      await restart('no');
      assert.equal((await status()).waiting, 2);
      await workOff();
      assert.deepEqual([(await status()).interrupted, visits()], [2, []]);
      assert.match((await queue('results', '--json')).json.results[0].error, /restarted without appendonly/);
      await queue('retry', '2');
      await workOff();
      assert.deepEqual(visits(), [2]);

      await queue('results', '-o', 'two.csv');
      await queue('clear', '--status', 'interrupted');
      assert.match((await queue('results', '-o', 'two.csv')).stderr, /holds 2 results.*--force/);
      assert.equal((await queue('results', '-o', 'two.csv', '--force')).code, 0);
    } finally {
      await restart('yes');
    }
  });

  it('finishes its job and takes no other when asked to stop', async () => {
    await addItems(2);
    const worker = startWorker(['--concurrency', '1']);
    model.script(async () => {
      worker.child.kill('SIGTERM');
      await once(worker.child.stderr, 'data');
      return done('ok');
    });
    assert.equal((await worker.result).code, 0);
    const { completed, waiting } = await status();
    assert.deepEqual([completed, waiting], [1, 1]);
  });

  it('stops a worker whose key is refused before it uses up the queue', async () => {
    await addItems(8);
    model.script({ status: 401, body: { error: { message: 'Bad key' } } });
    assert.equal((await startWorker(['--concurrency', '1']).result).code, 2);
    const { failed, waiting } = await status();
    assert.deepEqual([failed, waiting], [5, 3]);
  });

  it('does not retry a job that lost its model after it placed an order', async () => {
    const url = site.route('/order', `<button onclick="report('ordered')">Place order</button>`);
    model.script([['click', { target: 'button' }]], { status: 401, body: { error: { message: 'Key revoked' } } });
    await queue('add', 'Place the order', '--url', url);
    await queue('work', '--until-empty');
    await queue('retry', '--status', 'failed');
    const { interrupted, waiting } = await status();
    assert.deepEqual([interrupted, waiting, site.takeReports()], [1, 0, ['ordered']]);
  });

  it('refuses a job that shows a card, a code or a token', async () => {
    const goals = ['Pay with 4242 4242 4242 4242', 'fill CVV with 737', `go to ${site.origin}/?token=a8F3k2L9q0Zx7Vb1`];
    for (const goal of goals) assert.match((await queue('add', goal, '--url', site.origin)).stderr, /in the queue/);
    assert.equal((await status()).waiting, 0);
  });

  it('keeps secrets and passwords out of Redis', async () => {
    const url = site.route(
      '/login',
      '<label>User <input></label><label>Password <input type=password oninput="report(value); echo.append(value)"></label><p id=echo>',
    );
    const flow = save('login.flow', 'fill User with "{{user}}"', 'fill Password with "{{PIN}}"', 'read the page');
    await queue('add', '--flow', flow, '--data', save('users.csv', 'user', 'ada'), '--url', url);
    await queue('add', 'Sign in using in-words-77', '--url', url);
    for (const goal of ['fill Password with literal-55', 'Sign in with the password literal-55']) {
      const refused = await queue('add', goal, '--url', url);
      assert.deepEqual([refused.code, /password in the queue/.test(refused.stderr)], [2, true]);
    }
    assert.match(storedInRedis(), /in-words-77/);

    model.script([['type', { target: '"Password"', text: 'in-words-77' }]], (request) => done(shownIn(request)));
    const secret = ['--until-empty', '--secret', 'PIN'];
    const env = { PIN: 'from-env-33' };
    assert.match((await queue('work', '--secret', 'OPENAI_API_KEY')).stderr, /--secret needs --allow-domain/);
    await startWorker([...secret, '--allow-domain', '127.0.0.1'], env).result;
    assert.equal((await status()).completed, 2);
    assert.deepEqual(site.takeReports().sort(), ['from-env-33', 'in-words-77']);
    assert.doesNotMatch(storedInRedis(), /from-env-33|in-words-77|literal-55|test-key/);
  });

  it("gives a job no way to the worker's files or to scripts", async () => {
    const local = `file://${join(cli.folder, save('private.txt', 'private text'))}`;
    assert.equal((await queue('add', 'read the page', '--url', local)).code, 2);
    for (const goal of [`go to "${local}"; read the page`, 'run script "report(9)"']) {
      await queue('add', goal, '--url', site.route('/blank', '<p>Blank</p>'));
    }
    await startWorker(['--until-empty']).result;
    const { results } = (await queue('results', '--json')).json;
    assert.deepEqual([results.map(({ code }) => code), visits()], [['NOT_ALLOWED', 'NOT_ALLOWED'], []]);
  });

  it('exits with 2 when Redis is full', async () => {
    askRedis('config', 'set', 'maxmemory', '1');
    const { code, stderr } = await queue('add', 'Look around').finally(() =>
      askRedis('config', 'set', 'maxmemory', '0'),
    );
    assert.match(stderr, /Redis at .*OOM.*queue status/s);
    assert.equal(code, 2);
  });

  it('says that Redis is away, without its password, while a worker waits for it to return', async () => {
    model.script(done('ok'));
    startWorker([]);
    await eventually(async () => (await status()).workers === 1);
    await stopRedis();
    const { code, output } = await queue('status', '--redis', `redis://me:hunter2@127.0.0.1:${port}`);
    await startRedis();
    assert.equal(code, 2);
    assert.match(output, /^Error: Cannot use Redis at 127\.0\.0\.1:\d+ \(.*ECONNREFUSED.*\n$/);
    assert.doesNotMatch(output, /hunter2/);
    await addItems(1);
    await eventually(async () => (await status()).completed === 1);
  });
});
