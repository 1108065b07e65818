import { BrowserError } from '../../errors.js';
import type { Env } from '../../options.js';
import { fetchThroughProxy } from '../../system/proxy.js';
import type { Effort, Model } from './model.js';
import { resolveModel } from './providers.js';
import { RemoteModel } from './remote.js';

/** Starts to load the model's SDK, for a caller that is about to wait for something else. */
export function preloadModelClient(model: Model | BrowserError | undefined): void {
  if (model instanceof RemoteModel) model.preload();
}

/** The model that a name and an environment give, or the error that says why there is none. */
export function findModel(name: string | undefined, env: Env, effort?: Effort): Model | BrowserError {
  try {
    const endpoint = resolveModel(name, env, effort);
    return new RemoteModel(endpoint, fetchThroughProxy(endpoint.baseUrl, env));
  } catch (error) {
    return BrowserError.from(error);
  }
}
