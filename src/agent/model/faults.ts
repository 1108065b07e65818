import { BrowserError } from '../../errors.js';
import { option } from '../../options.js';
import { clip, isRecord, parseJson } from '../../text.js';
import type { ApiName } from './api.js';
import { ContextOverflow } from './model.js';
import type { ModelEndpoint } from './providers.js';

const MAX_RETRY_AFTER_SECONDS = 60;
const MAX_DETAIL_LENGTH = 400;

/** The parts of a request that an endpoint may refuse, and that a run can do without. */
export type Feature = 'reasoning' | 'images' | 'schema' | 'tools';

/** A request that gave no completion. */
export interface Fault {
  /** Absent: no response came. */
  status?: number;
  /** The endpoint's own words, or the network's. */
  detail: string;
  /** The endpoint's name for the error. */
  code?: string;
  /** How long the endpoint asked to be left alone. */
  afterMs?: number;
  /** A completion came, but the endpoint held its reply back; `detail` is its `finish_reason`. */
  withheld?: boolean;
}

export type Remedy =
  | { drop: Feature }
  | { api: ApiName }
  | { fail: BrowserError }
  /** `error` is for when the retries have run out. */
  | { retry: true; afterMs?: number; error: BrowserError };

const BAD_KEY = /(?:invalid|incorrect|valid|missing).{0,12}api.?key|api.?key.{0,12}(?:invalid|not valid|expired)/i;
const NO_CREDIT = /insufficient_quota|credit balance/i;
/** The last is Ollama's, once it has dropped the goal to make room. */
const TOO_LONG =
  /context.(?:length|window|size)|prompt is too long|token count.*exceeds|too many (?:input )?tokens|no user query found/i;
/** OpenAI's 429 for one request that exceeds a whole minute's allowance. No wait cures it. */
const OVER_ALLOWANCE = /request too large/i;
/** Groq's 400 for a reply that its model got wrong. The next one may be right. */
const MALFORMED_REPLY = /tool_use_failed|output_parse_failed|json_validate_failed/;
const WANTS_RESPONSES = /v1\/responses|responses api/i;
const BAD_EFFORT = /effort|reasoning|thinking|unsupported value/i;
const REFUSALS: Record<Feature, RegExp> = {
  reasoning: /invalid.{0,12}signature|signature.{0,20}(?:invalid|not valid)|encrypted.content/i,
  images: /image|vision|multi-?modal|content.*must be a string/i,
  schema: /response_format|text\.format|schema|structured output|grammar/i,
  tools: /\btool|function.?call|\bfunctions\b/i,
};

