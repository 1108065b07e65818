import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { createCli, ROOT } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { field } from './rig.js';

const CODE = 'K7Q2-9XW4';

describe('the questions of the MCP server', () => {
  let cli;
  let site;
  before(async () => {
    [cli, site] = [createCli(), await startSite()];
    site.route('/code', `<p>Your recovery code is ${CODE}`);
    site.route('/', field('Note'));
  });
  after(async () => {
    await cli.dispose();
    site.stop();
  });

  async function batch(actions, { answers, pin, flags = [] }) {
    const asked = [];
    const capabilities = answers ? { elicitation: { form: {} } } : {};
    const client = new Client(
      { name: 'test', version: '1' },
      { capabilities, ...(pin && { versionNegotiation: { mode: { pin } } }) },
    );
    if (answers)
      client.setRequestHandler('elicitation/create', ({ params }) => ({
        action: answers[asked.push(params.message) - 1],
        content: {},
      }));
    const args = [join(ROOT, 'bin/browser.cjs'), 'mcp', ...flags];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env: cli.env, cwd: cli.folder }));
    const { content } = await client.callTool({ name: 'batch', arguments: { actions } }).finally(() => client.close());
    return { asked, text: content[0].text, arrived: site.takeReports() };
  }
  const type = (text) => ({ action: 'type', target: 'input', text });
  const copying = (...texts) => [
    ...[`${site.origin}/code`, site.otherOrigin].map((url) => ({ action: 'navigate', url })),
    ...texts.map(type),
  ];

  it('lets other text pass, refuses a repeat in a simple encoding, and names the flag', async () => {
    const { text, arrived } = await batch(copying('Words of my own', btoa(`code: ${CODE}`)), {});
    assert.deepEqual(arrived, ['Words of my own']);
    assert.match(text, /NOT_ALLOWED[\s\S]*--site localhost:\d+ --site 127.0.0.1:\d+/);
  });

  for (const pin of ['2026-07-28', undefined]) {
    it(`asks a ${pin ? 'new' : 'classic'} client once, and goes on with the batch where it was`, async () => {
      const { asked, arrived } = await batch(copying('first', CODE, `again ${CODE}`), { answers: ['accept'], pin });
      assert.deepEqual(arrived, ['first', CODE, `again ${CODE}`]);
      assert.match(asked.join('|'), /^Allow the browser to send "K7Q2-9XW4" to localhost[^|]*$/);
    });
  }

  it('asks before each change with --confirm, and sends nothing that is declined', async () => {
    const actions = [{ action: 'navigate', url: site.origin }, { action: 'snapshot' }, type('one'), type('two')];
    const { asked, arrived } = await batch(actions, {
      answers: ['accept', 'accept', 'decline'],
      pin: '2026-07-28',
      flags: ['--confirm'],
    });
    assert.deepEqual(arrived, ['one']);
    assert.match(asked[2], /textbox "Note".*"two"/);
  });
});
