import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { addSignupForm } from '../support/site.js';
import { useRig } from './rig.js';

const pngSize = (path) => [16, 20].map((offset) => readFileSync(path).readUInt32BE(offset));
const modeOf = (path) => statSync(path).mode & 0o777;

describe('page commands', () => {
  let cli;
  let site;
  const open = (html) => cli.ok('navigate', site.route('/page', html));
  const value = async (...args) => (await cli.ok('js', ...args, '--json')).json.value;
  const batch = (input, ...flags) => cli.run('praisonai', ['browser', 'batch', ...flags], { input });
  const rig = useRig();
  before(() => {
    ({ cli, site } = rig);
  });

  it('fill a form by the refs of an earlier command', async () => {
    await cli.ok('navigate', addSignupForm(site));
    const { text } = (await cli.ok('snapshot', '--json')).json;
    const ref = (name) => new RegExp(`\\[(e\\d+) \\w+ "${name}"`).exec(text)[1];
    await cli.ok('type', ref('Full name'), 'Ada Lovelace');
    await cli.ok('type', ref('Notes'), '--', '--json');
    await cli.ok('select', ref('Plan'), 'Pro');
    await cli.ok('check', ref('Accept terms'));
    assert.match((await cli.ok('click', ref('Register'))).stdout, /Joined: Ada Lovelace\|\|\|--json\|Pro\|on/);
  });

  it('start with a viewport of 1280 by 720, and can change it', async () => {
    await open('');
    assert.deepEqual(await value('[innerWidth, innerHeight]'), [1280, 720]);
    await cli.ok('viewport', '800', '600');
    assert.deepEqual(await value('[innerWidth, innerHeight]'), [800, 600]);
    await cli.ok('viewport', '1280', '720');
  });

  it('pass flags and numbers on to the action', async () => {
    await open('<p style="height:300px;margin:0" onclick="report([event.shiftKey, event.altKey, event.clientX])">x');
    await cli.ok('click', '--modifiers', 'Shift,Alt', '--x', '40', '--y', '50');
    assert.deepEqual(site.takeReports(), ['true,true,40']);
  });

  it('exit with 1 for a failed action and 3 for a timeout', async () => {
    await open('<button>One</button><button>Two</button>');
    const ambiguous = await cli.browser('click', 'button', '--json');
    assert.deepEqual([ambiguous.code, ambiguous.json.code], [1, 'AMBIGUOUS_TARGET']);
    const late = await cli.run('praisonai', ['browser', 'wait', '#never'], { env: { BROWSER_TIMEOUT: '0.3' } });
    assert.equal(late.code, 3);
  });

  it('print only the value of a script, without terminal escapes', async () => {
    await open('<h1>Heading</h1>');
    assert.equal(
      (await cli.ok('execute', 'Promise.resolve(document.querySelector("h1").innerText)')).stdout,
      'Heading\n',
    );
    assert.equal((await cli.ok('js', 'alert("hi"), "a\\x1b[2Jb"')).stdout, 'ab\n');
  });

  it('print a long result whole', async () => {
    assert.equal((await value('"é".repeat(500000)')).length, 500_000);
  });

  it('read another page by a prefix of its id', async () => {
    await open('<p>First page<script>console.log("logged early")</script>');
    const [first] = (await cli.ok('pages', '--json')).json.pages;
    await cli.ok('tabs', '-n', site.route('/second', '<p>Second page'));
    const prefix = first.id.slice(0, 4);
    assert.equal(await value(prefix, 'document.body.innerText'), 'First page');
    assert.equal((await cli.ok('content', prefix, '-l', '5', '--json')).json.text, 'First');
    assert.match((await cli.ok('dom', prefix, '-d', '5')).stdout, /First page/);
    assert.match((await cli.ok('console', prefix, '-t', '0.1')).stdout, /logged early/);
    assert.match((await cli.ok('content')).stdout, /Second page/);
    await cli.ok('tabs', '-c', prefix);
    assert.equal((await cli.ok('pages', '--json')).json.pages.length, 1);
  });

  it("take paths from the caller's folder, not the daemon's", async () => {
    const cwd = join(cli.folder, 'elsewhere');
    mkdirSync(cwd);
    for (const name of ['a.txt', 'b.txt']) writeFileSync(join(cwd, name), name);
    await open('<input type=file multiple onchange="report([...files].map((file) => file.name))">');
    await cli.run('praisonai', ['browser', 'upload', 'input', 'a.txt', 'b.txt'], { cwd });
    assert.deepEqual(site.takeReports(), ['a.txt,b.txt']);
    await cli.run('praisonai', ['browser', 'screenshot', '-o', 'shots/page.png'], { cwd });
    assert.deepEqual(pngSize(join(cwd, 'shots/page.png')), [1280, 720]);
  });

  it('write screenshots and PDFs in the format that the name says', async () => {
    await open('<body style="margin:0"><div style="height:3000px">Tall</div>');
    assert.equal(pngSize((await cli.ok('screenshot', '--fullpage', '--json')).json.screenshot)[1], 3000);
    assert.equal(
      readFileSync((await cli.ok('screenshot', '-o', 'a.jpg', '--json')).json.screenshot).readUInt16BE(),
      0xffd8,
    );
    assert.match(readFileSync((await cli.ok('pdf', '--json')).json.pdf, 'latin1'), /^%PDF/);
  });

  it('keep a download private', async () => {
    await open('<a download=note.txt href="data:text/plain,hello">Get</a>');
    const [path] = (await cli.ok('click', 'a', '--json')).json.downloads;
    assert.deepEqual([readFileSync(path, 'utf8'), modeOf(path), modeOf(dirname(path))], ['hello', 0o600, 0o700]);
  });

  it('list failed requests and show a body', async () => {
    site.route('/api', ({ response }) => void response.setHeader('content-type', 'text/plain').end('the body'));
    await open('');
    await cli.ok('js', 'Promise.all(["/api", "/gone"].map((url) => fetch(url).then((reply) => reply.text())))');
    const { requests } = (await cli.ok('network', '--failed', '--json')).json;
    assert.deepEqual(
      requests.map(({ url, status }) => [url, status]),
      [[`${site.origin}/gone`, 404]],
    );
    const [{ number }] = (await cli.ok('network', '--filter', '/api', '--json')).json.requests;
    assert.match((await cli.ok('network', '--body', String(number))).stdout, /the body/);
  });

  it('carry a login to another profile through a private file', async () => {
    await open('<script>localStorage.token ??= location.hash ? "none" : "secret"</script>');
    await cli.ok('cookies', '--set', 'session=a=b');
    await cli.ok('state', 'save', 'login.json');
    assert.equal(modeOf(join(cli.folder, 'login.json')), 0o600);
    await cli.ok('state', 'load', 'login.json', '--profile', 'copy');
    await cli.ok('navigate', `${site.origin}/page#copy`, '--profile', 'copy');
    assert.deepEqual(await value('[document.cookie, localStorage.token]', '--profile', 'copy'), [
      'session=a=b',
      'secret',
    ]);
    await cli.ok('cookies', '--clear');
    assert.deepEqual((await cli.ok('cookies', '--json')).json.cookies, []);
    assert.equal((await cli.ok('cookies', '--profile', 'copy', '--json')).json.cookies.length, 1);
    await cli.ok('close', '--profile', 'copy');
  });

  describe('batch', () => {
    it('runs a file as Windows saves it', async () => {
      const lines = [
        '# Sign up',
        `navigate ${addSignupForm(site)}`,
        '',
        'browser type [name=city] "São Paulo" --submit',
      ];
      writeFileSync(join(cli.folder, 'steps.txt'), `\ufeff${lines.join('\r\n')}\r\n`);
      assert.match((await cli.ok('batch', 'steps.txt')).stdout, /Joined: \|\|São Paulo\|/);
    });

    it('stops at the first failure, unless told to keep going', async () => {
      const input = 'js report(1)\njs missing()\njs report(3)';
      const stopped = await batch(input, '--json');
      assert.deepEqual([stopped.code, stopped.json.success, site.takeReports()], [1, false, ['1']]);
      assert.match(stopped.json.error, /^Line 2 \(js\): .*missing.*Not run: the 1 command after it/s);
      assert.deepEqual(
        stopped.json.results.map(({ success }) => success),
        [true, false],
      );
      assert.deepEqual([(await batch(input, '--keep-going')).code, site.takeReports()], [1, ['1', '3']]);
    });

    it('runs nothing if any line is wrong', async () => {
      for (const line of ['clack e1', 'click', 'close', 'batch', 'type e1 two words', 'back --nope']) {
        const { code, stderr } = await batch(`js report(1)\n${line}`);
        assert.deepEqual([code, site.takeReports()], [2, []], line);
        assert.match(stderr, /Line 2: .*Nothing was run/s);
      }
    });
  });

  describe('browser-tool', () => {
    const tool = (...args) => cli.run('praisonai', ['browser-tool', ...args]);

    it('acts, and writes what it says that it wrote', async () => {
      const html =
        '<form onsubmit="report(q.value); return false"><input id=q></form><p id=b ondblclick="report(2)">Twice';
      await tool('open', site.route('/tool', html), '--headless');
      await tool('click', '#b', '--double');
      await tool('type', '#q', 'hello world', '--submit');
      assert.deepEqual(site.takeReports(), ['2', 'hello world']);
      await tool('snapshot', '-o', 'snap.txt');
      assert.match(readFileSync(join(cli.folder, 'snap.txt'), 'utf8'), /Twice/);
      assert.match((await tool('snapshot', '-f', 'ai')).stdout, /hello world/);
      await tool('screenshot', '--output', 'tool.img', '-f', 'jpeg', '--full-page');
      assert.equal(readFileSync(join(cli.folder, 'tool.img')).readUInt16BE(), 0xffd8);
    });

    it('writes no file when it fails', async () => {
      assert.equal((await tool('snapshot', '--scope', 'e99999', '-o', 'failed.txt')).code, 1);
      assert.equal(existsSync(join(cli.folder, 'failed.txt')), false);
    });

    it('knows the profiles', async () => {
      await tool('navigate', site.route('/work', 'At work'), '-p', 'work');
      assert.doesNotMatch((await tool('snapshot')).stdout, /At work/);
      assert.match((await tool('profiles')).stdout, /^default \(running\)\n.*work \(running\)\n$/s);
      await cli.ok('close', '--profile', 'work');
      const status = { success: true, available: true, profile: 'work', status: 'ready', running: false };
      assert.deepEqual((await tool('status', '-p', 'work', '--json')).json, status);
    });
  });

  describe('the browser bin', () => {
    const bin = (...args) => cli.run('browser', args);

    it('answers in JSON, with a screenshot after navigate and files under ./agent', async () => {
      const url = site.route('/tall', '<a download=a.txt href="data:,a">Get</a><div style="height:4000px"></div>');
      const { success, message, screenshot } = (await bin('navigate', url)).json;
      assert.deepEqual([success, message], [true, `Successfully navigated to ${url}`]);
      assert.equal(dirname(screenshot), join(cli.folder, 'agent', 'browser_screenshots'));
      assert.match(screenshot, /screenshot-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z\.png$/);
      assert.ok(Math.abs(pngSize((await bin('screenshot', '--full-page')).json.screenshot)[1] - 2000) <= 1);
      assert.deepEqual((await bin('click', 'a')).json.downloads, [join(cli.folder, 'agent', 'downloads', 'a.txt')]);
    });

    it('fails in JSON, and closes more than once', async () => {
      const { code, json } = await bin('navigate');
      assert.deepEqual([code, json.success], [2, false]);
      for (const count of [1, 0]) {
        const { success, message, closed } = (await bin('close')).json;
        assert.deepEqual([success, message, closed.length], [true, 'Browser closed', count]);
      }
    });
  });
});
