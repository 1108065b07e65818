import { fileURLToPath } from 'node:url';
import { Config, settings } from '@oclif/core';

export const PACKAGE_ROOT: string = fileURLToPath(new URL('../..', import.meta.url));

let loaded: Promise<Config> | undefined;

/** The oclif host with its plugins, loaded once for the process. */
export function loadHost(): Promise<Config> {
  // Everything is compiled; looking for TypeScript sources costs time and warns about linked plugins.
  settings.enableAutoTranspile = false;
  loaded ??= Config.load({ root: PACKAGE_ROOT });
  return loaded;
}

/** Makes the next `loadHost` read the list of plugins again. */
export function forgetHost(): void {
  loaded = undefined;
}
