import { existsSync, realpathSync } from 'node:fs';
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { Interfaces } from '@oclif/core';
import type { HostPackage } from './resolve-hook.js';

let shared = false;

/** Lets code outside this package import it. That starts a thread, so it is done only for installed plugins. */
export function shareHost({ pjson, dataDir }: Interfaces.Config): void {
  if (shared) return;
  shared = true;
  const data: HostPackage = {
    name: pjson.name,
    dependencies: Object.keys(pjson.dependencies ?? {}),
    pluginsUrl: pathToFileURL(existsSync(dataDir) ? realpathSync(dataDir) : dataDir).href,
  };
  register('./resolve-hook.js', { parentURL: import.meta.url, data });
}
