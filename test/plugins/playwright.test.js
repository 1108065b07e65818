import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { daemonStatus } from '../../dist/daemon/ipc/remote.js';
import { openBrowser } from '../../dist/daemon/open.js';
import { renderResult } from '../../dist/page/results.js';
import { createCli, ROOT } from '../support/cli.js';
import { done, refIn, startModel } from '../support/model.js';
import { eventually, processesWith } from '../support/processes.js';
import { addSignupForm, startSite } from '../support/site.js';

describe('the playwright engine', () => {
  const cli = createCli({ PRAISONAI_BROWSER_ENGINE: 'playwright' });
  let site;
  let form;

  before(async () => {
    site = await startSite();
    form = addSignupForm(site);
  });
  after(async () => {
    site.stop();
    await cli.dispose();
  });

  it('says how to get a browser that is missing', async () => {
    const env = { PATH: '', PLAYWRIGHT_BROWSERS_PATH: cli.folder, PRAISONAI_BROWSER_TYPE: 'webkit' };
    const { code, stderr } = await cli.run('praisonai-browser', ['run', 'scroll down', '--url', form], { env });
    assert.equal(code, 2);
    assert.match(stderr, /Playwright webkit binary not found\.\nInstall it on demand: playwright install webkit/);
  });

  it('refuses what it cannot do', async () => {
    const refusals = [
      [['--browser', 'opera'], /chromium, firefox, webkit/],
      [['--cdp-url', site.origin], /--cdp-url needs --engine cdp/],
      [['--browser', 'firefox', '--proxy', site.origin], /takes only a socks5:\/\/ proxy/],
    ];
    for (const [flags, cause] of refusals) {
      const { code, stderr } = await cli.browser('navigate', form, ...flags);
      assert.equal(code, 2);
      assert.match(stderr, cause);
    }
  });

  it("keeps Firefox's logins, and takes Firefox along when the daemon is killed @slow", async () => {
    const firefox = (...args) => cli.ok(...args, '--browser', 'firefox');
    await firefox('navigate', form);
    await firefox('js', 'document.cookie = "login=ada; max-age=600"');
    await cli.ok('close');
    await firefox('navigate', form);
    assert.match((await firefox('js', 'document.cookie + navigator.userAgent')).stdout, /login=ada.*Firefox/);

    const { pid, browsers } = await daemonStatus(cli.home);
    process.kill(pid, 'SIGKILL');
    await eventually(() => !processesWith().some((each) => each.pid === browsers[0].pid));
  });

  it('runs a goal as PlaywrightBrowserAgent', async () => {
    const model = await startModel((request) => [['click', { target: refIn(request, 'Register') }]], done('Joined'));
    const script = `import { PlaywrightBrowserAgent } from 'praisonai-browser';
      const agent = new PlaywrightBrowserAgent({ browserType: 'firefox', headless: true });
      console.log((await agent.run('Join', { startUrl: '${form}' })).answer);`;
    let agent;
    site.route('/joined', ({ request }) => (agent = request.headers['user-agent']));
    const options = { cwd: ROOT, env: { ...cli.env, ...model.env } };
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--input-type=module', '-e', script],
      options,
    ).finally(model.stop);
    assert.equal(stdout, 'Joined\n');
    assert.match(agent, /Firefox/);
  });

  for (const name of ['chromium', 'firefox']) {
    describe(`in ${name}`, () => {
      let browser;
      const open = (request) => browser.openTab({ scope: 'own', downloadDir: cli.folder, ...request });
      const valueIn = async (tab, code) => (await tab.perform({ action: 'js', code })).data.value;
      before(async () => {
        const request = { engine: 'playwright', home: cli.home, temporary: true, headless: true, env: process.env };
        browser = await openBrowser({ ...request, options: { browser: name } });
      });
      after(() => browser.close());

      it("gives a run the profile's logins, and an isolated run none", async () => {
        const cookiesIn = async (request, code = 'document.cookie') => {
          const tab = await open(request);
          await tab.perform({ action: 'navigate', url: form });
          return valueIn(tab, code).finally(() => tab.close());
        };
        await cookiesIn({}, 'document.cookie = "login=ada"');
        assert.equal(await cookiesIn({ allowedDomains: ['127.0.0.1'] }), 'login=ada');
        assert.equal(await cookiesIn({ scope: 'isolated' }), '');
      });

      it('lets no connection leave the allowed domains', async () => {
        const outside = await startSite();
        const away = outside.otherOrigin;
        site.route('/bounce', ({ response }) => void response.writeHead(302, { location: `${away}/redirect` }).end());
        const worker = `fetch('${away}/worker').finally(() => postMessage(0))`;
        const url = site.route(
          '/leaky',
          `<img src=${away}/image><img src=/bounce><iframe src=${outside.origin}/other-port></iframe>
          <a href=${away}/popup target=_blank>Popup</a><button onclick="fetch('${away}/fetch')">Fetch</button>
          <script>tried = Promise.all([
            new Promise((end) => (new WebSocket('${away.replace('http', 'ws')}/socket').onclose = end)),
            new Promise((end) => (new Worker(URL.createObjectURL(new Blob(["${worker}"]))).onmessage = end)),
          ]).then(() => 'all')</script>`,
        );
        const tab = await open({ allowedDomains: [new URL(site.origin).host] });
        try {
          await tab.perform({ action: 'navigate', url });
          assert.equal(await valueIn(tab, 'tried'), 'all');
          assert.match(renderResult(await tab.perform({ action: 'click', target: 'button' })), /Blocked.*\/fetch/);
          await tab.perform({ action: 'click', target: 'a' });
          await assert.rejects(tab.perform({ action: 'navigate', url: `${site.origin}/bounce` }), {
            code: 'NOT_ALLOWED',
          });
          assert.deepEqual(outside.requests, []);
        } finally {
          await tab.close();
          outside.stop();
        }
      });
    });
  }
});
