import { setTimeout as sleep } from 'node:timers/promises';
import type { OpenAI } from 'openai';
import { unlessAborted } from '../../deadline.js';
import { BrowserError, messageOf } from '../../errors.js';
import type { Env } from '../../options.js';
import { estimateTokens } from '../../page/render.js';
import { clip, parseJson } from '../../text.js';
import { type Fault, faultIn, remedyFor, tooLong } from './faults.js';
import type { Model, ModelReply, ModelRequest } from './model.js';
import { type ModelEndpoint, resolveModel } from './providers.js';
import { type Feature, featuresIn, fromWire, toWire } from './wire.js';

export const MAX_REPLY_BYTES = 8_000_000;
/** Long enough for a local model on a small machine. A run's own timeout is usually shorter. */
const REQUEST_TIMEOUT_SECONDS = 280;
const BACKOFF_MS = [250, 1000, 2000];
const MAX_DETAIL_LENGTH = 400;
const REPLY_TOKENS = 400;
const DROPPED: Record<Feature, string | undefined> = {
  images: 'takes no images, so it works from the text alone',
  tools: 'has no tool calls, so it is asked for plain JSON',
  schema: undefined,
};

async function readBody(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) {
      throw new BrowserError(
        'MODEL_UNAVAILABLE',
        `The model's reply is over the limit of ${MAX_REPLY_BYTES / 1e6} MB.`,
      );
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}

class ChatModel implements Model {
  readonly name: string;
  readonly contextTokens?: number;
  private readonly refused = new Set<Feature>();

  constructor(private readonly endpoint: ModelEndpoint) {
    this.name = endpoint.name;
    this.contextTokens = endpoint.contextTokens;
    // Anthropic's endpoint ignores a response format, or refuses one that is not strict.
    if (endpoint.provider === 'anthropic') this.refused.add('schema');
  }

  async complete(request: ModelRequest): Promise<ModelReply> {
    const { signal = new AbortController().signal, onNotice } = request;
    this.checkFits(request);
    for (let retries = 0; ; ) {
      const features = featuresIn(request).filter((feature) => !this.refused.has(feature));
      const answer = await this.send(toWire(this.endpoint.id, request, features), signal);
      if ('calls' in answer) return answer;
      const { apiKey } = this.endpoint;
      const detail = apiKey && apiKey.length >= 8 ? answer.detail.replaceAll(apiKey, '[key]') : answer.detail;
      const remedy = remedyFor({ ...answer, detail: clip(detail, MAX_DETAIL_LENGTH) }, this.endpoint, features);
      if ('fail' in remedy) throw remedy.fail;
      if ('drop' in remedy) {
        this.refused.add(remedy.drop);
        if (DROPPED[remedy.drop]) onNotice?.(`${this.name} ${DROPPED[remedy.drop]}.`);
        continue;
      }
      const backoff = BACKOFF_MS[retries++];
      if (backoff === undefined) throw remedy.error;
      // The jitter keeps parallel runs from coming back all at once.
      const waitMs = (remedy.afterMs ?? backoff) + Math.random() * 100;
      onNotice?.(`${remedy.error.message.split('\n')[0]}. Retrying in ${(waitMs / 1000).toFixed(1)} s.`);
      await unlessAborted(sleep(waitMs, undefined, { signal }), signal);
    }
  }

  /** A server that drops the start of a long request would answer without the goal, or from part of the page. */
  private checkFits({ messages, tools }: ModelRequest): void {
    if (!this.contextTokens) return;
    const texts = messages.map(({ text, ...rest }) => text + ('calls' in rest ? JSON.stringify(rest.calls) : ''));
    const needed = estimateTokens(texts.join('\n') + JSON.stringify(tools ?? [])) + REPLY_TOKENS;
    if (needed <= this.contextTokens) return;
    throw tooLong(this.endpoint, `it needs about ${Math.round(needed)} tokens, and has ${this.contextTokens}.`);
  }

  private async send(
    body: OpenAI.ChatCompletionCreateParamsNonStreaming,
    signal: AbortSignal,
  ): Promise<ModelReply | Fault> {
    const { OpenAI: Client } = await import('openai');
    const { baseUrl: baseURL, apiKey = 'none', provider } = this.endpoint;
    const timeout = AbortSignal.timeout(REQUEST_TIMEOUT_SECONDS * 1000);
    // The library's own errors keep only part of the body.
    let refusal: Response | undefined;
    const client = new Client({
      baseURL,
      apiKey,
      ...(provider !== 'openai' && { organization: null, project: null }),
      maxRetries: 0,
      logLevel: 'off',
      fetch: async (url, init) => {
        const response = await fetch(url, { ...init, signal: AbortSignal.any([signal, timeout]) });
        if (response.ok) return response;
        refusal = response;
        return new Response(null, { status: 400 });
      },
    });
    try {
      const response = await client.chat.completions
        .create(body)
        .asResponse()
        .catch((error: unknown) => refusal ?? Promise.reject(error));
      const text = await readBody(response);
      return (response.ok && fromWire(parseJson(text))) || faultIn(response, text);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof BrowserError) throw error;
      if (!timeout.aborted) return { detail: rootCause(error) };
      throw new BrowserError('TIMEOUT', `The model at ${baseURL} gave no reply in ${REQUEST_TIMEOUT_SECONDS} s.`);
    }
  }
}

/** Starts to load the client's library, for a caller that is about to wait for something else. */
export function preloadModelClient(): void {
  // A failure to load shows when the model is first asked.
  import('openai').catch(() => {});
}

/** The model that a name and an environment give, or the error that says why there is none. */
export function findModel(name: string | undefined, env: Env): Model | BrowserError {
  try {
    return new ChatModel(resolveModel(name, env));
  } catch (error) {
    return BrowserError.from(error);
  }
}
