import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startBridge } from '../extension/support.js';
import { createCli } from '../support/cli.js';
import { done, refIn, startModel } from '../support/model.js';

describe('doctor', () => {
  let model;
  let cli;

  async function doctor(args, env) {
    const { code, json, output } = await cli.run('praisonai-browser', ['doctor', ...args, '--json'], { env });
    return {
      code,
      output,
      summary: json.summary,
      ...Object.fromEntries(json.results.map((result) => [result.name, result])),
    };
  }

  function assertFails(result, fix) {
    assert.equal(result.status, 'fail', result.message);
    assert.match(result.message, fix);
  }

  before(async () => {
    model = await startModel();
  });
  beforeEach(() => {
    cli = createCli();
    model.script('OK');
  });
  afterEach(() => cli.dispose());
  after(() => model.stop());

  it('runs only what costs nothing, shows no key, and names the fix for a missing bridge', async () => {
    const report = await doctor([], model.env);
    assert.equal(report.code, 1);
    assert.deepEqual(Object.keys(report.summary), ['total', 'passed', 'failed', 'warned', 'skipped', 'all_pass']);
    assert.deepEqual(
      [report.Chrome.status, report['Model and key'].status, report.summary.failed],
      ['pass', 'pass', 3],
    );
    assertFails(report['Bridge server'], /praisonai browser start/);
    assert.deepEqual([model.requests, report.output.includes(model.env.OPENAI_API_KEY)], [[], false]);
  });

  it('tells the bridge, the pairing and the extension apart', async () => {
    const bridge = await startBridge(cli, '--port', '0');
    try {
      assert.equal((await doctor(['server'])).code, 0);
      assert.equal((await doctor(['bridge'])).code, 0);
      assertFails((await doctor(['extension']))['Extension connection'], /praisonai browser launch/);
      const other = await doctor(['bridge'], {
        PRAISONAI_BROWSER_TOKEN: 'another-token-than-the-bridges',
        PRAISONAI_BROWSER_SKIP_EXTENSION_WAIT: 'on',
        PRAISONAI_BROWSER_ALLOW_REMOTE: 'on',
      });
      assert.match(other.Safeguards.message, /unset PRAISONAI_BROWSER_SKIP_EXTENSION_WAIT\.$/);
      assertFails(other['Bridge pairing'], /not the bridge that is paired/);
      chmodSync(join(cli.home, 'browser', 'bridge-token'), 0o644);
      assertFails((await doctor(['bridge']))['Pairing token'], /chmod 600/);
    } finally {
      bridge.child.kill();
    }
  });

  it('reports a missing Chrome, a bad engine and a corrupt database, which it leaves as it is', async () => {
    mkdirSync(cli.home, { mode: 0o700 });
    const database = join(cli.home, 'browser_sessions.db');
    const rubbish = 'not a database '.repeat(100);
    writeFileSync(database, rubbish);
    assertFails((await doctor(['chrome'], { CHROME_PATH: join(cli.folder, 'none') })).Chrome, /CHROME_PATH/);
    assertFails((await doctor(['env'], { PRAISONAI_BROWSER_ENGINE: 'nope' })).Settings, /Unknown engine/);
    assertFails((await doctor(['db']))['Session database'], /browser_sessions\.db/);
    assert.equal(readFileSync(database, 'utf8'), rubbish);
  });

  it('tries the key only with --validate', async () => {
    assertFails((await doctor(['api-keys']))['Model and key'], /Set OPENAI_API_KEY/);
    assert.equal((await doctor(['api-keys', '-V'], model.env)).code, 0);
    model.script({ status: 401, body: { error: { message: 'Incorrect API key' } } });
    assert.equal((await doctor(['api-keys'], model.env)).code, 0);
    assertFails((await doctor(['api-keys', '--validate'], model.env))['Model and key'], /OPENAI_API_KEY/);
  });

  it('checks that the model calls a tool', async () => {
    assertFails((await doctor(['agent'], model.env)).Agent, /--model/);
    model.script([['click', { target: 'e7' }]]);
    assert.equal((await doctor(['agent'], model.env)).code, 0);
  });

  it("judges the flow by the form's server, and not by the model's word", async () => {
    assert.deepEqual((await doctor(['flow', '--skip-llm'])).summary.passed, 1);
    model.script(done('Sent'));
    assertFails((await doctor(['flow'], model.env))['Model flow'], /never got the name/);
    model.script((request) => [['type', { target: refIn(request, 'Name'), text: 'Ada', submit: true }]], done('Sent'));
    assert.equal((await doctor(['flow'], model.env)).summary.passed, 2);
  });
});
