import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { startChromedriver } from '../support/chromedriver.js';
import { createCli, freePort, ROOT } from '../support/cli.js';
import { addSignupForm, startSite } from '../support/site.js';

describe('the grid engine', () => {
  let cli;
  let driver;
  let site;
  let form;
  const runArgs = (goal, ...flags) => [
    'run',
    goal,
    '--engine',
    'grid',
    '--url',
    form,
    '--no-record',
    '--json',
    ...flags,
  ];
  const run = (...args) => cli.browser(...runArgs(...args));

  before(async () => {
    [driver, site] = await Promise.all([startChromedriver(), startSite()]);
    form = addSignupForm(site);
    cli = createCli(driver.env);
    await cli.run('praisonai', ['plugins', 'link', '--no-install', join(ROOT, 'plugins', 'engine-grid')]);
  });
  afterEach('every browser has been given back', async () => assert.deepEqual(await driver.sessions(), []));
  after(async () => {
    await cli.dispose();
    await driver.stop();
    site.stop();
  });

  /** A stand-in for Selenium Grid in front of chromedriver. `adapt` changes a new session's capabilities. */
  async function startHub(adapt) {
    const hub = await startSite();
    const logins = [];
    const relay = async ({ request, response, url }) => {
      logins.push(request.headers.authorization);
      const body = request.method === 'POST' ? Buffer.concat(await request.toArray()) : undefined;
      const answer = await fetch(driver.url + url.pathname.replace('/wd/hub', ''), { method: request.method, body });
      const { value } = await answer.json();
      if (value?.sessionId) {
        hub.route(`/wd/hub/session/${value.sessionId}`, relay);
        value.capabilities = await adapt(value.capabilities);
      }
      response.writeHead(answer.status).end(JSON.stringify({ value }));
    };
    hub.route('/wd/hub/session', relay);
    return { url: `${hub.origin}/wd/hub/`, logins, server: hub.server, stop: hub.stop };
  }

  it('completes a goal', async () => {
    const { code, output } = await run('fill City with Oslo; click "Register"; expect "Joined: ||Oslo"');
    assert.equal(code, 0, output);
  });

  it('gives the browser back after a failure and after a timeout', async () => {
    assert.equal((await run('click selector "input"')).code, 1);
    assert.equal((await run('wait 60 seconds', '--timeout', '1')).code, 3);
  });

  it('gives the browser back after Ctrl+C, also while the grid is still starting it', async () => {
    let child;
    const hub = await startHub(async (capabilities) => {
      child.kill('SIGINT');
      await sleep(200);
      return capabilities;
    });
    const started = cli.start('praisonai-browser', runArgs('wait 60 seconds', '--grid-url', hub.url));
    child = started.child;
    const { json } = await started.result.finally(hub.stop);
    assert.equal(json.code, 'CANCELLED');
  });

  it('holds one browser for page commands until close, and sends it files', async () => {
    const page = site.route(
      '/upload',
      `<input type=file onchange="this.files[0].text().then((text) => report(this.files[0].name + ':' + text))">
      <button onclick="report(confirm('Sure?'))">Ask</button>`,
    );
    writeFileSync(join(cli.folder, 'résumé.txt'), 'hello');
    const command = (...args) => cli.ok(...args, '--engine', 'grid');
    await command('navigate', page);
    await command('upload', 'input', 'résumé.txt');
    await command('click', 'button');
    await command('dialog', 'accept');
    assert.deepEqual(site.takeReports(), ['résumé.txt:hello', 'true']);
    assert.equal((await driver.sessions()).length, 1);
    await command('close');
  });

  it('uses se:cdp, and sends the login in the URL without showing it', async () => {
    const hub = await startHub(async ({ 'goog:chromeOptions': { debuggerAddress } }) => {
      const { webSocketDebuggerUrl } = await (await fetch(`http://${debuggerAddress}/json/version`)).json();
      return { 'se:cdp': webSocketDebuggerUrl };
    });
    const address = hub.url.replace('//', '//ada:s%3Acret@');
    const { code, output } = await run('expect "Join us"', '--grid-url', address).finally(hub.stop);
    assert.equal(code, 0, output);
    assert.deepEqual(new Set(hub.logins), new Set([`Basic ${btoa('ada:s:cret')}`]));
    assert.doesNotMatch(output, /cret/);
  });

  it("reaches se:cdp at the grid's own address and with its login, whatever address the grid names", async () => {
    let chrome;
    const hub = await startHub(async ({ 'goog:chromeOptions': { debuggerAddress } }) => {
      chrome = new URL((await (await fetch(`http://${debuggerAddress}/json/version`)).json()).webSocketDebuggerUrl);
      return { 'se:cdp': `${site.origin.replace('http', 'ws')}/session/1/se/cdp` };
    });
    const upgrades = [];
    hub.server.on('upgrade', ({ url, headers: { host: _, ...headers } }, socket) => {
      upgrades.push([url, headers.authorization]);
      const upstream = connect(chrome.port, '127.0.0.1');
      const lines = Object.entries({ ...headers, host: chrome.host }).map(([name, value]) => `${name}: ${value}\r\n`);
      upstream.write(`GET ${chrome.pathname} HTTP/1.1\r\n${lines.join('')}\r\n`);
      pipeline(socket, upstream, socket, () => {});
    });
    const address = hub.url.replace('//', '//ada:secret@');
    const { code, output } = await run('expect "Join us"', '--grid-url', address).finally(hub.stop);
    assert.equal(code, 0, output);
    assert.deepEqual(upgrades, [['/session/1/se/cdp', `Basic ${btoa('ada:secret')}`]]);
  });

  it('refuses a browser that has no DevTools', async () => {
    const hub = await startHub(() => ({ browserName: 'firefox' }));
    const { json } = await run('expect "Join us"', '--grid-url', hub.url).finally(hub.stop);
    assert.match(json.error, /firefox offers no DevTools connection/);
  });

  it('names the cause of each bad setting', async () => {
    const cases = [
      [['--grid-url', `http://ada:100%@127.0.0.1:${await freePort()}`], /^Cannot reach the grid at http:\/\/127/],
      [['--grid-url', site.origin], /did not answer as a WebDriver endpoint \(HTTP 404\)/],
      [['--grid-url', 'grid:4444'], /must be an http\(s\) address/],
      [['--grid-capabilities', '[]'], /--grid-capabilities: it is not an object/],
      [['--grid-capabilities', '{"browserName":"safari"}'], /refused: session not created/],
    ];
    for (const [flags, cause] of cases) {
      const { code, json } = await run('expect "Join us"', ...flags);
      assert.equal(code, 2);
      assert.match(json.error, cause);
    }
  });
});
