import assert from 'node:assert/strict';
import { execFile, spawn, spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { createCli, ROOT } from '../support/cli.js';
import { refusingEngine, writePlugin } from '../support/plugin.js';

const isInstalled = (program) => !spawnSync(program, ['--version']).error;

describe('autocomplete', () => {
  const cli = createCli();
  const env = { ...cli.env, PATH: join(cli.folder, 'bin') + delimiter + cli.env.PATH, HOME: cli.folder, TERM: 'vt100' };

  before(async () => {
    mkdirSync(join(cli.folder, 'bin'));
    symlinkSync(join(ROOT, 'bin', 'praisonai.cjs'), join(cli.folder, 'bin', 'praisonai'));
    writeFileSync(join(cli.folder, 'upload-me.txt'), '');
    const plugin = writePlugin(cli.folder, 'toy', { 'hooks/engines.js': refusingEngine('toy') });
    assert.equal((await cli.run('praisonai', ['plugins', 'link', '--no-install', plugin])).code, 0);
  });
  after(() => cli.dispose());

  async function words(line) {
    const options = { env: { PRAISONAI_WORDS: line.replaceAll(' ', '\n') } };
    const { json } = await cli.run('praisonai', ['autocomplete', 'words', '--json'], options);
    return json.candidates.map(({ word }) => word);
  }

  const startupLine = async (shell) => (await cli.run('praisonai', ['autocomplete', shell, '--json'])).json.line;

  /** Types each line into an interactive shell on a real terminal, and gives what Tab made of it. */
  async function pressTab(shell, setup, lines) {
    const terminal = spawn('script', ['-qec', shell, '/dev/null'], { cwd: cli.folder, env });
    let screen = '';
    const shown = (pattern) =>
      new Promise((resolve) => {
        const look = (text) => {
          screen += text;
          const match = pattern.exec(stripVTControlCharacters(screen));
          if (!match) return;
          terminal.stdout.off('data', look);
          screen = '';
          resolve(match[1]);
        };
        terminal.stdout.setEncoding('utf8').on('data', look);
      });
    try {
      terminal.stdin.write(`${setup}; show() { echo "<<$*>>" | tr '<>' '[]'; }; show ready\n`);
      await shown(/\[\[ready\]\]/);
      const results = [];
      for (const line of lines) {
        terminal.stdin.write(`${line}\t\x01show \n`);
        results.push(await shown(/\[\[(.*)\]\]/));
      }
      return results;
    } finally {
      terminal.kill();
    }
  }

  const COMPLETED = {
    'praisonai browser nav': 'praisonai browser navigate',
    'praisonai browser run goal --eng': 'praisonai browser run goal --engine',
    'praisonai browser run goal --engine pl': 'praisonai browser run goal --engine playwright',
    'praisonai-browser run goal --engine=to': 'praisonai-browser run goal --engine=toy',
    'browser upload e1 upload-m': 'browser upload e1 upload-me.txt',
  };

  for (const [shell, command] of [
    ['bash', 'bash --norc -i'],
    ['zsh', 'zsh -f -i'],
  ]) {
    it(`completes commands, flags, engines and files in ${shell}${shell === 'zsh' ? ' @slow' : ''}`, async function () {
      if (process.platform !== 'linux' || !isInstalled(shell)) this.skip();
      const setup = `${shell === 'zsh' ? 'bindkey -e; ' : ''}${await startupLine(shell)}`;
      assert.deepEqual(await pressTab(command, setup, Object.keys(COMPLETED)), Object.values(COMPLETED));
    });
  }

  it('completes in PowerShell', async function () {
    if (!isInstalled('pwsh')) this.skip();
    const lines = ['praisonai browser nav', 'praisonai browser run goal --engine pl', 'browser scroll '];
    const asks = lines.map(
      (line) => `(TabExpansion2 '${line}' ${line.length}).CompletionMatches.CompletionText -join ' '`,
    );
    const script = [await startupLine('powershell'), ...asks].join('; ');
    const { stdout } = await promisify(execFile)('pwsh', ['-NoProfile', '-Command', script], { env });
    assert.deepEqual(stdout.trim().split(/\r?\n/), ['navigate', 'playwright', 'bottom down left right top up']);
  });

  it('offers every engine, with those of installed plugins', async () => {
    assert.deepEqual(await words('praisonai browser run --engine '), [
      'cdp',
      'extension',
      'hybrid',
      'playwright',
      'toy',
    ]);
  });

  it("offers an engine's own flags and their values", async () => {
    assert.deepEqual(await words('browser snapshot --toy'), ['--toy-size']);
    assert.deepEqual(await words('browser snapshot --browser '), ['chromium', 'firefox', 'webkit']);
  });

  it('offers topics and subcommands, and no hidden command', async () => {
    assert.deepEqual(await words('praisonai brow'), ['browser', 'browser-tool']);
    assert.deepEqual(await words('praisonai autocomplete '), ['bash', 'powershell', 'script', 'zsh']);
  });

  it('names the shells that it knows when it meets another', async () => {
    const { code, stderr } = await cli.run('praisonai', ['autocomplete'], { env: { SHELL: '/bin/fish' } });
    assert.equal(code, 2);
    assert.match(stderr, /no completion for \/bin\/fish.*bash, zsh, powershell/);
  });
});
