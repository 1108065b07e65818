import { statSync } from 'node:fs';
import type { InitializeHook, ResolveFnOutput, ResolveHook } from 'node:module';

export interface HostPackage {
  name: string;
  dependencies: string[];
  /** The file URL of the folder into which plugins are installed. */
  pluginsUrl: string;
}

let host: HostPackage;

export const initialize: InitializeHook<HostPackage> = (data) => {
  host = data;
};

/** Node keeps a module for as long as the daemon lives, so each install of a plugin gets addresses of its own. */
function ofThisInstall(resolved: ResolveFnOutput): ResolveFnOutput {
  if (!resolved.url.startsWith(`${host.pluginsUrl}/node_modules/`)) return resolved;
  const url = new URL(resolved.url);
  url.searchParams.set('installed', String(statSync(new URL(`${host.pluginsUrl}/package.json`)).mtimeMs));
  return { ...resolved, url: url.href };
}

/**
 * An installed plugin lives far from the host. It always gets the running host, never a second copy, and may borrow
 * the host's dependencies where it has none of its own.
 */
export const resolve: ResolveHook = async (specifier, context, next) => {
  const isIn = (name: string): boolean => specifier === name || specifier.startsWith(`${name}/`);
  const fromHost = { ...context, parentURL: import.meta.url };
  if (isIn(host.name)) return next(specifier, fromHost);
  try {
    return ofThisInstall(await next(specifier, context));
  } catch (error) {
    if (host.dependencies.some(isIn)) return next(specifier, fromHost);
    throw error;
  }
};
