// Runs on a fresh clone, so it imports nothing that has to be installed.
import '../bin/require-node.cjs';
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');
export const BIN = join(ROOT, 'bin', 'praisonai.cjs');

/** With install scripts, sqlite3 may compile for minutes. Without its binary, the store uses `node:sqlite`. */
const INSTALL =
  'npm install --no-save --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error';
const WITHOUT_TEST_TOOLS = '--omit=peer';

/** It is silent unless it fails, or has something to say on standard error. */
function step(program, args, options) {
  const { status, stdout } = spawnSync(program, args, { cwd: ROOT, stdio: ['ignore', 'pipe', 'inherit'], ...options });
  if (status === 0) return;
  process.stderr.write(stdout ?? '');
  process.exit(status ?? 1);
}

/** Installs the packages that are missing, builds, and gets a browser if there is none. */
export function setUp({ forTests = false } = {}) {
  const changed = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const hasTestTools = changed('node_modules/mocha') > 0;
  if ((forTests && !hasTestTools) || changed('node_modules/.package-lock.json') < changed('package-lock.json')) {
    console.error('Installing packages.');
    step(forTests || hasTestTools ? INSTALL : `${INSTALL} ${WITHOUT_TEST_TOOLS}`, [], { shell: true });
  }
  step(process.execPath, ['scripts/build.js']);
  step(process.execPath, [BIN, 'browser', 'chrome', 'install']);
}
