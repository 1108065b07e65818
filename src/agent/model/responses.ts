// OpenAI's Responses API.
import { OpenAI } from 'openai';
import { isRecord } from '../../text.js';
import {
  type ApiRequest,
  type ClientSettings,
  dataUrlOf,
  keptCalls,
  listsEveryField,
  validArguments,
  type Withheld,
} from './api.js';
import type { Message, ModelReply } from './model.js';

type InputItem = OpenAI.Responses.ResponseInputItem;

/** Nothing is stored at the endpoint, so reasoning can go back only with its encrypted content. */
function originalOf(message: Message & { role: 'assistant' }): InputItem[] | undefined {
  const { output } = (message.extra ?? {}) as { output?: InputItem[] };
  const last = output?.at(-1);
  // Reasoning with nothing after it, as in a reply that was cut off, is refused.
  if (!output || !last || last.type === 'reasoning') return undefined;
  if (output.some((item) => item.type === 'reasoning' && !item.encrypted_content)) return undefined;
  const ids = output.flatMap((item) => (item.type === 'function_call' ? item.call_id : []));
  return keptCalls(message, ids) ? output : undefined;
}

function toItems(message: Message): InputItem[] {
  const { text } = message;
  if (message.role === 'tool') return [{ type: 'function_call_output', call_id: message.callId, output: text }];
  if (message.role === 'assistant') {
    const calls = (message.calls ?? []).map(
      (call): InputItem => ({
        type: 'function_call',
        call_id: call.id,
        name: call.name,
        arguments: validArguments(call),
      }),
    );
    return originalOf(message) ?? (text ? [{ role: 'assistant', content: text }, ...calls] : calls);
  }
  if (message.role === 'system' || !message.image) return [{ role: message.role, content: text }];
  const image = { type: 'input_image', image_url: dataUrlOf(message.image), detail: 'auto' } as const;
  return [{ role: 'user', content: [{ type: 'input_text', text }, image] }];
}

/** Azure has Responses only at its newer address, where the deployment is named as the model. */
function atCurrentAddress(model: string, settings: ClientSettings): [string, ClientSettings] {
  const [, root, deployment] = /^(.*\/openai)\/deployments\/([^/]+)$/.exec(settings.baseURL) ?? [];
  return deployment ? [deployment, { ...settings, baseURL: `${root}/v1`, defaultQuery: {} }] : [model, settings];
}

export function send(request: ApiRequest, given: ClientSettings): Promise<unknown> {
  const { messages, tools, schema, effort, cacheKey, signal } = request;
  const [model, settings] = atCurrentAddress(request.model, given);
  const body: OpenAI.Responses.ResponseCreateParamsNonStreaming = {
    model,
    input: messages.flatMap(toItems),
    // Strict is the default, and would have the model fill in every optional field.
    tools: tools?.map((tool) => ({ type: 'function', ...tool, strict: false })),
    text: schema && {
      format: listsEveryField(schema)
        ? { type: 'json_schema', name: 'reply', schema, strict: false }
        : { type: 'json_object' },
    },
    reasoning: effort && { effort },
    prompt_cache_key: cacheKey,
    store: false,
  };
  return new OpenAI(settings).responses.create(body, { signal }).asResponse();
}

export function read(body: unknown): ModelReply | Withheld | undefined {
  if (!isRecord(body) || body.error || !Array.isArray(body.output) || !body.output.every(isRecord)) return undefined;
  const { output, usage, incomplete_details: incomplete } = body as unknown as OpenAI.Responses.Response;
  if (incomplete?.reason === 'content_filter') return { withheld: true, detail: incomplete.reason };
  const parts = output.flatMap((item) => (item.type === 'message' ? item.content : []));
  return {
    text: parts.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join(''),
    calls: output.flatMap((item) =>
      item.type === 'function_call' ? { id: item.call_id, name: item.name, arguments: item.arguments } : [],
    ),
    extra: { output },
    cutOff: Boolean(incomplete),
    usage: usage && {
      inputTokens: usage.input_tokens,
      cachedTokens: usage.input_tokens_details?.cached_tokens ?? 0,
      outputTokens: usage.output_tokens,
    },
  };
}
