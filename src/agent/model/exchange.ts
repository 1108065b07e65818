// One request to an endpoint. The vendor's SDK sends it, waits and retries; what is worth a retry is decided here.
import { orTimeout } from '../../deadline.js';
import { BrowserError, messageOf } from '../../errors.js';
import { parseJson } from '../../text.js';
import type { Api, ApiRequest } from './api.js';
import { type Fault, faultIn, type Remedy } from './faults.js';
import type { ModelReply } from './model.js';
import type { ModelEndpoint } from './providers.js';

export const MAX_REPLY_BYTES = 8_000_000;
/** Long enough for a local model on a small machine. A run's own timeout is usually shorter. */
const TIMEOUT_SECONDS = 280;
const MAX_RETRIES = 3;

export interface Exchange {
  api: Api;
  endpoint: ModelEndpoint;
  fetch: typeof fetch;
  judge(fault: Fault): Remedy;
  onNotice?(message: string): void;
}

async function readBody(response: Response): Promise<string> {
  const decoder = new TextDecoder();
  let [text, size] = ['', 0];
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) {
      const limit = `${MAX_REPLY_BYTES / 1e6} MB`;
      throw new BrowserError('MODEL_UNAVAILABLE', `The model's reply is over the limit of ${limit}.`);
    }
    text += decoder.decode(chunk, { stream: true });
  }
  return text;
}

function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : messageOf(error);
}

async function attempt(
  { api, fetch, judge }: Exchange,
  ...call: Parameters<typeof fetch>
): Promise<ModelReply | Remedy> {
  try {
    const response = await fetch(...call);
    const text = await readBody(response);
    const answer = (response.ok && api.read(parseJson(text))) || faultIn(response, text);
    return 'calls' in answer ? answer : judge(answer);
  } catch (error) {
    return error instanceof BrowserError ? { fail: error } : judge({ detail: rootCause(error) });
  }
}

function headersFor({ provider, query, apiKey }: ModelEndpoint): Record<string, string | null> {
  // The SDK takes these from the environment, and they are for OpenAI alone.
  if (provider !== 'openai') return { 'OpenAI-Organization': null, 'OpenAI-Project': null };
  // Azure's older addresses take a bearer token to be a Microsoft Entra one.
  return query['api-version'] && apiKey ? { 'api-key': apiKey } : {};
}

/**
 * Left to itself, an SDK retries an account with no credit, does not retry an error that came as HTTP 200, and either
 * ignores an hour's `Retry-After` or waits it out. So each response is judged first, and the SDK is given the verdict
 * in the headers that it obeys.
 */
export async function exchange(request: ApiRequest, how: Exchange): Promise<ModelReply | Remedy> {
  const { api, endpoint, onNotice } = how;
  const signal = orTimeout(request.signal, TIMEOUT_SECONDS * 1000);
  let outcome: ModelReply | Remedy | undefined;
  let retries = 0;
  const judgedFetch: typeof fetch = async (...call) => {
    outcome = await attempt(how, ...call);
    signal.throwIfAborted();
    if (!('retry' in outcome) || retries++ === MAX_RETRIES) return Response.json({});
    const { afterMs, error } = outcome;
    onNotice?.(`${error.message.split('\n')[0]}. Retrying${afterMs ? ` in ${(afterMs / 1000).toFixed(1)} s` : ''}.`);
    // The jitter keeps parallel runs from coming back all at once.
    const wait = afterMs ? { 'retry-after-ms': String(afterMs + Math.random() * 100) } : undefined;
    return new Response(null, { status: 503, headers: wait });
  };
  try {
    await api.send(
      { ...request, signal },
      {
        baseURL: endpoint.baseUrl,
        apiKey: endpoint.apiKey ?? 'none',
        defaultQuery: endpoint.query,
        defaultHeaders: headersFor(endpoint),
        maxRetries: MAX_RETRIES,
        timeout: 2 * TIMEOUT_SECONDS * 1000,
        logLevel: 'off',
        fetch: judgedFetch,
      },
    );
    return outcome as ModelReply | Remedy;
  } catch (error) {
    request.signal.throwIfAborted();
    if (!signal.aborted) throw error;
    throw new BrowserError('TIMEOUT', `The model at ${endpoint.baseUrl} gave no reply in ${TIMEOUT_SECONDS} s.`);
  }
}
