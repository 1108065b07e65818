import { resolve } from 'node:path';
import type { BrowserRequest } from '../browser/engine.js';
import { checkProfileName, DEFAULT_PAGE_ENGINE, DEFAULT_PROFILE, readSettings } from '../system/settings.js';

/** Which browser a library call uses. What is left out follows the environment variables, as on the command line. */
export interface BrowserOptions {
  engine?: string;
  /** A persistent profile, shared with the command line through the daemon. */
  profile?: string;
  headless?: boolean;
  /** Attach to the Chrome on this debug port, or start one there. */
  port?: number;
  cdpUrl?: string;
  proxy?: string;
  /** Values of the engine's own flags, such as `{ browser: 'firefox' }`. */
  engineOptions?: BrowserRequest['options'];
  /** The state folder. */
  home?: string;
}

/** With `temporaryByDefault`, options that name no profile and no running browser get a throwaway one. */
export function toBrowserRequest(
  options: BrowserOptions,
  { temporaryByDefault = false, env = process.env, cwd = process.cwd() } = {},
): BrowserRequest {
  const settings = readSettings(env, cwd);
  const { profile, port, cdpUrl, proxy } = options;
  return {
    engine: options.engine ?? settings.engine ?? DEFAULT_PAGE_ENGINE,
    home: options.home ? resolve(options.home) : settings.home,
    profile: profile === undefined || profile === DEFAULT_PROFILE ? undefined : checkProfileName(profile),
    temporary: temporaryByDefault && !(profile || port || cdpUrl),
    temporaryByDefault,
    headless: options.headless ?? settings.headless,
    port,
    cdpUrl,
    proxy,
    options: options.engineOptions ?? {},
    env: { ...env },
  };
}
