import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeOutputFile } from '../../dist/system/files.js';
import { createCli } from '../support/cli.js';
import { startModel } from '../support/model.js';
import { startSite } from '../support/site.js';

describe("users' tabs and files", () => {
  let cli;
  let site;
  let model;
  const batch = (lines, ...flags) => cli.run('praisonai-browser', ['batch', ...flags], { input: lines.join('\n') });
  const form = (name) => site.route(`/${name}`, `<input oninput="report('${name} got ' + this.value)">`);
  const read = (name) => readFileSync(join(cli.folder, name), 'utf8');

  before(async () => {
    [site, model] = await Promise.all([startSite(), startModel()]);
    cli = createCli(model.env);
  });
  after(async () => {
    await cli.dispose();
    site.stop();
    model.stop();
  });

  it('leaves a batch its tab: others wait, time out, or work in a tab of their own', async () => {
    const [arrived, released] = [Promise.withResolvers(), Promise.withResolvers()];
    site.route('/gate', () => {
      arrived.resolve();
      return released.promise;
    });
    const gate = `js "fetch('/gate').then(() => 1)" --timeout 120`;
    const first = batch([`navigate ${form('a')}`, gate, 'type input A']);
    await arrived.promise;
    const second = batch([`navigate ${form('b')}`, 'type input B'], '--timeout', '120');
    const impatient = await cli.browser('navigate', form('c'), '--timeout', '0.5');
    assert.equal(impatient.code, 3);
    assert.match(impatient.stderr, /waiting for a batch.*--own-tab NAME/);
    assert.equal((await batch([`navigate ${form('d')}`, 'type input D'], '--own-tab', 'd')).code, 0);
    released.resolve('');
    assert.deepEqual([(await first).code, (await second).code], [0, 0]);
    assert.deepEqual(site.takeReports(), ['d got D', 'a got A', 'b got B']);
  }).timeout(180_000);

  it("keeps a named tab between commands, apart from the others and with the profile's cookies", async () => {
    await cli.ok('navigate', site.route('/in', '<script>document.cookie = "user=ada"</script>'));
    await cli.ok('navigate', form('mine'), '--own-tab', 'mine');
    const where = ['js', 'location.pathname + document.cookie'];
    const env = { PRAISONAI_BROWSER_OWN_TAB: 'mine' };
    assert.equal((await cli.run('praisonai-browser', where, { env })).stdout, '/mineuser=ada\n');
    assert.equal((await cli.ok(...where)).stdout, '/inuser=ada\n');
  });

  it('replaces no file of another kind, and no login with an empty one, without --force', async () => {
    await cli.ok('navigate', site.route('/in', '<script>document.cookie = "user=ada"</script>'));
    writeFileSync(join(cli.folder, 'notes'), 'Milk, eggs');
    const commands = ['screenshot -o notes', 'pdf -o notes', 'state save notes'];
    const { results } = (await batch(commands, '--keep-going', '--json')).json;
    for (const { error } of results) assert.match(error, /notes holds something else.*--force/);
    assert.equal((await cli.run('praisonai', ['browser-tool', 'snapshot', '-o', 'notes'])).code, 2);
    assert.deepEqual([results.length, read('notes')], [3, 'Milk, eggs']);
    const again = await batch(commands.flatMap((command) => [`${command} --force`, command]));
    assert.equal(again.code, 0, again.output);

    const mistyped = await cli.browser('state', 'save', 'notes', '--profile', 'defualt');
    assert.match(mistyped.stderr, /holds a login, and the new content is empty/);
    assert.match(read('notes'), /"ada"/);
  });

  it('keeps a file of another kind from a report, and from extracted data', async () => {
    const url = site.route('/plain', '<p>Plain');
    const { json } = await cli.browser('run', 'expect "Plain"', '--engine', 'cdp', '--url', url, '--json');
    await cli.ok('navigate', url);
    for (const command of [
      ['history', json.session_id, '--html'],
      ['extract', 'the word', '{"word": "string"}'],
    ]) {
      writeFileSync(join(cli.folder, 'list'), 'Milk, eggs');
      model.script(
        JSON.stringify({
          list: false,
          limit: null,
          data: [{ _line: 1, _value: { word: 'Plain' } }],
          next: null,
          unfinished: false,
        }),
      );
      assert.match((await cli.browser(...command, '-o', 'list')).stderr, /list holds something else.*--force/);
      assert.equal(read('list'), 'Milk, eggs');
      await cli.ok(...command, '-o', 'list', '--force');
      assert.match(read('list'), /Plain/);
    }
  });

  it('reads goals and data in the encoding that is named, and names the cause otherwise', async () => {
    const url = site.route('/name', '<input aria-label=Name onchange="report(value)">');
    const legacy = (name, text) => writeFileSync(join(cli.folder, name), text, 'latin1');
    legacy('goals.csv', `goal,url\nfill Name with Zoë,${url}\n`);
    legacy('names.csv', 'name\nZoë\n');
    writeFileSync(join(cli.folder, 'name.flow'), `go to ${url}\nfill Name with {{name}}\n`);
    for (const command of [
      ['run', '--goals', 'goals.csv', '--engine', 'cdp'],
      ['replay', 'name.flow', '--data', 'names.csv', '--engine', 'cdp'],
    ]) {
      site.takeReports();
      assert.match((await cli.browser(...command)).stderr, /not UTF-8.*--encoding/s);
      await cli.ok(...command, '--encoding', 'windows-1252');
      assert.deepEqual(site.takeReports(), ['Zoë']);
    }
  });

  const REPORT = `<!doctype html>\n<meta http-equiv="Content-Security-Policy" content="default-src 'none'">`;
  const RESULT = '{"row":1,"status":"failed","success":false}\n';
  for (const [name, old, next, refusal] of [
    ['data.json', '[{"name":"a","price":1}]', '[{"name":"b","price":2,"size":3}]'],
    ['data.csv', 'name,price\na,1\n', 'name,price\nb,2\n'],
    ['page.txt', 'Old | http://a.test/\nText\n', 'New | http://b.test/\nMore\n'],
    ['report.html', `${REPORT}one`, `${REPORT}two`],
    ['more.jsonl', RESULT, RESULT + RESULT],
    ['package.json', '{"name":"x","version":"1","main":"a"}', '[{"name":"b"}]', /data with other fields/],
    ['goals.csv', 'goal,url\nBuy,\n', 'row,status,success\n1,failed,false\n', /holds data,/],
    ['emptied.json', '[{"name":"a"}]', '[]', /new content is empty/],
    ['index.html', '<!doctype html><h1>Mine</h1>', REPORT, /something else/],
    ['fewer.jsonl', RESULT + RESULT, RESULT, /holds 2 results/],
    ['none.jsonl', RESULT, '', /holds/],
  ]) {
    it(`${refusal ? 'keeps' : 'replaces'} ${name}`, async () => {
      writeFileSync(join(cli.folder, name), old);
      const writing = writeOutputFile(name, cli.folder, next);
      await (refusal ? assert.rejects(writing, refusal) : writing);
      assert.equal(read(name), refusal ? old : next);
    });
  }
});
