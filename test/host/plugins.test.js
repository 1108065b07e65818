import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCli, ROOT } from '../support/cli.js';
import { refusingEngine, writePlugin } from '../support/plugin.js';
import { startSite } from '../support/site.js';

const GREETING = `import { BaseCommand } from 'praisonai-browser/plugin';
import { WebSocket } from 'ws';
export default class extends BaseCommand { async run() { return { text: 'Hello from ' + WebSocket.name }; } }`;

describe('installed plugins', () => {
  const cli = createCli();
  const parent = join(cli.folder, 'my plugins');
  const praisonai = (...args) => cli.run('praisonai', args);
  const plugins = async (...args) => {
    const result = await praisonai('plugins', ...args);
    assert.equal(result.code, 0, result.output);
    return result;
  };
  const pack = (...folders) =>
    execFileSync('npm', ['pack', '--silent', '--ignore-scripts', ...folders], { cwd: cli.folder, encoding: 'utf8' })
      .trim()
      .split('\n');
  let site;
  let page;

  before(async () => {
    site = await startSite();
    page = site.route('/', '<h1>Home</h1>');
  });
  afterEach(() => rmSync(cli.env.PRAISONAI_DATA_DIR, { recursive: true, force: true }));
  after(async () => {
    site.stop();
    await cli.dispose();
  });

  it('take effect at the next command while the daemon runs: install, reinstall and uninstall', async () => {
    await cli.ok('navigate', page);
    const useToy = async () => (await cli.browser('snapshot', '--engine', 'toy')).stderr;
    assert.match(await useToy(), /Unknown engine: toy/);

    const files = { 'hooks/engines.js': refusingEngine('toy'), 'commands/hello.js': GREETING };
    await plugins('install', ...pack(writePlugin(parent, 'toy', files)));
    assert.match(await useToy(), /The toy engine was reached/);
    assert.equal((await praisonai('hello')).output, 'Hello from WebSocket\n');

    const next = { ...files, 'hooks/engines.js': refusingEngine('toy').replace('was reached', 'is new') };
    await plugins('install', ...pack(writePlugin(parent, 'toy', next)));
    assert.match(await useToy(), /The toy engine is new/);

    await plugins('uninstall', 'toy');
    assert.match(await useToy(), /Unknown engine: toy/);
  });

  it('run their new CommonJS modules after a reinstall, and print no warning @slow', async () => {
    const files = (word) => ({
      'hooks/engines.js': `import word from '../outer.cjs';\n${refusingEngine('toy').replace("was reached'", "says ' + word")}`,
      'outer.cjs': "module.exports = require('./inner.cjs');",
      'inner.cjs': `module.exports = '${word}';`,
    });
    for (const word of ['one', 'two']) {
      await plugins('install', ...pack(writePlugin(parent, 'toy', files(word))));
      assert.match((await cli.browser('snapshot', '--engine', 'toy')).stderr, new RegExp(`toy engine says ${word}`));
    }
    const env = { NODE_OPTIONS: '--pending-deprecation' };
    assert.equal((await cli.run('praisonai', ['browser', 'sessions'], { env })).stderr, '');
  });

  it("get oclif's hooks and lifecycle while the daemon runs", async () => {
    const command = `import { PageCommand } from 'praisonai-browser/plugin';
export default class extends PageCommand {
  async init() { this.logToStderr('init'); }
  async run() { throw new Error('lost'); }
  async catch(error) { return { text: 'caught ' + error.message }; }
  async finally(error) { this.logToStderr('finally ' + error.message); }
}`;
    await cli.ok('navigate', page);
    await plugins('link', writePlugin(parent, 'cycle', { 'commands/browser/cycle.js': command }));
    writeFileSync(join(cli.folder, 'steps.txt'), 'cycle');
    // A batch runs its steps inside the daemon.
    for (const words of [['cycle'], ['batch', 'steps.txt']]) {
      const { stdout, stderr } = await cli.ok(...words);
      assert.deepEqual([stdout, stderr], ['caught lost\n', 'init\nfinally lost\n']);
    }

    const names = ['init', 'prerun', 'postrun', 'finally'];
    const hook = (name) => `export default async function () { this.log('${name} ' + process.env.WHO); }`;
    await plugins(
      'link',
      writePlugin(parent, 'hooks', Object.fromEntries(names.map((it) => [`hooks/${it}.js`, hook(it)]))),
    );
    const { stdout } = await cli.run('praisonai-browser', ['js', 'document.body.innerText'], { env: { WHO: 'Ada' } });
    assert.deepEqual(stdout.trim().split('\n'), ['init Ada', 'prerun Ada', 'Home', 'postrun Ada', 'finally Ada']);
  });

  it('can be linked from a folder that has no copy of the host', async () => {
    await plugins('link', writePlugin(parent, 'linked', { 'hooks/engines.js': refusingEngine('linked') }));
    const { code, stderr } = await cli.browser('snapshot', '--engine', 'linked', '--linked-size', 'small');
    assert.equal(code, 2);
    assert.match(stderr, /Error: The linked engine was reached/);
  });

  it('include each bundled plugin, packed on its own @slow', async () => {
    const { bundleDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    const folders = readdirSync(join(ROOT, 'plugins'))
      .map((name) => join(ROOT, 'plugins', name))
      .filter((folder) => bundleDependencies.includes(JSON.parse(readFileSync(join(folder, 'package.json'))).name));
    await plugins('install', ...pack(...folders));
    const listed = (await plugins('--json')).json.filter(({ type }) => type === 'user').map(({ name }) => name);
    assert.deepEqual(listed.sort(), bundleDependencies.toSorted());
    for (const flags of [
      ['--engine', 'playwright'],
      ['--engine', 'hybrid'],
      ['--engine', 'cdp', '--record-video'],
    ]) {
      const { stderr } = await cli.ok('run', 'expect "Home"', '--url', page, '--no-record', ...flags);
      assert.doesNotMatch(stderr, /broken|not written/);
    }
  });

  it('refuse a tarball that does not exist, without asking GitHub for it', async () => {
    const { code, stderr } = await praisonai('plugins', 'install', './missing.tgz');
    assert.equal(code, 2);
    assert.match(stderr, /No such file/);
  });

  const FAULTS = {
    'a syntax error': [{ 'hooks/engines.js': 'export default (' }, /Unexpected end of input/],
    'a missing dependency': [{ 'hooks/engines.js': "import 'not-installed';" }, /Cannot find package 'not-installed'/],
    'a hook that throws': [{ 'hooks/engines.js': 'export default () => null.engines;' }, /engines hook threw/],
    'a hook that returns rubbish': [{ 'hooks/engines.js': 'export default () => [{}];' }, /list of engines/],
    'a pre-flight that crashes': [{ 'hooks/preflight.js': 'export default () => oops;' }, /oops is not defined/],
    'a folder that is gone': [{}, /package\.json/, (folder) => rmSync(folder, { recursive: true })],
  };
  for (const [index, [fault, [files, cause, spoil]]] of Object.entries(FAULTS).entries()) {
    it(`are named and left out after ${fault}`, async () => {
      const name = `faulty-${index}`;
      const folder = writePlugin(parent, name, files);
      await plugins('link', '--no-install', folder);
      spoil?.(folder);
      const { json, stderr } = await cli.ok(
        'run',
        'expect "Home"',
        '--url',
        page,
        '--engine',
        'cdp',
        '--no-record',
        '--json',
      );
      assert.equal(json.success, true);
      assert.match(stderr, new RegExp(`The plugin ${name} is broken: .*plugins uninstall ${name}`));
      assert.match(stderr, cause);
      assert.doesNotMatch(stderr, /^\s+at /m);
      await plugins('uninstall', name);
      assert.equal((await praisonai('--help')).stderr, '');
    });
  }

  it('are named when their engine is asked for', async () => {
    await plugins('link', '--no-install', writePlugin(parent, 'lost', { 'hooks/engines.js': 'export default (' }));
    const { json } = await cli.browser('snapshot', '--engine', 'lost', '--json');
    assert.match(json.error, /Unknown engine: lost[\s\S]*The plugin lost is broken/);
  });

  it('may refuse a run', async () => {
    const refusal = `import { BrowserError } from 'praisonai-browser/plugin';
      export default () => { throw new BrowserError('NOT_ALLOWED', 'Not today'); };`;
    await plugins('link', '--no-install', writePlugin(parent, 'strict', { 'hooks/validate.js': refusal }));
    const { json } = await cli.browser('run', 'expect "Home"', '--url', page, '--engine', 'cdp', '--json');
    assert.deepEqual([json.code, json.error], ['NOT_ALLOWED', 'Not today']);
  });

  it('leave the CLI working when their list is damaged', async () => {
    mkdirSync(cli.env.PRAISONAI_DATA_DIR);
    writeFileSync(join(cli.env.PRAISONAI_DATA_DIR, 'package.json'), '{"oclif":');
    const { code, stderr } = await praisonai('browser', '--help');
    assert.equal(code, 0);
    assert.match(stderr, /Cannot read the list of plugins.*package\.json/);
  });
});
