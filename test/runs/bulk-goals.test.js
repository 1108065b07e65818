import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { createCli } from '../support/cli.js';
import { done, shownIn, startModel } from '../support/model.js';
import { eventually } from '../support/processes.js';
import { addSignupForm, startSite } from '../support/site.js';

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);
const numberIn = (request) => Number(/Handle item (\d+)/.exec(shownIn(request))[1]);

describe('many rows', function () {
  this.timeout(180_000);
  let site;
  let model;
  let cli;
  before(async () => {
    [site, model] = await Promise.all([startSite(), startModel()]);
    cli = createCli(model.env);
    site.route('/item', ({ request, url }) => {
      const mark = `item-${url.searchParams.get('n')}`;
      const found = `[${JSON.stringify(request.headers.cookie ?? '')}, localStorage.mark, sessionStorage.mark, name]`;
      return `<script>report('${mark}:' + ${found}.join('')); document.cookie = 'mark=${mark}';
        localStorage.mark = sessionStorage.mark = name = '${mark}'</script><p>This is ${mark}.</p>`;
    });
  });
  beforeEach(() => site.takeReports());
  after(async () => {
    await cli.dispose();
    site.stop();
    model.stop();
  });

  const inFolder = (name) => join(cli.folder, name);
  function save(name, ...lines) {
    writeFileSync(inFolder(name), lines.join('\n'));
    return name;
  }
  const goalsFile = (count) =>
    save('goals.csv', 'goal,url', ...numbers(count).map((n) => `Handle item ${n},${site.origin}/item?n=${n}`));
  const resultsIn = (name) =>
    existsSync(inFolder(name)) ? readFileSync(inFolder(name), 'utf8').split('\n').slice(0, -1).map(JSON.parse) : [];
  const statusesIn = (name) =>
    resultsIn(name)
      .sort((a, b) => a.row - b.row)
      .map(({ status }) => status);
  const visitsOf = (count, found = '') =>
    numbers(count)
      .map((n) => `item-${n}:${found}`)
      .sort();

  it('runs eight at a time and no more, with no cookie, storage or tab shared', async () => {
    const waiting = [];
    let most = 0;
    // No reply comes until eight runs wait for one, so they must overlap.
    model.script(async (request) => {
      await new Promise((release) => {
        most = Math.max(most, waiting.push(release));
        if (waiting.length === 8) setTimeout(() => waiting.splice(0).map((each) => each()), 100);
      });
      return done(
        shownIn(request)
          .match(/This is item-\d+/g)
          .join(),
      );
    });
    const { json } = await cli.ok('run', '--goals', goalsFile(16), '--concurrency', '8', '--json');
    assert.equal(most, 8);
    assert.deepEqual(
      json.results.map(({ answer }) => answer),
      numbers(16).map((n) => `This is item-${n}`),
    );
    assert.deepEqual(site.takeReports().sort(), visitsOf(16));
    assert.equal(new Set(json.results.map(({ session_id }) => session_id)).size, 16);
  });

  it('goes on after a failure, and says so in its exit code', async () => {
    model.script((request) => done('\x1b[2J=cmd', numberIn(request) !== 1));
    const { code, stdout } = await cli.browser('run', '--goals', goalsFile(3), '--concurrency', '1', '-o', 'some.csv');
    assert.equal(code, 1);
    assert.match(stdout, /^✗ row 1 failed {2}=cmd\n.*3 rows: 2 completed, 1 failed/s);
    const rows = parse(readFileSync(inFolder('some.csv')), { columns: true });
    assert.deepEqual(
      rows.map(({ status, answer }) => `${status} ${answer}`),
      ["failed '=cmd", "completed '=cmd", "completed '=cmd"],
    );
  });

  for (const signal of ['SIGKILL', 'SIGINT']) {
    it(`gives every row one result, and repeats none unasked, after ${signal}${signal === 'SIGINT' ? ' @slow' : ''}`, async () => {
      const output = `${signal}.jsonl`;
      const args = ['run', '--goals', goalsFile(9), '--concurrency', '3', '-o', output, '--resume'];
      model.script((request) => (numberIn(request) <= 3 ? done('ok') : undefined));
      const { child, result } = cli.start('praisonai', ['browser', ...args]);
      await eventually(() => model.requests.length === 6);
      assert.equal(resultsIn(output).length, 3);
      assert.match((await cli.browser(...args)).stderr, /is writing/);
      child.kill(signal);
      assert.notEqual((await result).code, 0);

      model.script(done('ok'));
      assert.equal((await cli.browser(...args)).code, 1);
      const three = (status) => [status, status, status];
      assert.deepEqual(statusesIn(output), ['completed', 'interrupted', 'completed'].flatMap(three));
      assert.deepEqual(site.takeReports().sort(), visitsOf(9));
      const { session_id } = resultsIn(output).find(({ row }) => row === 4);
      assert.match((await cli.ok('history', session_id)).stdout, /Handle item 4/);

      await cli.ok(...args, '--retry', 'interrupted');
      assert.deepEqual(statusesIn(output), Array(9).fill('completed'));
      assert.deepEqual(site.takeReports().sort(), ['item-4:', 'item-5:', 'item-6:']);
    });
  }

  it('leaves the remaining rows for later when the key is refused', async () => {
    model.script({ status: 401, body: { error: { message: 'Bad key' } } });
    const { code, json } = await cli.browser('run', '--goals', goalsFile(9), '--concurrency', '1', '--json');
    assert.deepEqual([code, json.failed, json.pending], [2, 5, 4]);
  });

  it('checks the whole file before it runs a row', async () => {
    const file = save('bad.csv', 'goal,url', `wait,${site.origin}/item`, 'wait,http://');
    const { code, stderr } = await cli.browser('run', '--goals', file);
    assert.deepEqual([code, site.takeReports()], [2, []]);
    assert.match(stderr, /bad.csv, line 3: The start URL/);
  });

  it('refuses flags that do not go together', async () => {
    const url = ['--url', site.origin, '--engine', 'cdp'];
    for (const args of [
      ['wait', '--goals', goalsFile(1)],
      ['wait', '--resume'],
      ['--goals', 'goals.csv', '--resume'],
      [],
    ]) {
      assert.equal((await cli.browser('run', ...args, ...url)).code, 2, args.join(' '));
    }
  });

  it('starts each row with the saved login', async () => {
    model.script(done('ok'));
    const cookies = [{ name: 'user', value: 'ada', domain: '127.0.0.1', path: '/' }];
    await cli.ok(
      'run',
      '--goals',
      goalsFile(3),
      '--concurrency',
      '2',
      '--state',
      save('login.json', JSON.stringify({ cookies })),
    );
    assert.deepEqual(site.takeReports().sort(), visitsOf(3, 'user=ada'));
  });

  it('replays a flow for each row with no model, and keeps passwords out of the results', async () => {
    model.script(done('unused'));
    site.route('/login', `<label>Password <input type=password oninput="report(value)"></label>`);
    const flow = save(
      'join.flow',
      `go to "${site.origin}/login"`,
      'fill Password with "{{pin}}"',
      `go to "${addSignupForm(site)}"`,
      'fill "Full name" with "{{name}}"',
      'select "{{plan}}" from Plan',
      'click Register',
      'read element #result',
    );
    const data = save(
      'people.csv',
      'ID;Name;Plan;Pin',
      'a;Ada;Pro;hunter-11',
      'b;Bo;Gold;hunter-22',
      'c;Zoë;Free;hunter-33',
    );
    const { code, json } = await cli.browser('replay', flow, '--data', data, '-o', 'people.jsonl', '--json');
    assert.deepEqual(
      json.results.map(({ id, status, answer }) => [id, status, answer]),
      [
        ['a', 'completed', 'Joined: Ada||||Pro'],
        // The login page had posted its password, and the site had taken it.
        ['b', 'interrupted', ''],
        ['c', 'completed', 'Joined: Zoë||||Free'],
      ],
    );
    assert.deepEqual([code, model.requests.length], [1, 0]);
    assert.ok(site.takeReports().includes('hunter-22'));
    for (const name of ['people.jsonl', 'people.jsonl.journal']) {
      assert.doesNotMatch(readFileSync(inFolder(name), 'utf8'), /hunter/);
    }
  });
});
