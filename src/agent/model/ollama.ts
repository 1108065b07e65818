import { z } from '../../zod.js';
import type { ModelEndpoint } from './providers.js';

const loadedModels = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.number() })) });

/** The window that Ollama gives this model, if it will say. It knows only once the model is loaded. */
export async function askForWindow(
  { baseUrl, id }: ModelEndpoint,
  send: typeof fetch,
  signal: AbortSignal,
): Promise<number | undefined> {
  const api = baseUrl.replace(/(?:\/v1)?$/, '/api');
  try {
    // A request with no prompt only loads the model.
    await (await send(`${api}/generate`, { method: 'POST', body: JSON.stringify({ model: id }), signal })).text();
    const { models } = loadedModels.parse(await (await send(`${api}/ps`, { signal })).json());
    const names = [id, `${id}:latest`].map((name) => name.toLowerCase());
    return models.find(({ name }) => names.includes(name.toLowerCase()))?.context_length || undefined;
  } catch {
    // An older server has no such field. One that is down is reported by the request that follows.
    signal.throwIfAborted();
    return undefined;
  }
}
