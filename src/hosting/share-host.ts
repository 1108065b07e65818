import { register } from 'node:module';
import type { Interfaces } from '@oclif/core';
import type { HostPackage } from './resolve-hook.js';

let shared = false;

/** Lets code outside this package import it. That starts a thread, so it is done only for installed plugins. */
export function shareHost({ pjson }: Interfaces.Config): void {
  if (shared) return;
  shared = true;
  const data: HostPackage = { name: pjson.name, dependencies: Object.keys(pjson.dependencies ?? {}) };
  register('./resolve-hook.js', { parentURL: import.meta.url, data });
}
