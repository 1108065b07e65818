import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { plainJson, plainText } from '../../dist/system/terminal-text.js';
import { createCli, freePort } from '../support/cli.js';

describe('bad input', () => {
  let cli;
  before(() => {
    cli = createCli();
    writeFileSync(join(cli.folder, 'plain-file'), '');
    writeFileSync(join(cli.folder, 'wide.txt'), Buffer.from('back\n', 'utf16le'));
    writeFileSync(join(cli.folder, 'state.json'), '{"cookies": [{"name": "a", "value": "hunter2"}]}');
    writeFileSync(join(cli.folder, 'crashes'), '#!/bin/sh\necho "libfoo.so is missing" >&2\nexit 1\n', { mode: 0o755 });
  });
  after(() => cli.dispose());

  async function refused(args, cause, options) {
    const { code, json, stderr } = await cli.run('praisonai', ['browser', ...args, '--json'], options);
    assert.deepEqual([code, json.success, stderr], [2, false, ''], json.error);
    assert.match(json.error, cause);
    assert.doesNotMatch(json.error, /\n\s+at |hunter2/);
  }

  const cases = [
    [['clack'], /Unknown command: praisonai browser clack/],
    [['queue', 'status'], /queue is a plugin.*praisonai plugins install/s],
    [['click', 'e1', '--nope'], /Nonexistent flag: --nope.*\nSee: praisonai browser click --help/],
    [['click'], /give a target, or x and y/],
    [['type', 'e1'], /Missing 1 required arg/],
    [['js'], /Give the code/],
    [['scroll', 'sideways'], /down, up/],
    [['viewport', 'wide', '600'], /width: .*number/],
    [['back', '--timeout', '0'], /^--timeout is "0".*\nSee: praisonai browser back --help$/],
    [['back', '--port', '70000'], /^--port: .*65535/],
    [['run', '--max-steps', '0'], /^--max-steps: Expected/],
    [['back', '--engine', 'steam'], /Unknown engine: steam. Use one of .*cdp/],
    [['back', '--profile', '../up'], /cannot name a profile/],
    [['back', '--profile', 'aux'], /Windows allows no such folder/],
    [['back', '--proxy', 'ftp://127.0.0.1'], /proxy must look like/],
    [['back', '--proxy', 'socks5://me:hunter2@127.0.0.1:1'], /cannot log in to a SOCKS/],
    [['back', '--cdp-url', 'nowhere'], /DevTools address looks like/],
    [['upload', 'e1', 'absent.txt'], /No such file: .*absent.txt/],
    [['batch', '.'], /is a folder/],
    [['batch', 'wide.txt'], /not UTF-8/],
    [['batch', 'plain-file'], /no commands/],
    [['state', 'load', 'state.json'], /not a login state: cookies.0.domain/],
    [['state', 'load', 'crashes'], /not valid JSON/],
    [['cookies', '--set', 'bare'], /NAME=VALUE/],
  ];
  for (const [args, cause] of cases) it(`refuses ${args.join(' ')}`, () => refused(args, cause));

  it('refuses settings that make no sense', async () => {
    await refused(['back'], /BROWSER_HEADLESS is "maybe"/, { env: { BROWSER_HEADLESS: 'maybe' } });
    await refused(['back'], /BROWSER_TIMEOUT is "soon"/, { env: { BROWSER_TIMEOUT: 'soon' } });
  });

  it('names a state folder that cannot be written', () =>
    refused(['back'], /Cannot write to the state folder.*PRAISONAI_HOME/, {
      env: { PRAISONAI_HOME: 'plain-file/home' },
    }));

  it('says how to get a browser', async () => {
    const env = { PATH: cli.folder, PLAYWRIGHT_BROWSERS_PATH: cli.folder, CHROME_PATH: '' };
    if (process.platform === 'linux') await refused(['back'], /Could not find local Chrome.*chrome install/, { env });
    await refused(['back'], /CHROME_PATH is absent, which is not a program/, { env: { CHROME_PATH: 'absent' } });
  });

  it('shows why Chrome did not start', () =>
    refused(['back'], /Chrome exited as it started.*libfoo.so is missing/s, {
      env: { CHROME_PATH: join(cli.folder, 'crashes') },
    }));

  it('names an address with no browser, but not the key in it', async () =>
    refused(['back', '--cdp-url', `ws://127.0.0.1:${await freePort()}/?key=hunter2`], /Cannot attach.*ECONNREFUSED/));

  it('says that the port for a new Chrome is taken', async () => {
    const other = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
    await once(other, 'listening');
    const args = ['chrome', 'start', '--port', String(other.address().port)];
    await refused(args, /^Chrome failed to start with remote debugging on port.*another program/).finally(() =>
      other.close(),
    );
  });

  it('prints an error to standard error without --json', async () => {
    const { code, stdout, stderr } = await cli.run('praisonai-browser', ['type']);
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, /^Error: Missing 2 required args.*See: praisonai-browser type --help\n$/s);
  });

  it('started no browser for any of these', async () => {
    assert.deepEqual((await cli.ok('chrome', 'status', '--json')).json.browsers, []);
  });
});

describe('text from pages', () => {
  const hostile = 'a\x1b[2Jb\x1b]0;title\x07c\x9b1md\re\u202ef\tg\n';

  it('loses what a terminal would obey', () => assert.equal(plainText(hostile), 'abcdef\tg\n'));

  it('keeps its value in JSON, in printable characters', () => {
    assert.match(plainJson(hostile), /^[ -~]+$/);
    assert.equal(JSON.parse(plainJson(hostile)), hostile);
  });
});
