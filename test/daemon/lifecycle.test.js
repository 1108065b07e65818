import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import address from '../../dist/daemon/ipc/address.cjs';
import { Channel } from '../../dist/daemon/ipc/channel.js';
import { daemonStatus } from '../../dist/daemon/ipc/remote.js';
import { openTab } from '../../dist/daemon/open.js';
import { BrowserError } from '../../dist/errors.js';
import { createCli, ROOT } from '../support/cli.js';
import { eventually, processesWith } from '../support/processes.js';
import { startSite } from '../support/site.js';

const daemonsOf = (home) => processesWith('daemon/main.js', home);
const chromesOf = (home) => processesWith(`--user-data-dir=${home}`).filter(({ args }) => !args.includes('--type='));
const allGone = (home) => eventually(() => processesWith(home).length === 0);

describe('the daemon', () => {
  let cli;
  let site;
  const request = () => ({ engine: 'cdp', home: cli.home, headless: true, options: {}, env: cli.env });
  const ownTab = () => openTab(request(), { scope: 'own', downloadDir: cli.folder });
  before(async () => {
    cli = createCli();
    site = await startSite();
  });
  after(async () => {
    await cli.dispose();
    site.stop();
  });

  it('is one, with one browser, after twenty first commands at once', async () => {
    const results = await Promise.all(Array.from({ length: 20 }, () => cli.ok('js', 'window.n = (window.n ?? 0) + 1')));
    const counts = results.map(({ output }) => Number(output)).sort((a, b) => a - b);
    assert.deepEqual(
      counts,
      Array.from({ length: 20 }, (_, index) => index + 1),
    );
    assert.deepEqual([daemonsOf(cli.home).length, chromesOf(cli.home).length], [1, 1]);
  });

  it('opens no port, and keeps its socket and the profile private', () => {
    assert.doesNotMatch(chromesOf(cli.home)[0].args, /remote-debugging-port/);
    const paths = [cli.home, address.findSocketPath(cli.home), join(cli.home, 'browser/profiles/chrome/default')];
    assert.deepEqual(
      paths.map((path) => statSync(path).mode & 0o077),
      [0, 0, 0],
    );
  });

  it('can be looked for without making Node load a linked plugin twice', () => {
    address.findSocketPath(cli.home);
    assert.equal(
      import.meta.resolve('../../node_modules/praisonai-browser/dist/plugin.js'),
      new URL('../../dist/plugin.js', import.meta.url).href,
    );
  });

  it('refuses what the running browser cannot do, and leaves it running', async () => {
    const [before] = chromesOf(cli.home);
    const windowed = await cli.run('praisonai', ['browser', 'back', '--no-headless'], { env: { DISPLAY: ':99' } });
    assert.deepEqual([windowed.code, /already running headless.*close/.test(windowed.stderr)], [2, true]);
    assert.match((await cli.browser('back', '--proxy', '127.0.0.1:1')).stderr, /without a proxy.*close/);
    assert.deepEqual(chromesOf(cli.home), [before]);
  });

  it('says what was lost, once, after the browser is killed', async () => {
    const { browsers } = await daemonStatus(cli.home);
    process.kill(browsers[0].pid, 'SIGKILL');
    await eventually(async () => (await daemonStatus(cli.home)).browsers.length === 0);
    const { stdout, stderr } = await cli.ok('js', 'typeof n');
    assert.equal(stdout, 'undefined\n');
    assert.match(stderr, /closed or crashed.*tabs, refs and logs are gone/);
    assert.equal((await cli.ok('js', '1')).stderr, '');
  });

  it('takes its browser with it when killed, and the next one says so', async () => {
    const { pid, browsers } = await daemonStatus(cli.home);
    await cli.ok('navigate', site.route('/wait', ''));
    const waiting = cli.browser('js', 'report("begun"), new Promise(() => {})', '--json');
    await eventually(() => site.takeReports().length);
    process.kill(pid, 'SIGKILL');
    const { code, json } = await waiting;
    assert.deepEqual([code, json.code, json.interruption], [1, 'OUTCOME_UNKNOWN', 'BROWSER_LOST']);
    assert.match((await cli.ok('js', '1')).stderr, /daemon died.*tabs, refs and logs are gone/);
    assert.deepEqual(site.takeReports(), []);
    assert.deepEqual(
      chromesOf(cli.home).map(({ pid }) => pid === browsers[0].pid),
      [false],
    );
  });

  it('drops the command of a caller that is gone', async () => {
    await cli.ok('navigate', site.route('/wait', ''));
    const args = ['browser', 'js', 'report("begun"), new Promise(() => {})', '--timeout', '600'];
    const { child, result } = cli.start('praisonai', args);
    await eventually(() => site.takeReports().length);
    child.kill('SIGINT');
    await result;
    assert.equal((await cli.ok('js', '"free"')).stdout, 'free\n');
  });

  it('closes a page in an endless loop, and keeps the logins', async () => {
    const page = site.route('/busy', '<script>document.cookie ||= "login=" + Date.now() + "; max-age=999"</script>');
    await cli.ok('navigate', page);
    const cookie = (await cli.ok('js', 'document.cookie')).stdout;
    const stuck = cli.browser('js', 'report("looping"); for (;;);', '--timeout', '600');
    await eventually(() => site.takeReports().length);
    assert.match((await cli.ok('close')).stdout, /^Closed /);
    assert.notEqual((await stuck).code, 0);
    assert.deepEqual(chromesOf(cli.home), []);
    assert.equal((await cli.ok('navigate', page)).stderr, '');
    assert.equal((await cli.ok('js', 'document.cookie')).stdout, cookie);
  });

  describe('lends tabs to other processes', () => {
    it('that stay apart from each other and from the page commands', async () => {
      await cli.ok('navigate', site.route('/shared', 'shared'));
      const tabs = await Promise.all([ownTab(), ownTab()]);
      await Promise.all(
        tabs.map((tab, n) => tab.perform({ action: 'navigate', url: site.route(`/${n}`, `page ${n}`) })),
      );
      const seen = await Promise.all(tabs.map(async (tab) => (await tab.observe()).text.split('\n').at(-1)));
      assert.deepEqual(seen, ['page 0', 'page 1']);
      assert.equal((await cli.ok('js', 'location.pathname')).stdout, '/shared\n');
      await Promise.all(tabs.map((tab) => tab.close()));
    });

    it('with errors, aborts and screencasts', async () => {
      const tab = await ownTab();
      await assert.rejects(tab.perform({ action: 'js', code: 'missing()' }), {
        name: 'BrowserError',
        code: 'SCRIPT_ERROR',
      });
      const signal = AbortSignal.timeout(100);
      await assert.rejects(tab.perform({ action: 'wait', target: '#never' }, { signal, timeoutMs: 600_000 }));
      const frames = [];
      const stop = await tab.screencast((frame) => frames.push(frame));
      await tab.perform({ action: 'navigate', url: site.route('/film', '<h1>Film') });
      await eventually(() => frames.length);
      await stop();
      assert.match(frames[0].jpeg, /^\/9j\//);
      await tab.close();
    });

    it('and closes those of a process that was killed', async () => {
      // The page keeps a stream open, whose end shows that its tab has closed.
      let stream;
      site.route('/stream', ({ response }) => {
        stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
        stream.flushHeaders();
      });
      const url = site.route('/held', '<script>source = new EventSource("/stream")</script>');
      const script = `const tab = await (await import('praisonai-browser')).openTab({ profile: 'default' });
        await tab.navigate('${url}'); console.log('open'); setInterval(() => {}, 1000);`;
      const child = spawn(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT, env: cli.env });
      await once(child.stdout, 'data');
      await eventually(() => stream);
      assert.equal(stream.destroyed, false);
      child.kill('SIGKILL');
      await eventually(() => stream.destroyed);
      assert.equal((await cli.ok('js', 'location.pathname')).stdout, '/shared\n');
    });
  });

  it('serves no other build, and makes way for one only when nothing would be lost', async () => {
    const askAsOtherBuild = async () => {
      const socket = await address.connectToDaemon(cli.home);
      const channel = new Channel(socket, () => new BrowserError('BROWSER_LOST', 'It hung up.'));
      return channel.call('openBrowser', { build: 'other', request: request() }).finally(() => socket.destroy());
    };
    await assert.rejects(askAsOtherBuild(), /another version.*close --all/);
    await cli.ok('close');
    await assert.rejects(askAsOtherBuild(), /It hung up/);
    await allGone(cli.home);
  });

  it('leaves nothing after close --all, also from a state folder too deep for a socket', async () => {
    const env = { PRAISONAI_HOME: join(cli.folder, 'deep'.repeat(30)) };
    const run = (...args) => cli.run('praisonai', ['browser', ...args], { env });
    await run('js', 'window.kept = "here"');
    assert.equal((await run('js', 'kept')).output, 'here\n');
    const socketFolder = dirname(readFileSync(join(address.daemonFolder(env.PRAISONAI_HOME), 'address'), 'utf8'));
    assert.equal(statSync(socketFolder).mode & 0o077, 0);
    await run('close', '--all');
    await allGone(env.PRAISONAI_HOME);
    assert.equal(existsSync(socketFolder), false);
  });

  it('exits when idle, and the next one says so', async () => {
    await cli.run('praisonai', ['browser', 'js', '1'], { env: { PRAISONAI_BROWSER_IDLE_TIMEOUT: '0.3' } });
    await allGone(cli.home);
    assert.match((await cli.ok('js', '1')).stderr, /closed for being idle/);
  });
});
