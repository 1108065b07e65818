import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { BrowserError } from '../../errors.js';
import type { Env } from '../../options.js';
import { findChrome, requireChrome } from './find.js';

const STEP_MS = 600_000;

const MANUAL_COMMANDS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install --cask google-chrome',
  win32: 'winget install Google.Chrome',
};

function manualCommand(): string {
  const manager = existsSync('/usr/bin/dnf') ? 'dnf' : 'apt-get';
  return MANUAL_COMMANDS[process.platform] ?? `sudo ${manager} install -y chromium`;
}

/** Uses a browser that is installed; else Playwright's download; else, as root on Debian, apt. */
export function installChrome(env: Env, report: (text: string) => void): { path: string; installed: boolean } {
  const present = env.CHROME_PATH ? requireChrome(env) : findChrome(env);
  if (present) return { path: present, installed: false };

  // Installers talk on standard error, which leaves standard output to the result.
  const run = (program: string, ...args: string[]): boolean =>
    spawnSync(program, args, {
      env: { DEBIAN_FRONTEND: 'noninteractive', ...env },
      stdio: ['ignore', 2, 2],
      timeout: STEP_MS,
    }).status === 0;
  const playwright = join(dirname(createRequire(import.meta.url).resolve('playwright/package.json')), 'cli.js');
  const canUseApt = process.getuid?.() === 0 && existsSync('/etc/debian_version');

  report("No browser found. Downloading Playwright's Chromium.");
  // It prints a stack trace for each of its tries, so only the cause is passed on.
  const download = spawnSync(process.execPath, [playwright, 'install', '--no-shell', 'chromium'], {
    env,
    encoding: 'utf8',
    timeout: STEP_MS,
  });
  if (download.status === 0) {
    if (canUseApt) run(process.execPath, playwright, 'install-deps', 'chromium');
  } else {
    const cause = /^\w*Error: (.+)/m.exec(`${download.stderr}\n${download.stdout}`)?.[1] ?? download.error?.message;
    report(`That download failed: ${cause ?? `exit code ${download.status}`}`);
    if (canUseApt) {
      report("Installing Debian's Chromium.");
      run('apt-get', 'update', '-qq');
      run('apt-get', 'install', '-y', '-qq', 'chromium');
    }
  }
  const path = findChrome(env);
  if (path) return { path, installed: true };
  throw new BrowserError('ENVIRONMENT', `Could not install a browser. Install one with:\n  ${manualCommand()}`);
}
