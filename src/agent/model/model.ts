import { BrowserError } from '../../errors.js';

export type JsonSchema = Record<string, unknown>;

/** How hard a model thinks before it replies. Each model takes only some of these. */
export const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

export interface Image {
  base64: string;
  format: 'png' | 'jpeg';
}

export interface ToolSpec {
  name: string;
  description?: string;
  parameters: JsonSchema;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text, as the model wrote it. */
  arguments: string;
  /** What the provider attached to the call and wants back, such as Gemini's thought signature. */
  extra?: unknown;
}

export type Message =
  | { role: 'system'; text: string }
  | { role: 'user'; text: string; image?: Image }
  | { role: 'assistant'; text: string; calls?: ToolCall[]; extra?: object }
  | { role: 'tool'; text: string; callId: string };

export interface ModelRequest {
  messages: Message[];
  tools?: ToolSpec[];
  /** The shape that the reply's text should have. A hint: the caller does the checking. */
  schema?: JsonSchema;
  signal?: AbortSignal;
  /** Told of a retry, and of anything that the endpoint refused and now goes without. */
  onNotice?: (message: string) => void;
}

export interface TokenUsage {
  inputTokens: number;
  /** The part of the input that came from the provider's cache. */
  cachedTokens?: number;
  outputTokens: number;
}

export interface ModelReply {
  text: string;
  calls: ToolCall[];
  /** What the provider attached to the reply and wants back, such as its reasoning. */
  extra?: object;
  /** It ran into the model's limit on length. */
  cutOff?: boolean;
  /** Absent when the endpoint does not count. */
  usage?: TokenUsage;
}

/** A failure is thrown as a `BrowserError`. Wrap a model that has no tool calls in `textModel`. */
export interface Model {
  readonly name: string;
  /** The size of its context window, where that is small enough to matter. */
  readonly contextTokens?: number;
  /** Called before `contextTokens` is read, for a model that has to ask for it. */
  prepare?(signal: AbortSignal): Promise<void>;
  complete(request: ModelRequest): Promise<ModelReply>;
}

/** The request was too long for the model. The loop answers this with a shorter one. */
export class ContextOverflow extends BrowserError {
  constructor(message: string) {
    super('MODEL_UNAVAILABLE', message);
  }
}
