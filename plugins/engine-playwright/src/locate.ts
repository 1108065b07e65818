import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { BrowserError, type BrowserRequest, LocalBrowser } from 'praisonai-browser/plugin';
import type { Env } from './types.js';

export const BROWSER_NAMES = ['chromium', 'firefox', 'webkit'] as const;
export type BrowserName = (typeof BROWSER_NAMES)[number];

type Place = Pick<BrowserRequest, 'home' | 'env'>;

export interface BrowserKind {
  name: BrowserName;
  executablePath: string;
  /** A stock Firefox, which Playwright drives over WebDriver BiDi; its own build has a protocol of its own. */
  isBidi: boolean;
}

export function browserNameOf({ options, env }: Pick<BrowserRequest, 'options' | 'env'>): BrowserName {
  const wanted = options.browser ?? (env.PRAISONAI_BROWSER_TYPE || 'chromium');
  const name = BROWSER_NAMES.find((each) => each === wanted);
  if (name) return name;
  throw new BrowserError('INVALID_INPUT', `Unknown browser: ${wanted}. Use one of ${BROWSER_NAMES.join(', ')}.`);
}

/** The browser that the user named by its path, else Playwright's own build, else an installed one. */
export async function locateBrowser(name: BrowserName, place: Place): Promise<BrowserKind> {
  const { env } = place;
  const ownBuild = (await import('playwright'))[name].executablePath();
  const isNamed = { chromium: env.CHROME_PATH, firefox: env.FIREFOX_PATH, webkit: undefined }[name];
  if (!isNamed && existsSync(ownBuild)) return { name, executablePath: ownBuild, isBidi: false };
  const installed =
    isNamed && name === 'chromium' ? new LocalBrowser(place).requireChrome() : findInstalled(name, place);
  if (installed) return { name, executablePath: installed, isBidi: name === 'firefox' };
  const { version } = (await import('playwright/package.json', { with: { type: 'json' } })).default;
  throw new BrowserError(
    'ENVIRONMENT',
    `Playwright ${name} binary not found.\nInstall it on demand: playwright install ${name}\n` +
      `(If that command is missing or of another version: npx playwright@${version} install ${name})`,
  );
}

export function findInstalled(name: BrowserName, place: Place): string | undefined {
  if (name === 'chromium') return new LocalBrowser(place).findChrome();
  return name === 'firefox' ? findFirefox(place.env) : undefined;
}

function findFirefox(env: Env): string | undefined {
  if (env.FIREFOX_PATH) {
    if (existsSync(env.FIREFOX_PATH)) return env.FIREFOX_PATH;
    throw new BrowserError(
      'ENVIRONMENT',
      `FIREFOX_PATH is ${env.FIREFOX_PATH}, which does not exist. Correct or unset it.`,
    );
  }
  const onPath = (env.PATH ?? '').split(delimiter).filter(Boolean);
  const windowsFolders = [env.ProgramFiles, env['ProgramFiles(x86)'], env.LOCALAPPDATA].filter(
    (it) => it !== undefined,
  );
  return [
    ...['/', homedir()].map((root) => join(root, 'Applications/Firefox.app/Contents/MacOS/firefox')),
    ...windowsFolders.map((folder) => join(folder, 'Mozilla Firefox', 'firefox.exe')),
    ...['firefox', 'firefox-esr'].flatMap((program) => onPath.map((folder) => join(folder, program))),
  ].find((path) => existsSync(path));
}
