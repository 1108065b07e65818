// What the adapters for the vendors' APIs have in common.
import { isRecord, parseJson } from '../../text.js';
import type { Effort, Image, JsonSchema, Message, ModelReply, ModelRequest, ToolCall } from './model.js';

export type ApiName = 'chat' | 'messages' | 'responses';

/** A request, with what the endpoint has refused already taken out. */
export interface ApiRequest extends Pick<ModelRequest, 'messages' | 'tools' | 'schema'> {
  /** As the endpoint knows it. */
  model: string;
  effort?: Effort;
  /** The same for requests that are likely to share a prefix. */
  cacheKey: string;
  signal: AbortSignal;
}

/** The options that both vendors' clients take. */
export interface ClientSettings {
  baseURL: string;
  apiKey: string;
  defaultQuery: Record<string, string>;
  defaultHeaders: Record<string, string | null>;
  maxRetries: number;
  timeout: number;
  logLevel: 'off';
  fetch: typeof fetch;
}

/** A reply that the endpoint held back, and its reason. */
export interface Withheld {
  withheld: true;
  detail: string;
}

/** One API. Each is a module that is loaded, with its vendor's SDK, only when it is used. */
export interface Api {
  send(request: ApiRequest, settings: ClientSettings): Promise<unknown>;
  /** Gives nothing for a body that is not a reply of this API. */
  read(body: unknown): ModelReply | Withheld | undefined;
}

export function dataUrlOf({ format, base64 }: Image): string {
  return `data:image/${format};base64,${base64}`;
}

/** Some servers refuse a conversation that holds the broken JSON which their own model wrote. */
export function validArguments({ arguments: text }: ToolCall): string {
  return isRecord(parseJson(text)) ? text : '{}';
}

/** A server that does not know `additionalProperties` would hold the model to the fields that are listed. */
export function listsEveryField(schema: JsonSchema): boolean {
  return !/"additionalProperties":(?!false)/.test(JSON.stringify(schema));
}

/** A reply can go back as it came only if the caller kept all of its calls, since each call needs a result. */
export function keptCalls({ calls = [] }: Message & { role: 'assistant' }, ids: string[]): boolean {
  return calls.length === ids.length && calls.every(({ id }, index) => id === ids[index]);
}
