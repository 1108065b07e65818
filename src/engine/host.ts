import { fileURLToPath } from 'node:url';
import { settings } from '@oclif/core';
import { Host } from '../hosting/index.js';

export const PACKAGE_ROOT: string = fileURLToPath(new URL('../..', import.meta.url));

let loaded: Promise<Host> | undefined;

/** The oclif host with its plugins, loaded once for the process. */
export function loadHost(): Promise<Host> {
  // Everything is compiled; looking for TypeScript sources costs time and warns about linked plugins.
  settings.enableAutoTranspile = false;
  loaded ??= Host.open(PACKAGE_ROOT);
  return loaded;
}

/** Makes the next `loadHost` read the list of plugins again. */
export function forgetHost(): void {
  loaded = undefined;
}