function retryAfterMs(headers: Headers, detail: string): number | undefined {
  // Gemini says it only in words.
  const value = headers.get('retry-after') ?? /(?:retry|try again) in ([\d.]+) ?s/i.exec(detail)?.[1];
  if (!value) return undefined;
  const ms = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** Reads an error from a body in any of the shapes in use. A gateway may send one as HTTP 200, with the status inside. */
export function faultIn({ status, headers }: Response, text: string): Fault {
  const [body] = [parseJson(text)].flat();
  const [choice] = isRecord(body) ? [body.choices].flat() : [];
  const error = isRecord(body) ? (body.error ?? (isRecord(choice) ? choice.error : undefined) ?? body) : undefined;
  const { message, code }: Record<string, unknown> = isRecord(error) ? error : { message: error };
  const inner = status < 300 && typeof code === 'number' && code >= 400 ? code : status;
  const detail = (typeof message === 'string' ? message : text).replace(/\s+/g, ' ').trim() || '(empty)';
  return { status: inner, detail, code: String(code ?? ''), afterMs: retryAfterMs(headers, detail) };
}

export function tooLong({ name, contextTokens }: ModelEndpoint, detail: string): ContextOverflow {
  const wayOut = contextTokens
    ? 'Set OLLAMA_CONTEXT_LENGTH to more, such as 32768, for the Ollama server.'
    : `Pick a larger one with ${option('model')}.`;
  return new ContextOverflow(`The request is too long for ${name}: ${detail}\n${wayOut}`);
}

/** Decides what to do about a fault. `optional` are the parts of the request that it could do without. */
export function remedyFor(
  fault: Fault,
  endpoint: ModelEndpoint,
  { api, optional }: { api: ApiName; optional: Feature[] },
): Remedy {
  const { status, code = '', afterMs } = fault;
  const { name, baseUrl, baseUrlVariable, keyVariable, apiKey = '', effort } = endpoint;
  const detail = clip(apiKey.length >= 8 ? fault.detail.replaceAll(apiKey, '[key]') : fault.detail, MAX_DETAIL_LENGTH);
  const words = `${code} ${detail}`;
  const unavailable = (what: string, wayOut: string): BrowserError =>
    new BrowserError('MODEL_UNAVAILABLE', `${what}${status ? ` (HTTP ${status})` : ''}: ${detail}\n${wayOut}`);
  const checkAddress = `Check that it is running, and check ${baseUrlVariable}.`;

  if (fault.withheld) {
    const error = new BrowserError(
      'FAILED',
      `${name} held back its reply (${detail})\nPick another with ${option('model')}.`,
    );
    // A call that Gemini could not parse is chance; a filter will object again.
    return /malformed/i.test(detail) ? { retry: true, error } : { fail: error };
  }
  if (!status) return { retry: true, error: unavailable(`Cannot reach the model at ${baseUrl}`, checkAddress) };
  if (MALFORMED_REPLY.test(code)) {
    const error = new BrowserError(
      'FAILED',
      `${name} wrote a malformed reply: ${detail}\nPick another with ${option('model')}.`,
    );
    return { retry: true, error };
  }
  if (api === 'chat' && [400, 404].includes(status) && WANTS_RESPONSES.test(words)) return { api: 'responses' };
  if (status === 401 || BAD_KEY.test(words)) {
    return { fail: unavailable('The model endpoint refused the API key', `Check ${keyVariable ?? baseUrlVariable}.`) };
  }
  if (status === 402 || NO_CREDIT.test(words)) {
    return {
      fail: unavailable('The model account has no credit', `Add credit, or pick another with ${option('model')}.`),
    };
  }
  if (status === 403) {
    const wayOut = `Allow the model for the key's project, pick another with ${option('model')}, or check ${keyVariable ?? baseUrlVariable}.`;
    return { fail: unavailable(`This key may not use ${name}`, wayOut) };
  }
  if (status === 429 && !OVER_ALLOWANCE.test(words)) {
    const when = afterMs ? `in ${Math.ceil(afterMs / 1000)} s` : 'later';
    const error = unavailable('The model is rate limited', `Try again ${when}.`);
    return (afterMs ?? 0) > MAX_RETRY_AFTER_SECONDS * 1000 ? { fail: error } : { retry: true, afterMs, error };
  }
  if (status === 413 || status === 429 || TOO_LONG.test(words)) return { fail: tooLong(endpoint, detail) };
  // Servers refuse a feature with all sorts of statuses, 404 and 500 among them.
  const refused = optional.find((feature) => REFUSALS[feature].test(words));
  const isRefusal = [400, 404, 415, 422].includes(status) || /support|requires|not (?:enabled|allowed)/i.test(words);
  if (refused && isRefusal) return { drop: refused };
  if (effort && status === 400 && BAD_EFFORT.test(words)) {
    return {
      fail: unavailable(`${name} refused the effort "${effort}"`, `Pick another ${option('effort')}, or leave it out.`),
    };
  }
  if (status === 404) {
    return { fail: unavailable(`No model ${name} at ${baseUrl}`, `Check ${option('model')} and ${baseUrlVariable}.`) };
  }
  if (status < 300) {
    return { retry: true, error: unavailable(`The reply from ${baseUrl} is not a model's reply`, checkAddress) };
  }
  if (status >= 500 || status === 408 || status === 409) {
    const capped = Math.min(afterMs ?? 0, MAX_RETRY_AFTER_SECONDS * 1000) || undefined;
    return { retry: true, afterMs: capped, error: unavailable('The model endpoint failed', 'Try again later.') };
  }
  return {
    fail: unavailable('The model endpoint refused the request', `Check ${option('model')} and ${baseUrlVariable}.`),
  };
}
