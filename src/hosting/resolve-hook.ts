import type { InitializeHook, ResolveHook } from 'node:module';

export interface HostPackage {
  name: string;
  dependencies: string[];
}

let host: HostPackage;

export const initialize: InitializeHook<HostPackage> = (data) => {
  host = data;
};

/**
 * An installed plugin lives far from the host. It always gets the running host, never a second copy, and may borrow
 * the host's dependencies where it has none of its own.
 */
export const resolve: ResolveHook = async (specifier, context, next) => {
  const isIn = (name: string): boolean => specifier === name || specifier.startsWith(`${name}/`);
  const fromHost = { ...context, parentURL: import.meta.url };
  if (isIn(host.name)) return next(specifier, fromHost);
  try {
    return await next(specifier, context);
  } catch (error) {
    if (host.dependencies.some(isIn)) return next(specifier, fromHost);
    throw error;
  }
};
