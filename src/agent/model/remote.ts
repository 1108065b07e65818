import { estimateTokens } from '../../page/render.js';
import type { Api, ApiName, ApiRequest } from './api.js';
import { exchange } from './exchange.js';
import { type Feature, remedyFor, tooLong } from './faults.js';
import type { Message, Model, ModelReply, ModelRequest } from './model.js';
import { askForWindow } from './ollama.js';
import { toPlainMessages } from './plain-json.js';
import type { ModelEndpoint } from './providers.js';

const REPLY_TOKENS = 400;
const APIS: Record<ApiName, () => Promise<Api>> = {
  chat: () => import('./chat.js'),
  messages: () => import('./messages.js'),
  responses: () => import('./responses.js'),
};
const DROPPED: Partial<Record<Feature, string>> = {
  images: 'takes no images, so it works from the text alone',
  tools: 'has no tool calls, so it is asked for plain JSON',
};

const imageIn = (message: Message): unknown => (message.role === 'user' ? message.image : undefined);
const extraIn = (message: Message): object | undefined => (message.role === 'assistant' ? message.extra : undefined);

function startsWith(messages: Message[], prefix: Message[]): boolean {
  return prefix.every((sent, index) => {
    const now = messages[index];
    return now?.text === sent.text && imageIn(now) === imageIn(sent);
  });
}

/** A model behind an HTTP API. It learns what its endpoint refuses, and goes without that from then on. */
export class RemoteModel implements Model {
  readonly name: string;
  contextTokens?: number;
  private api: ApiName;
  private knowsWindow: boolean;
  private hasCalledTools = false;
  private readonly refused = new Set<Feature>();
  private readonly cacheKey = crypto.randomUUID();
  /** The messages that each reply answered, by the reply's `extra`. */
  private readonly answered = new WeakMap<object, Message[]>();

  constructor(
    private readonly endpoint: ModelEndpoint,
    private readonly send: typeof fetch,
  ) {
    this.name = endpoint.name;
    this.api = endpoint.api;
    this.contextTokens = endpoint.contextTokens;
    this.knowsWindow = !endpoint.contextTokens;
  }

  /** Starts to load the SDK, for a caller that is about to wait for something else. */
  preload(): void {
    // A failure to load shows when the model is first asked.
    APIS[this.api]().catch(() => {});
  }

  async prepare(signal: AbortSignal): Promise<void> {
    if (this.knowsWindow) return;
    this.contextTokens = (await askForWindow(this.endpoint, this.send, signal)) ?? this.contextTokens;
    this.knowsWindow = true;
  }

  async complete(asked: ModelRequest): Promise<ModelReply> {
    const { signal = new AbortController().signal, onNotice } = asked;
    const { endpoint } = this;
    await this.prepare(signal);
    this.checkFits(asked);
    for (;;) {
      const request = this.adapt(asked, signal);
      const situation = { api: this.api, optional: this.optionalIn(request) };
      const outcome = await exchange(request, {
        api: await APIS[this.api](),
        endpoint,
        fetch: this.send,
        judge: (fault) => remedyFor(fault, endpoint, situation),
        onNotice,
      });
      if ('calls' in outcome) {
        if (outcome.extra) this.answered.set(outcome.extra, [...asked.messages]);
        this.hasCalledTools ||= outcome.calls.length > 0;
        return outcome;
      }
      if ('fail' in outcome) throw outcome.fail;
      if ('retry' in outcome) throw outcome.error;
      if ('api' in outcome) this.api = outcome.api;
      else {
        this.refused.add(outcome.drop);
        if (DROPPED[outcome.drop]) onNotice?.(`${this.name} ${DROPPED[outcome.drop]}.`);
      }
    }
  }

  private optionalIn({ messages, schema, tools }: ApiRequest): Feature[] {
    return [
      messages.some(extraIn) && 'reasoning',
      messages.some(imageIn) && 'images',
      schema && 'schema',
      tools && !this.hasCalledTools && 'tools',
    ].filter(Boolean) as Feature[];
  }

  private adapt({ messages, tools, schema }: ModelRequest, signal: AbortSignal): ApiRequest {
    const { refused, cacheKey } = this;
    const kept = messages.map((message): Message => {
      if (message.role === 'assistant' && !this.mayReturn(message.extra, messages))
        return { ...message, extra: undefined };
      if (imageIn(message) && refused.has('images'))
        return { role: 'user', text: `${message.text} (left out: you cannot see images)` };
      return message;
    });
    const offered = refused.has('tools') ? undefined : tools;
    return {
      model: this.endpoint.id,
      effort: this.endpoint.effort,
      messages: offered ? kept : toPlainMessages({ messages: kept, tools }),
      tools: offered,
      schema: refused.has('schema') ? undefined : schema,
      cacheKey,
      signal,
    };
  }

  /** Claude signs its thinking together with all that came before, and refuses it once any of that has changed. */
  private mayReturn(reasoning: object | undefined, messages: Message[]): boolean {
    if (!reasoning || this.refused.has('reasoning')) return false;
    const isSigned = this.api === 'messages' || /claude|anthropic/i.test(this.endpoint.id);
    return !isSigned || startsWith(messages, this.answered.get(reasoning) ?? []);
  }

  /** A server that drops the start of a long request would answer without the goal, or from part of the page. */
  private checkFits({ messages, tools }: ModelRequest): void {
    if (!this.contextTokens) return;
    const texts = messages.map(({ text, ...rest }) => text + ('calls' in rest ? JSON.stringify(rest.calls) : ''));
    const needed = estimateTokens(texts.join('\n') + JSON.stringify(tools ?? [])) + REPLY_TOKENS;
    if (needed <= this.contextTokens) return;
    throw tooLong(this.endpoint, `it needs about ${Math.round(needed)} tokens, and has ${this.contextTokens}.`);
  }
}
