import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { BrowserError } from '../../errors.js';
import type { Env } from '../../options.js';
import { findChrome, requireChrome } from './find.js';

const STEP_MS = 600_000;

const MANUAL_COMMANDS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install --cask google-chrome',
  win32: 'winget install Google.Chrome',
};

/** Ubuntu's Chromium is a snap, and from 23.10 Ubuntu denies a downloaded one the sandbox that it needs. */
function needsSnap(): boolean {
  const restriction = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
  const isRestricted = existsSync(restriction) && readFileSync(restriction, 'utf8').trim() === '1';
  return isRestricted && process.getuid?.() !== 0 && existsSync('/usr/bin/snap');
}

function manualCommand(): string {
  if (needsSnap()) return 'sudo snap install chromium';
  const manager = existsSync('/usr/bin/dnf') ? 'dnf' : 'apt-get';
  return MANUAL_COMMANDS[process.platform] ?? `sudo ${manager} install -y chromium`;
}

function cannotInstall(): BrowserError {
  return new BrowserError('ENVIRONMENT', `Could not install a browser. Install one with:\n  ${manualCommand()}`);
}

/** Uses a browser that is installed; else Playwright's download; else, as root on Debian, apt. */
export function installChrome(env: Env, report: (text: string) => void): { path: string; installed: boolean } {
  const present = env.CHROME_PATH ? requireChrome(env) : findChrome(env);
  if (present) return { path: present, installed: false };
  if (needsSnap()) throw cannotInstall();

  const options = { encoding: 'utf8', timeout: STEP_MS } as const;
  // An installer's output is shown only if it fails.
  const run = (program: string, args: string[], more: Env = {}): void => {
    const unattended = { DEBIAN_FRONTEND: 'noninteractive', ...env, ...more };
    const { status, stderr } = spawnSync(program, args, { ...options, env: unattended });
    if (status !== 0) report(`${program} failed: ${stderr?.trim()}`);
  };
  const playwright = join(dirname(createRequire(import.meta.url).resolve('playwright/package.json')), 'cli.js');
  const canUseApt = process.getuid?.() === 0 && existsSync('/etc/debian_version');

  report("No browser found. Downloading Playwright's Chromium.");
  // It prints a stack trace for each of its tries, so only the cause is passed on.
  const download = spawnSync(process.execPath, [playwright, 'install', '--no-shell', 'chromium'], { ...options, env });
  if (download.status === 0) {
    if (canUseApt) {
      report('Installing the system libraries that it lacks.');
      // Playwright names all that Chromium needs, and apt would upgrade those that are there already.
      using folder = mkdtempDisposableSync(join(tmpdir(), 'praisonai-apt-'));
      const APT_CONFIG = join(folder.path, 'apt.conf');
      writeFileSync(APT_CONFIG, 'APT::Get::Upgrade "false";\n');
      run(process.execPath, [playwright, 'install-deps', 'chromium'], { APT_CONFIG });
    }
  } else {
    const cause = /^\w*Error: (.+)/m.exec(`${download.stderr}\n${download.stdout}`)?.[1] ?? download.error?.message;
    report(`That download failed: ${cause ?? `exit code ${download.status}`}`);
    if (canUseApt) {
      report("Installing Debian's Chromium.");
      run('apt-get', ['update', '-qq']);
      run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', '--no-upgrade', 'chromium']);
    }
  }
  const path = findChrome(env);
  if (path) return { path, installed: true };
  throw cannotInstall();
}
