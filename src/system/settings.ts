import { accessSync, constants, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { BrowserError, messageOf, refuseInput } from '../errors.js';
import type { Env } from '../options.js';
import stateFolder from './home.cjs';

export const DEFAULT_PROFILE = 'default';
export const DEFAULT_PAGE_ENGINE = 'cdp';
export const DEFAULT_RUN_ENGINE = 'extension';
export const DEFAULT_DEBUG_PORT = 9222;
/** A day: timers overflow not far above 24 of them. */
export const MAX_TIMEOUT_SECONDS = 86_400;

export interface Settings {
  /** The state folder. It may not exist yet: see `makePrivateFolder`. */
  home: string;
  /** Where downloads go unless the caller names a folder. */
  downloadDir: string;
  /** `PRAISONAI_BROWSER_ENGINE` */
  engine?: string;
  /** `BROWSER_HEADLESS` */
  headless?: boolean;
  /** `BROWSER_TIMEOUT` */
  timeoutMs?: number;
  /** `PRAISONAI_BROWSER_IDLE_TIMEOUT` */
  idleMs?: number;
}

export function defaultHome(): string {
  return stateFolder({}, '');
}

export function downloadsFolder(home: string): string {
  return join(home, 'browser', 'downloads');
}

export function readSettings(env: Env, cwd: string): Settings {
  const home = stateFolder(env, cwd);
  const duration = (name: string): number | undefined => (env[name] ? readSeconds(name, env[name]) * 1000 : undefined);
  return {
    home,
    downloadDir: downloadsFolder(home),
    engine: env.PRAISONAI_BROWSER_ENGINE || undefined,
    headless: env.BROWSER_HEADLESS ? readSwitch('BROWSER_HEADLESS', env.BROWSER_HEADLESS) : undefined,
    timeoutMs: duration('BROWSER_TIMEOUT'),
    idleMs: duration('PRAISONAI_BROWSER_IDLE_TIMEOUT'),
  };
}

export function readSwitch(name: string, text: string): boolean {
  if (/^(1|true|yes|on)$/i.test(text.trim())) return true;
  if (/^(0|false|no|off)$/i.test(text.trim())) return false;
  refuseInput(`${name} is ${JSON.stringify(text)}. Set it to true or false.`);
}

export function readSeconds(name: string, text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  refuseInput(`${name} is ${JSON.stringify(text)}. Give a number of seconds above 0 and up to ${MAX_TIMEOUT_SECONDS}.`);
}

/** Creates the state folder, or one within it, that only the user can read. Gives its path. */
export function makePrivateFolder(...parts: string[]): string {
  const folder = join(...parts);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch (error) {
    throw new BrowserError(
      'ENVIRONMENT',
      `Cannot write to the state folder ${folder} (${messageOf(error)}). Set PRAISONAI_HOME to a folder that you can write to.`,
    );
  }
}

export function checkProfileName(name: string): string {
  // Windows keeps these names for devices, and drops a folder's closing dot.
  if (/^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)|\.$/i.test(name)) {
    refuseInput(`${JSON.stringify(name)} cannot name a profile: Windows allows no such folder.`);
  }
  if (/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u.test(name)) return name;
  refuseInput(
    `${JSON.stringify(name)} cannot name a profile. Use up to 64 letters, digits, dots, dashes and underscores.`,
  );
}

/** The folder that holds the named profiles of one kind of browser. Chrome and Firefox cannot share theirs. */
export function profilesFolder(home: string, kind = 'chrome'): string {
  return join(home, 'browser', 'profiles', kind);
}

/** The folder of a persistent profile, created if need be. */
export function profileFolder(request: { home: string; profile?: string; profileDir?: string }, kind?: string): string {
  const name = checkProfileName(request.profile ?? DEFAULT_PROFILE);
  return request.profileDir ?? makePrivateFolder(profilesFolder(request.home, kind), name);
}

/** Whether a browser that we start for this request has no window. */
export function startsHeadless({ headless, env }: { headless?: boolean; env: Env }): boolean {
  const hasDisplay = ['darwin', 'win32'].includes(process.platform) || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
  return !hasDisplay || (headless ?? false);
}
