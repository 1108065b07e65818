import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { createCli, ROOT } from '../support/cli.js';
import { writePlugin } from '../support/plugin.js';
import { startSite } from '../support/site.js';

const COMMAND = `import { actionCommand } from 'praisonai-browser/plugin';
import { measure } from '../../hooks/actions.js';
export default actionCommand({ measure });`;

describe("the manual's example of a plugin's action", () => {
  const cli = createCli();
  let site;
  let page;

  before(async () => {
    site = await startSite();
    page = site.route('/', '<button>Seventeen letters</button>');
    const [example] = /\/\/ hooks\/actions\.js.*?(?=```)/s.exec(readFileSync(join(ROOT, 'docs/plugins.md'), 'utf8'));
    const files = { 'hooks/actions.js': example, 'commands/browser/measure.js': COMMAND };
    const { code, output } = await cli.run('praisonai', ['plugins', 'link', writePlugin(cli.folder, 'ruler', files)]);
    assert.equal(code, 0, output);
    await cli.ok('navigate', page);
  });
  after(async () => {
    site.stop();
    await cli.dispose();
  });

  it('is a command, whose input is checked', async () => {
    assert.equal((await cli.ok('measure', 'button', '--json')).json.length, 17);
    assert.equal((await cli.browser('measure')).code, 2);
  });

  it('is a literal step', async () => {
    const { json } = await cli.ok('run', 'measure "Seventeen letters"', '--url', page, '--engine', 'cdp', '--json');
    assert.equal(json.steps.at(-1).result, '17 characters');
  });

  it('is an MCP tool', async () => {
    const client = new Client({ name: 'test', version: '1' });
    const args = [join(ROOT, 'bin/browser.cjs'), 'mcp'];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env: cli.env, stderr: 'ignore' }));
    try {
      assert((await client.listTools()).tools.some(({ name }) => name === 'measure'));
      await client.callTool({ name: 'navigate', arguments: { url: page } });
      const { content } = await client.callTool({ name: 'measure', arguments: { target: 'button' } });
      assert.match(content[0].text, /17 characters/);
    } finally {
      await client.close();
    }
  });

  it('is a library method', async () => {
    const program = `import { openTab } from 'praisonai-browser';
      await using tab = await openTab({ scope: 'shared' });
      console.log((await tab.measure('button')).message);`;
    const options = { cwd: ROOT, env: cli.env };
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], options);
    assert.equal(stdout, '17 characters\n');
  });
});
