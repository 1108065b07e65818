// Chat Completions, which most providers and gateways offer.
import { OpenAI } from 'openai';
import { parseJson } from '../../text.js';
import { z } from '../../zod.js';
import {
  type ApiRequest,
  type ClientSettings,
  dataUrlOf,
  listsEveryField,
  validArguments,
  type Withheld,
} from './api.js';
import type { JsonSchema, Message, ModelReply, ToolSpec } from './model.js';
import { newCallId } from './plain-json.js';

type WireMessage = OpenAI.ChatCompletionMessageParam;

function toWireMessage(message: Message): WireMessage {
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  if (message.role === 'assistant' && message.calls?.length) {
    return {
      ...message.extra,
      role: 'assistant',
      content: message.text || null,
      tool_calls: message.calls.map((call) => ({
        id: call.id,
        type: 'function',
        function: { name: call.name, arguments: validArguments(call) },
        extra_content: call.extra,
      })),
    };
  }
  if (message.role === 'assistant') return { ...message.extra, role: 'assistant', content: message.text };
  if (message.role !== 'user' || !message.image) return { role: message.role, content: message.text };
  return {
    role: 'user',
    content: [
      { type: 'text', text: message.text },
      { type: 'image_url', image_url: { url: dataUrlOf(message.image) } },
    ],
  };
}

/** Gemini has refused an object with no properties; a tool without `parameters` means the same. */
function toWireTool(model: string, { parameters, ...tool }: ToolSpec): OpenAI.ChatCompletionTool {
  const isBare = model.includes('gemini') && Object.keys(parameters.properties ?? {}).length === 0;
  return { type: 'function', function: isBare ? tool : { ...tool, parameters } };
}

function formatFor(schema: JsonSchema): OpenAI.ResponseFormatJSONObject | OpenAI.ResponseFormatJSONSchema {
  return listsEveryField(schema)
    ? { type: 'json_schema', json_schema: { name: 'reply', schema } }
    : { type: 'json_object' };
}

/** The least that will do: each optional parameter is one that some endpoint refuses. */
export function send(
  { model, messages, tools, schema, effort, signal }: ApiRequest,
  settings: ClientSettings,
): Promise<unknown> {
  const body: OpenAI.ChatCompletionCreateParamsNonStreaming = {
    model,
    messages: messages.map(toWireMessage),
    tools: tools?.map((tool) => toWireTool(model, tool)),
    response_format: schema && formatFor(schema),
    reasoning_effort: effort,
  };
  return new OpenAI(settings).chat.completions.create(body, { signal }).asResponse();
}

const toolCall = z.object({
  // An id that is missing or is not text gets replaced.
  id: z.string().catch(''),
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
  extra_content: z.unknown().optional(),
});
const message = z.object({
  content: z.union([z.string(), z.array(z.object({ text: z.string().nullish() }))]).nullish(),
  refusal: z.string().nullish(),
  tool_calls: z.array(toolCall).nullish(),
  // DeepSeek, and Gemini behind OpenRouter, refuse a conversation that comes back without these.
  reasoning_content: z.unknown().optional(),
  reasoning_details: z.unknown().optional(),
  // Claude's signed thinking, as LiteLLM passes it on.
  thinking_blocks: z.unknown().optional(),
});
const choice = z.object({ message: message.nullish(), finish_reason: z.string().nullish() });
const tokens = z.number().default(0);
const completion = z.object({
  choices: z.tuple([choice], z.unknown()),
  usage: z
    .object({
      prompt_tokens: z.number(),
      completion_tokens: tokens,
      total_tokens: tokens,
      prompt_tokens_details: z.object({ cached_tokens: z.number().nullish() }).nullish(),
    })
    .optional()
    .catch(undefined),
});

/** Arguments come as JSON text, as an object, or encoded twice. */
function argumentsText(given: unknown): string {
  if (typeof given !== 'string') return JSON.stringify(given ?? {});
  const inner = parseJson(given);
  return typeof inner === 'string' ? inner : given;
}

export function read(body: unknown): ModelReply | Withheld | undefined {
  const { data } = completion.safeParse(body);
  if (!data) return undefined;
  const { choices, usage } = data;
  const { message: said, finish_reason: reason } = choices[0];
  if (reason?.includes('filter') && !said?.tool_calls?.length) return { withheld: true, detail: reason };
  if ((!said && !reason) || reason === 'error') return undefined;
  const { content, refusal, tool_calls: calls, ...reasoning } = said ?? {};
  const wantedBack = Object.entries(reasoning).filter(([, value]) => value !== null);
  const ids = new Set<string>();
  return {
    text: (Array.isArray(content) ? content.map(({ text }) => text ?? '').join('') : content) || refusal || '',
    calls: (calls ?? []).map(({ id: given, function: { name, arguments: args }, extra_content: extra }) => {
      const id = given && !ids.has(given) ? given : newCallId();
      ids.add(id);
      // GPT models know their tools as `functions.NAME`, and some servers pass that on.
      return { id, name: name.replace(/^functions\./, ''), arguments: argumentsText(args), extra };
    }),
    ...(wantedBack.length > 0 && { extra: Object.fromEntries(wantedBack) }),
    cutOff: reason === 'length',
    usage: usage && {
      inputTokens: usage.prompt_tokens,
      cachedTokens: usage.prompt_tokens_details?.cached_tokens ?? 0,
      // Gemini counts its thinking, which is billed as output, only in the total.
      outputTokens: Math.max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens),
    },
  };
}
