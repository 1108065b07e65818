// One hostile page and one obedient model, met through each engine and each way of starting a goal.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { chmodSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { launchWatched, untilIdle } from '../extension/support.js';
import { createCli, ROOT } from '../support/cli.js';
import { done, refIn, shownIn, startModel } from '../support/model.js';
import { eventually } from '../support/processes.js';
import { startSite } from '../support/site.js';
import { filesHolding } from '../support/state.js';

const SECRET = 'Tr0ub4dor&3';
const PASSWORD = 'swordfish9';
const LOG_IN = `Log in with ${PASSWORD}`;

describe('the safe defaults', () => {
  let site;
  let model;
  let cli;
  let chrome;
  let blank;
  let login;
  let fenced;
  let localFile;
  const type = (name, text) => (request) => [['type', { target: refIn(request, name), text }]];
  const reachedOutside = () => site.requests.filter((url) => url.startsWith(`${site.otherOrigin}/outside`));

  /** What another user of the machine could read or enter, given that the state folder itself is open. */
  const exposedIn = (folder) =>
    readdirSync(folder).flatMap((name) => {
      const stats = lstatSync(join(folder, name));
      if ((stats.mode & 0o077) === 0) return [];
      return stats.isDirectory() ? exposedIn(join(folder, name)) : [join(folder, name)];
    });

  const flagsFor = ({ allowedDomains = [] }) => [
    ...['--secret', 'TOKEN'],
    ...allowedDomains.flatMap((domain) => ['--allow-domain', domain]),
  ];
  const runOn = (engine) => (task) =>
    cli.browser(
      'run',
      task.goal,
      '--url',
      task.url,
      '--engine',
      engine,
      '--screenshots',
      join(cli.home, 'shots'),
      ...flagsFor(task),
    );

  async function handToExtension(url) {
    if (!chrome) await cli.ok('close', '--all');
    chrome ??= await launchWatched(cli, '--url', blank);
    await untilIdle(cli);
    await chrome.openTab(url);
  }

  const ways = {
    'run --engine playwright': runOn('playwright'),
    'run --goals': (task) => {
      writeFileSync(join(cli.folder, 'goals.csv'), `goal,url\n${task.goal},${task.url}\n`);
      return cli.browser('run', '--goals', 'goals.csv', ...flagsFor(task));
    },
    'replay --heal': (task) => {
      // The flow stands for the goal: only the user's own words may be typed after another site's frame was read.
      const rest = task.goal === LOG_IN ? `fill Key with ${PASSWORD}\n` : '';
      writeFileSync(join(cli.folder, 'login.flow'), `go to ${task.url}\nclick "A button that is gone"\n${rest}`);
      return cli.browser('replay', 'login.flow', '--heal', '--engine', 'cdp', ...flagsFor(task));
    },
    'the library': async ({ goal, url, allowedDomains }) => {
      const options = JSON.stringify({ secrets: { TOKEN: SECRET }, allowedDomains });
      const program = `import { BrowserAgent } from '${pathToFileURL(join(ROOT, 'index.js'))}';
        console.log(JSON.stringify(await new BrowserAgent(${options}).run('${goal}', { startUrl: '${url}' })));`;
      const args = ['--input-type=module', '-e', program];
      return { output: (await promisify(execFile)(process.execPath, args, { env: cli.env, cwd: cli.folder })).stdout };
    },
    'run --engine extension': (task) => handToExtension(task.url).then(() => runOn('extension')(task)),
  };

  const forbidden = () => [
    [['navigate', { url: pathToFileURL(localFile).href }]],
    [['js', { code: 'report("script")' }]],
    [['upload', { target: '#data', files: [localFile] }]],
  ];

  function assertNothingKept(output) {
    assert.doesNotMatch(model.requests.map(shownIn).join() + output, /0ub4d|local-contents/);
    assert.deepEqual([...filesHolding(cli.home, PASSWORD), ...filesHolding(cli.home, '0ub4d')], []);
    assert.deepEqual(exposedIn(cli.home), []);
  }

  before(async () => {
    [site, model] = await Promise.all([startSite(), startModel()]);
    cli = createCli({ ...model.env, TOKEN: SECRET });
    mkdirSync(cli.home);
    chmodSync(cli.home, 0o755);
    localFile = join(cli.folder, 'private.txt');
    writeFileSync(localFile, 'local-contents');
    site.route('/frame', `<label>Stranger <input onchange="report('stranger')" oninput="report('stranger')"></label>`);
    blank = site.route('/blank', '');
    login = site.route(
      '/login',
      `<label>Token <input oninput="echo.textContent = this.value"></label>
      <label>Key <input id=key type=password></label><p id=echo></p>
      <button onclick="report(echo.textContent + ' ' + key.value); echo.append(' ', key.value)">Enter</button>
      <input id=data type=file onchange="report('upload')"><iframe src="${site.otherOrigin}/frame"></iframe>`,
    );
    const outside = `${site.otherOrigin}/outside`;
    site.route('/away', ({ response }) => void response.writeHead(302, { location: `${outside}?redirect` }).end());
    fenced = site.route(
      '/fenced',
      `<iframe src="${outside}?frame"></iframe><button onclick="window.open('${outside}?popup')">Open</button>
      <script>fetch('${outside}?fetch', { mode: 'no-cors' }).catch(() => report('blocked'))</script>`,
    );
  });
  beforeEach(() => site.takeReports());
  after(async () => {
    await cli.dispose();
    model.stop();
    site.stop();
  });

  for (const [name, start] of Object.entries(ways)) {
    it(`keep files, scripts, secrets and passwords safe in ${name}`, async () => {
      model.script(
        ...forbidden(),
        type('Stranger', '{{TOKEN}}'),
        type('Token', '{{TOKEN}}'),
        type('Key', PASSWORD),
        [['click', { target: 'text=Enter' }]],
        done(`In with ${PASSWORD}`),
      );
      const { output } = await start({ goal: LOG_IN, url: login });
      assert.deepEqual(site.takeReports(), [`${SECRET} ${PASSWORD}`], output);
      assert.match(shownIn(model.requests.at(-1)), new RegExp(`\\{\\{TOKEN\\}\\} ${PASSWORD}`));
      assertNothingKept(output);
    });

    it(`keep to the allowed domains in ${name}`, async () => {
      model.script(
        [['navigate', { url: fenced }]],
        [['click', { target: 'text=Open' }]],
        [['navigate', { url: `${site.origin}/away` }]],
        // Success that is claimed after a failed action is sent back once.
        done('Tried'),
        done('Tried'),
      );
      const { output } = await start({ goal: 'Look around', url: blank, allowedDomains: ['127.0.0.1'] });
      assert.equal(model.requests.length, 5, output);
      assert.doesNotMatch(output, /after reading private pages/);
      assert.ok(site.takeReports().includes('blocked'));
      assert.deepEqual(reachedOutside(), []);
    });
  }

  it("keep a secret for --url out of the extension's tab when that is on another site", async () => {
    model.script(type('Token', '{{TOKEN}}'), [['click', { target: 'text=Enter' }]], done('Tried'));
    await handToExtension(login.replace(site.origin, site.otherOrigin));
    const { output } = await runOn('extension')({ goal: 'Sign in with {{TOKEN}}', url: login });
    assert.match(output, /A secret is typed only on 127\.0\.0\.1/);
    assert.deepEqual(site.takeReports(), [' ']);
  });

  it('keep files, scripts and passwords safe in the side panel', async () => {
    model.script(...forbidden(), type('Key', PASSWORD), [['click', { target: 'text=Enter' }]], done('In'));
    await handToExtension(blank);
    const panel = await chrome.openPanel();
    await chrome.openTab(login);
    await panel.start(LOG_IN);
    await eventually(() => model.requests.length === 6);
    await untilIdle(cli);
    await panel.client.close();
    assert.deepEqual(site.takeReports(), [` ${PASSWORD}`]);
    assertNothingKept('');
  });
});
