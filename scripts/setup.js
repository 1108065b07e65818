// Runs on a fresh clone, so it imports nothing that has to be installed.
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const BIN = join(ROOT, 'bin', 'praisonai.cjs');

function stop(message, exitCode = 2) {
  console.error(message);
  process.exit(exitCode);
}

/** Its output goes to standard error, which leaves standard output to what the user asked for. */
function step(program, args, { advice, shell = false } = {}) {
  const { status } = spawnSync(program, args, { cwd: ROOT, stdio: ['ignore', 2, 2], shell });
  if (status === 0) return;
  if (advice) console.error(advice);
  process.exit(status ?? 1);
}

function checkNode() {
  const wanted = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(wanted, 'en', { numeric: true }) >= 0) return;
  stop(`This needs Node ${wanted} or later, and ${process.versions.node} is installed. See https://nodejs.org/`);
}

/** Installs the packages if need be, builds, and gets a browser if there is none. */
export function setUp() {
  checkNode();
  const changed = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed('node_modules/.package-lock.json') < changed('package-lock.json')) {
    console.error('Installing packages. The first time, this can take a few minutes.');
    step('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], {
      shell: process.platform === 'win32',
      advice: 'The install failed. If sqlite3 had to be compiled, that needs python3, make and a C++ compiler.',
    });
  }
  step(process.execPath, ['scripts/build.js']);
  step(process.execPath, [BIN, 'browser', 'chrome', 'install']);
}
