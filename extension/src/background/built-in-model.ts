import { ContextOverflow, type Model } from '../../../src/agent/model/model.js';
import { type TextMessage, textModel } from '../../../src/agent/model/plain-json.js';
import { BrowserError, messageOf } from '../../../src/errors.js';
import { builtInModel, LANGUAGES, type PromptApi } from '../prompt-api.js';

const CONTEXT_TOKENS = 6000;
const WAY_OUT = 'To use the model of your choice, start the bridge: praisonai browser start';

async function generate(api: PromptApi, messages: TextMessage[], signal?: AbortSignal): Promise<string> {
  const prompts = messages.map(({ role, text }) => ({ role, content: text }));
  const session = await api.create({ ...LANGUAGES, initialPrompts: prompts.slice(0, -1), signal });
  return session.prompt(prompts.slice(-1), { signal }).finally(() => session.destroy());
}

/** Chrome's own model, or the error that says what to do without it. */
export async function findBuiltInModel(allowed: boolean): Promise<Model | BrowserError> {
  const missing = (why: string): BrowserError => new BrowserError('NO_MODEL', `${why}. ${WAY_OUT}`);
  if (!allowed) return missing("Chrome's built-in model is switched off in Settings");
  const { api, availability } = await builtInModel();
  if (!api || availability === 'unavailable') return missing('This browser has no built-in model');
  if (availability !== 'available') return missing("Chrome's built-in model is not downloaded yet (see Settings)");
  return textModel({
    name: 'chrome-built-in',
    contextTokens: CONTEXT_TOKENS,
    generate: (messages, { signal }) =>
      generate(api, messages, signal).catch((error) => {
        signal?.throwIfAborted();
        if (error?.name === 'QuotaExceededError') throw new ContextOverflow(messageOf(error));
        throw new BrowserError('MODEL_UNAVAILABLE', `Chrome's built-in model failed: ${messageOf(error)}\n${WAY_OUT}`);
      }),
  });
}
