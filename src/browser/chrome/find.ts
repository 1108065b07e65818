import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, isAbsolute, join, resolve } from 'node:path';
import { BrowserError } from '../../errors.js';
import type { Env } from '../../options.js';

const LINUX_NAMES = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge'];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PATHS = [
  ['Google', 'Chrome', 'Application', 'chrome.exe'],
  ['Chromium', 'Application', 'chrome.exe'],
  ['Microsoft', 'Edge', 'Application', 'msedge.exe'],
];
const PLAYWRIGHT_PROGRAMS = [
  'chrome',
  'chrome.exe',
  'Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing',
];

function onPath(name: string, env: Env): string[] {
  return (env.PATH ?? '/usr/bin')
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, name));
}

function installedCandidates(env: Env, platform: NodeJS.Platform): string[] {
  if (platform === 'darwin') {
    const folders = ['/Applications', join(env.HOME ?? homedir(), 'Applications')];
    return MAC_APPS.flatMap((app) => folders.map((folder) => join(folder, `${app}.app`, 'Contents', 'MacOS', app)));
  }
  if (platform === 'win32') {
    const named = (pattern: RegExp): string[] =>
      Object.entries(env).flatMap(([name, folder]) => (folder && pattern.test(name) ? [folder] : []));
    // MCP clients pass on ProgramFiles, but not ProgramFiles(x86), where Edge is.
    const x86 = named(/^programfiles$/i).map((folder) => `${folder} (x86)`);
    const folders = [...named(/^(localappdata|programfiles(\(x86\))?)$/i), ...x86];
    return WINDOWS_PATHS.flatMap((parts) => folders.map((folder) => join(folder, ...parts)));
  }
  return LINUX_NAMES.flatMap((name) => onPath(name, env));
}

/** What `playwright install chromium` left, newest first. Asking Playwright would cost a quarter of a second. */
function downloadedCandidates(env: Env, platform: NodeJS.Platform): string[] {
  const home = env.HOME ?? homedir();
  const caches: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(home, 'Library', 'Caches'),
    win32: env.LOCALAPPDATA,
  };
  const cache = caches[platform] ?? env.XDG_CACHE_HOME ?? join(home, '.cache');
  const within = (folder: string, prefix: string): string[] =>
    (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => name.startsWith(prefix))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => join(folder, name));
  return within(env.PLAYWRIGHT_BROWSERS_PATH ?? join(cache, 'ms-playwright'), 'chromium-')
    .flatMap((build) => within(build, 'chrome-'))
    .flatMap((folder) => PLAYWRIGHT_PROGRAMS.map((program) => join(folder, program)));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The path of Chrome, Chromium or Edge. When `CHROME_PATH` is set, nothing else is considered. */
export function findChrome(env: Env, platform: NodeJS.Platform = process.platform): string | undefined {
  const named = env.CHROME_PATH;
  // The daemon's folder is not the caller's, so a relative path starts from the shell's.
  if (named)
    return [resolve(env.PWD ?? '', named), ...(basename(named) === named ? onPath(named, env) : [])].find(isProgram);
  return installedCandidates(env, platform).find(isProgram) ?? downloadedCandidates(env, platform).find(isProgram);
}

export function requireChrome(env: Env): string {
  const path = findChrome(env);
  if (path) return path;
  const remedy = env.CHROME_PATH
    ? `CHROME_PATH is ${env.CHROME_PATH}, which is not a program. Correct it or unset it.`
    : 'Run: praisonai browser chrome install\nOr install Chrome from https://www.google.com/chrome/, or set CHROME_PATH.';
  throw new BrowserError('ENVIRONMENT', `Could not find local Chrome installation. ${remedy}`);
}
