import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { readHealth } from '../../dist/bridge/health.js';
import { createCli, ROOT } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { eventually, healthOf, lastSessionOf, startBridge, untilConnected } from './support.js';

describe('launch, start and the extension commands', () => {
  let site;
  let url;
  let cli;
  const untilBridgeIsGone = () =>
    eventually(() =>
      healthOf(cli).then(
        () => false,
        () => true,
      ),
    );
  const closed = async () => (await cli.ok('close', '--all', '--json')).json;

  /** A copy of the built extension, with these changes to its manifest and the byte-order mark that Notepad adds. */
  function copyBuild(changes = {}) {
    const copy = join(cli.folder, 'build');
    cpSync(join(ROOT, 'extension', 'dist'), copy, { recursive: true });
    const manifest = JSON.parse(readFileSync(join(copy, 'manifest.json'), 'utf8'));
    writeFileSync(join(copy, 'manifest.json'), `\ufeff${JSON.stringify({ ...manifest, ...changes })}`);
    return copy;
  }

  before(async () => {
    site = await startSite();
    url = site.route(
      '/shop',
      `<button onclick="report(document.cookie); document.cookie = 'seen=1; max-age=600'">Pay</button>`,
    );
  });
  beforeEach(() => {
    cli = createCli();
    site.takeReports();
  });
  afterEach(() => cli.dispose());
  after(() => site.stop());

  it('runs a goal in one command, and closes what it started', async () => {
    const { json } = await cli.ok('launch', 'click "Pay"', '--url', url, '--json');
    assert.deepEqual([json.status, site.takeReports()], ['completed', ['']]);
    assert.equal((await lastSessionOf(cli)).engine, 'extension');
    await untilBridgeIsGone();
    assert.deepEqual((await closed()).closed, []);
  });

  it('leaves Chrome and the bridge running, and keeps a temporary profile apart from them', async () => {
    await cli.ok('launch', '--url', url);
    await cli.ok('click', 'text=Pay');
    await cli.ok('launch', '--goal', 'click "Pay"', '--url', url, '--temp-profile');
    await cli.ok('launch', 'click "Pay"', '--url', url);
    assert.deepEqual(site.takeReports(), ['', '', 'seen=1']);
    await untilConnected(cli);
    assert.deepEqual(readdirSync(join(cli.home, 'browser', 'extension', 'launched')), ['default']);
    assert.match((await closed()).stopped.join(), /Stopped the bridge/);
    await untilBridgeIsGone();
  });

  it('starts no bridge for the cdp engine, and uses the profile folder given', async () => {
    await cli.ok('launch', 'click "Pay"', '--url', url, '--engine', 'cdp', '--chrome-profile', 'mine');
    assert.deepEqual(site.takeReports(), ['']);
    assert.ok(existsSync(join(cli.folder, 'mine', 'Default')));
    assert.ok(!existsSync(join(cli.home, 'browser', 'bridge.json')));
  });

  it('with --no-server says how to go on, and the extension finds a later bridge', async () => {
    const { output } = await cli.ok('launch', '--url', url, '--no-server');
    assert.match(output, /praisonai browser start[\s\S]*Load unpacked[\s\S]*doctor extension/);
    const bridge = await startBridge(cli, '--port', '0');
    try {
      await untilConnected(cli);
      assert.deepEqual((await closed()).stopped, []);
      assert.match((await cli.ok('start')).stdout, /already running/);
    } finally {
      bridge.child.kill('SIGINT');
    }
    assert.equal((await bridge.result).code, 0);
  });

  it('prints the manual steps when Chrome does not load the extension, and falls back to cdp unless told not to', async () => {
    const flags = ['--url', url, '--extension', copyBuild({ minimum_chrome_version: '999' })];
    const steps = /Load unpacked.*extension.dist[\s\S]*curl http:\/\/127\.0\.0\.1:\d+\/health/;
    const auto = await cli.ok('launch', 'click "Pay"', ...flags);
    const named = await cli.browser('launch', 'click "Pay"', ...flags, '--engine', 'extension');
    assert.deepEqual([named.code, site.takeReports()], [2, ['']]);
    for (const { output } of [auto, named]) assert.match(output, steps);
    assert.match(auto.output, /Using the cdp engine/);
  });

  it('refuses bad input before it starts anything', async () => {
    for (const [args, message] of [
      [['Buy milk'], /needs a model/],
      [['a', '--goal', 'b'], /once/],
      [['--temp-profile', '--chrome-profile', 'x'], /cannot also be provided/],
      [['--allow-domain', 'a.test'], /--allow-domain applies to a goal/],
      [['--engine', 'nope'], /Unknown engine/],
    ]) {
      const { code, output } = await cli.browser('launch', ...args, '--url', url);
      assert.equal(code, 2, output);
      assert.match(output, message);
    }
    assert.ok(!existsSync(join(cli.home, 'browser', 'bridge.json')));
  });

  it("names each failure of run's pre-flight, with exit code 2", async () => {
    let body;
    const server = createServer((_request, response) => response.end(body));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const port = String(server.address().port);
    const refusal = async (...args) => {
      const { code, output } = await cli.browser('run', 'click "Pay"', '--url', url, ...args);
      assert.equal(code, 2, output);
      return output;
    };
    try {
      assert.match(
        await refusal(),
        /Cannot reach PraisonAI Browser bridge[\s\S]*browser start --port 8765[\s\S]*launch "goal"/,
      );
      for (const [reply, message] of [
        ['<html>', /Cannot reach PraisonAI Browser bridge/],
        ['[]', /Bridge returned an unexpected health response/],
        ['{"status":"ok","extension_connections":"many"}', /Bridge returned an invalid connection count/],
      ]) {
        body = reply;
        await assert.rejects(readHealth({ host: '127.0.0.1', port }), { message, exitCode: 2 });
      }
      body = '{"status":"ok","extension_connections":0}';
      assert.match(
        await refusal('--server-port', port),
        /Bridge is up but no extension is connected[\s\S]*--engine cdp/,
      );
    } finally {
      server.close();
    }
  });

  it('places a private, paired folder, and validates and loads others', async () => {
    const { path } = (await cli.ok('extension', 'path', '--json')).json;
    assert.equal(statSync(join(path, 'pairing.json')).mode & 0o777, 0o600);
    assert.equal((await cli.ok('extension', 'validate', '--json')).json.paired, true);

    copyBuild();
    const bridge = await startBridge(cli, '--port', '0');
    try {
      await cli.ok('extension', 'load', 'build');
      await untilConnected(cli);
    } finally {
      bridge.child.kill();
    }

    rmSync(join(copyBuild({ key: undefined }), 'background.js'));
    const { code, output } = await cli.browser('extension', 'validate', 'build');
    assert.equal(code, 2);
    assert.match(output, /its key does not give the id[\s\S]*background\.js is missing/);
  });
});
