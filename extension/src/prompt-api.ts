interface Prompt {
  role: string;
  content: string;
}

interface PromptSession {
  prompt(input: Prompt[], options: { signal?: AbortSignal }): Promise<string>;
  destroy(): void;
}

export type Availability = 'unavailable' | 'downloadable' | 'downloading' | 'available';

/** The part of Chrome's `LanguageModel` that is used here. */
export interface PromptApi {
  availability(options: object): Promise<Availability>;
  create(options: typeof LANGUAGES & { initialPrompts?: Prompt[]; signal?: AbortSignal }): Promise<PromptSession>;
}

export const LANGUAGES = { expectedOutputs: [{ type: 'text', languages: ['en'] }] };

/** Builds of Chromium without the model may have the API and never answer. */
const ANSWER_MS = 1500;

export async function builtInModel(): Promise<{ api?: PromptApi; availability: Availability }> {
  const api = (globalThis as { LanguageModel?: PromptApi }).LanguageModel;
  if (!api) return { availability: 'unavailable' };
  const silence = new Promise<Availability>((resolve) => setTimeout(resolve, ANSWER_MS, 'unavailable'));
  const answer = api.availability(LANGUAGES).catch((): Availability => 'unavailable');
  return { api, availability: await Promise.race([answer, silence]) };
}
