import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { type ResolveFnOutput, registerHooks } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Interfaces } from '@oclif/core';

let shared = false;

/** A copy of the plugins' `node_modules`, which lasts as long as this process. */
function temporaryCopy(modules: string): string {
  const folder = mkdtempSync(join(modules, '..', 'reinstalled-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  cpSync(modules, join(folder, 'node_modules'), { recursive: true });
  return join(folder, 'node_modules');
}

/**
 * Node caches modules and package.json files by path for as long as the daemon lives, and not all of its caches can be
 * cleared. So after a reinstall, the function that this returns leads to a copy of the plugins' files, at a new path.
 */
function followReinstalls(dataDir: string): (resolved: ResolveFnOutput) => ResolveFnOutput {
  const modules = join(dataDir, 'node_modules');
  const realUrl = `${pathToFileURL(modules)}/`;
  let current: { installedAt: number; url: string } | undefined;
  return (resolved) => {
    if (!resolved.url.startsWith(realUrl)) return resolved;
    const installedAt = statSync(join(dataDir, 'package.json')).mtimeMs;
    current ??= { installedAt, url: realUrl };
    if (current.installedAt !== installedAt)
      current = { installedAt, url: `${pathToFileURL(temporaryCopy(modules))}/` };
    return current.url === realUrl ? resolved : { url: current.url + resolved.url.slice(realUrl.length) };
  };
}

/**
 * An installed plugin lives far from the host. It always gets the running host, never a second copy, and may borrow
 * the host's dependencies where it has none of its own. This slows every import, so call it only if there is a plugin.
 */
export function shareHost({ pjson, dataDir }: Interfaces.Config): void {
  if (shared) return;
  shared = true;
  const dependencies = Object.keys(pjson.dependencies ?? {});
  const latest = followReinstalls(existsSync(dataDir) ? realpathSync(dataDir) : dataDir);
  registerHooks({
    resolve(specifier, context, next) {
      const isIn = (name: string): boolean => specifier === name || specifier.startsWith(`${name}/`);
      const fromHost = { ...context, parentURL: import.meta.url };
      if (isIn(pjson.name)) return next(specifier, fromHost);
      try {
        return latest(next(specifier, context));
      } catch (error) {
        if (dependencies.some(isIn)) return next(specifier, fromHost);
        throw error;
      }
    },
  });
}
