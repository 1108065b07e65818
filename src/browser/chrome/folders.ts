// Where Chrome can keep its files, and where it must not be sent.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, join, sep } from 'node:path';
import { refuseInput } from '../../errors.js';
import { type Env, option } from '../../options.js';
import { makePrivateFolder, profileFolder } from '../../system/settings.js';
import type { BrowserRequest } from '../engine.js';
import { findChrome } from './find.js';

/** Anything larger is the browser itself, and not a script that starts it. */
const MAX_WRAPPER_BYTES = 20_000;

const realPathOf = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);

/** `/snap/bin/chromium` is a link to `snap`, and Ubuntu's `chromium-browser` is a script that runs it. */
export function isSnap(env: Env): boolean {
  const program = process.platform === 'linux' && findChrome(env);
  if (!program) return false;
  if (basename(realPathOf(program)) === 'snap') return true;
  return statSync(program).size < MAX_WRAPPER_BYTES && readFileSync(program, 'utf8').includes('/snap/bin/chromium');
}

/** Ubuntu's snap of Chromium has a /tmp of its own and cannot open hidden folders, but it shares this one with us. */
const snapFolder = (env: Env): string => join(env.HOME ?? homedir(), 'snap', 'chromium', 'common', 'praisonai');

/** The state folder, or its stand-in for a snap: for the profiles and the extension, which Chrome itself opens. */
export function homeForChrome({ home, env }: Pick<BrowserRequest, 'home' | 'env'>): string {
  return isSnap(env) ? join(snapFolder(env), createHash('sha256').update(home).digest('hex').slice(0, 12)) : home;
}

export function tmpdirForChrome(env: Env): string {
  return isSnap(env) ? makePrivateFolder(snapFolder(env), 'tmp') : tmpdir();
}

/** The folders that Chrome and Edge use when they are given none, in each of their channels. */
function everydayFolders(env: Env): string[] {
  const home = env.HOME ?? homedir();
  const [config, support] = [env.XDG_CONFIG_HOME ?? join(home, '.config'), join(home, 'Library/Application Support')];
  const local = env.LOCALAPPDATA ?? join(home, 'AppData', 'Local');
  const channels = (name: string, ...suffixes: string[]): string[] => ['', ...suffixes].map((it) => name + it);
  return [
    ...channels(join(config, 'google-chrome'), '-beta', '-unstable', '-canary'),
    ...channels(join(config, 'microsoft-edge'), '-beta', '-dev'),
    ...['Google/Chrome', 'Microsoft Edge'].flatMap((app) => channels(join(support, app), ' Beta', ' Dev', ' Canary')),
    ...['Google/Chrome', 'Microsoft/Edge']
      .flatMap((app) => channels(join(local, app), ' Beta', ' Dev', ' SxS'))
      .map((folder) => join(folder, 'User Data')),
  ];
}

/** From version 136, Chrome ignores debugging on its own folder: it would open the user's windows and never answer. */
export function refuseEverydayFolder({ profileDir, env }: BrowserRequest): void {
  const comparable = (path: string): string => (realPathOf(path) + sep).toLowerCase();
  if (!profileDir || !everydayFolders(env).some((it) => comparable(profileDir).startsWith(comparable(it)))) return;
  refuseInput(
    `${profileDir} is your everyday browser's own folder, on which Chrome 136 and later cannot be driven. ` +
      `Sign in to a separate ${option('profile')} with "praisonai browser login", ` +
      'or load the extension into your everyday browser with "praisonai browser extension load".',
  );
}

/** The folder of a persistent profile, created if need be. */
export function chromeProfileFolder(request: BrowserRequest): string {
  refuseEverydayFolder(request);
  return profileFolder({ ...request, home: homeForChrome(request) });
}
