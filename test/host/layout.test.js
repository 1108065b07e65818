import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { withFlagNames } from '../../dist/cli/flag-names.js';
import { option } from '../../dist/options.js';
import { ROOT } from '../support/cli.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

describe('the plugin API', () => {
  const source = read('src/plugin.ts');
  const names = [...source.matchAll(/\{([^}]*)\} from/g)].flatMap(([, list]) => list.match(/(?!type\b)\b\w+/g));

  it('has at most 50 names, types included, and one entry point', () => {
    assert.doesNotMatch(source, /\*|^export (?!\{|type \{)/m);
    assert.ok(names.length <= 50, `It has ${names.length}.`);
    assert.deepEqual(Object.keys(JSON.parse(read('package.json')).exports), ['.', './plugin', './package.json']);
  });

  it('keeps the names that 0.1.0 documented', () => {
    const documented =
      'Backlog BaseCommand Browser BrowserError BrowserHook ContextDriver Engine PageCommand PageDriver RunSubscriber connectCdpUrl createTab';
    assert.deepEqual(
      documented.split(' ').filter((name) => !names.includes(name)),
      [],
    );
  });

  it('is documented in full', () => {
    const docs = read('docs/plugins.md');
    assert.deepEqual(
      names.filter((name) => !docs.includes(`\`${name}\``)),
      [],
    );
  });
});

describe('the source', () => {
  it('has at most 12 folders, each described in the architecture page', () => {
    const folders = globSync('src/*/', { cwd: ROOT }).map((path) => path.slice('src/'.length));
    assert.ok(folders.length > 0 && folders.length <= 12, String(folders));
    assert.deepEqual(
      folders.filter((name) => !read('docs/architecture.md').includes(`\`src/${name}/\``)),
      [],
    );
  });

  it('names no flag below the command line, except in a whole command and a snapshot’s hint', () => {
    const commands = Object.values(JSON.parse(read('oclif.manifest.json')).commands);
    const flags = commands.flatMap((command) => Object.keys(command.flags));
    const flag = new RegExp(`(?<![\\w-])--(no-)?(${flags.join('|')})(?![\\w-])`);
    // The last two hold Chrome's switches and CSS variables.
    const exclude = ['src/{cli,commands}/**', '**/*.generated.ts', '**/chrome/arguments.ts', '**/report/style.ts'];
    // A snapshot's last line is part of the page's text, which no way in may reword.
    const allowed = /praisonai browser |\(Not shown: /;
    const found = globSync('src/**/*.{ts,cts}', { cwd: ROOT, exclude }).flatMap((path) =>
      read(path)
        .split('\n')
        .flatMap((line) => (flag.test(line) && !allowed.test(line) ? `${path}: ${line}` : [])),
    );
    assert.deepEqual(found, []);
  });

  it("words a lower layer's options as flags", () => {
    const named = [option('maxSteps'), option('secrets', 'PIN'), option('record', false), option('startUrl')];
    assert.equal(withFlagNames(named.join(', ')), '--max-steps, --secret PIN, --no-record, --url');
  });

  it('fails the linter with an import that breaks the layout', () => {
    const samples = {
      'src/runs/right.ts': ["export { a } from '../page/a.js';"],
      'src/page/up.ts': ["export { a } from '../system/a.js';", /points up/],
      'src/agent/loop/type.ts': ["export type { A } from '../../host/a.js';", /points up/],
      'src/daemon/lazy.ts': ["await import('../cli/a.js');", /points up/],
      'src/guard/node.ts': ["export { join } from 'node:path';", /noNodejsModules/],
      'src/runs/flag.ts': ["import { Flags } from '@oclif/core';\n\nFlags.string();", /belong in src\/cli/],
      'src/host/one.ts': ["import { two } from './two.js';\n\nexport const one = () => two;", /cycle/],
      'src/host/two.ts': ["import { one } from './one.js';\n\nexport const two = () => one;", /cycle/],
      'plugins/toy/src/inside.ts': [
        "export { a } from '../../../src/page/a.js';",
        /imports only praisonai-browser\/plugin/,
      ],
    };
    const folder = mkdtempSync(join(tmpdir(), 'layout-'));
    try {
      for (const file of ['biome.json', 'layers.grit']) cpSync(join(ROOT, file), join(folder, file));
      for (const [path, [text]] of Object.entries(samples)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), text);
      }
      const biome = [
        join(ROOT, 'node_modules/@biomejs/biome/bin/biome'),
        'lint',
        '--vcs-enabled=false',
        '--reporter=github',
      ];
      const lines = spawnSync(process.execPath, biome, { cwd: folder, encoding: 'utf8' }).stdout.split('\n');
      for (const [path, [, expected = /^$/]] of Object.entries(samples)) {
        assert.match(lines.filter((line) => line.includes(path)).join('\n'), expected, path);
      }
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
});
