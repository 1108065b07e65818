import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { requireChrome } from '../../dist/browser/chrome/find.js';
import { createCli, freePort } from '../support/cli.js';
import { startScreen } from '../support/screen.js';
import { startSite } from '../support/site.js';

describe("Chrome's profiles", () => {
  let cli;
  let site;
  const browser = (args, env) => cli.run('praisonai-browser', args, { env });
  /** A program in Chrome's place, which notes its arguments in `started` and then runs the script. */
  function wrapper(script) {
    const path = join(cli.folder, 'chromium-browser');
    writeFileSync(path, `#!/bin/sh\necho "$@" >> ${cli.folder}/started\n${script}\n`, { mode: 0o755 });
    return path;
  }
  const started = () => readFileSync(join(cli.folder, 'started'), 'utf8');
  const realChrome = () => `exec ${requireChrome(process.env)} "$@"`;

  before(async function () {
    if (process.platform !== 'linux') this.skip();
    site = await startSite();
  });
  beforeEach(() => {
    cli = createCli();
  });
  afterEach(() => cli.dispose());
  after(() => site?.stop());

  it('keep what was signed in to with login, where nothing drives the browser', async function () {
    using screen = await startScreen(this);
    const signedIn = Promise.withResolvers();
    const url = site.route('/sign-in', ({ response }) => {
      response.writeHead(302, { 'set-cookie': 'user=ada; Max-Age=3600', location: '/welcome' }).end();
    });
    site.route('/welcome', ({ response }) => response.end('', signedIn.resolve));
    const env = { ...screen.env, CHROME_PATH: wrapper(realChrome()) };
    const { child, result } = cli.start('praisonai-browser', ['login', url, '--profile', 'work'], { env });
    await Promise.race([signedIn.promise, once(child, 'exit')]);
    child.kill('SIGINT');
    const { code, output } = await result;
    assert.equal(code, 0, output);
    assert.doesNotMatch(started(), /debugging|automation|headless/);

    const whoAmI = site.route('/who', '<script>document.write(document.cookie)</script>');
    assert.match((await cli.ok('navigate', whoAmI, '--profile', 'work')).stdout, /user=ada/);
    assert.match((await browser(['login', url, '--profile', 'work'], env)).stderr, /close --profile work/);
    assert.match((await browser(['login', url], { DISPLAY: '', WAYLAND_DISPLAY: '' })).stderr, /needs a display/);
  });

  it("are never Chrome's own folder: nothing is started on it", async () => {
    const own = join(cli.folder, '.config', 'google-chrome');
    mkdirSync(own, { recursive: true });
    symlinkSync(own, join(cli.folder, 'link'));
    const env = { HOME: cli.folder, XDG_CONFIG_HOME: undefined, CHROME_PATH: wrapper('') };
    for (const [folder, engine] of [
      [own, 'extension'],
      [join(own, 'Default'), 'cdp'],
      ['link', 'playwright'],
    ]) {
      const flags = ['--chrome-profile', folder, '--engine', engine, '--url', site.origin, '--no-server'];
      const { code, stderr } = await browser(['launch', ...flags], env);
      assert.equal(code, 2, stderr);
      assert.match(stderr, /everyday browser's own folder.*browser login/);
    }
    assert.equal(existsSync(join(cli.folder, 'started')), false);
  });

  it("are, like the extension and downloads, where Ubuntu's snap can open them", async () => {
    Object.assign(cli.env, { HOME: cli.folder, CHROME_PATH: wrapper(`# Like /snap/bin/chromium\n${realChrome()}`) });
    const url = site.route('/file', '<a download="note.txt" href="data:text/plain,hello">Get</a>');
    await cli.ok('launch', '--profile', 'work', '--url', url, '--server-port', String(await freePort()));
    const shared = join(cli.folder, 'snap/chromium/common/praisonai');
    assert.ok(started().includes(`--user-data-dir=${shared}/`), started());
    assert.ok((await cli.ok('extension', 'path')).stdout.startsWith(shared));
    assert.match((await cli.run('praisonai', ['browser-tool', 'profiles'])).stdout, /^work/m);
    await cli.ok('click', 'a', '--profile', 'work');
    assert.equal(readFileSync(join(cli.home, 'browser/downloads/note.txt'), 'utf8'), 'hello');
    await cli.ok('close', '--all');
  });

  it('name the way out when Chrome has no sandbox', async () => {
    const CHROME_PATH = wrapper('echo "FATAL: No usable sandbox!" >&2; seq 20 >&2; exit 1');
    assert.match((await browser(['snapshot'], { CHROME_PATH })).stderr, /sudo snap install chromium/);
  });
});
