import type { OpenAI } from 'openai';
import { isRecord, parseJson } from '../../text.js';
import { z } from '../../zod.js';
import type { JsonSchema, Message, ModelReply, ModelRequest, ToolSpec } from './model.js';
import { newCallId, toPlainMessages } from './plain-json.js';

/** The parts of a request that an endpoint may refuse, and that a run can do without. */
export type Feature = 'images' | 'schema' | 'tools';

type WireMessage = OpenAI.ChatCompletionMessageParam;

function toWireMessage(message: Message, withImages: boolean): WireMessage {
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  if (message.role === 'assistant' && message.calls?.length) {
    return {
      ...message.extra,
      role: 'assistant',
      content: message.text || null,
      tool_calls: message.calls.map(({ id, name, arguments: text, extra }) => ({
        id,
        type: 'function',
        // Some servers refuse a conversation that holds the broken JSON which their own model wrote.
        function: { name, arguments: isRecord(parseJson(text)) ? text : '{}' },
        extra_content: extra,
      })),
    };
  }
  if (message.role === 'assistant') return { ...message.extra, role: 'assistant', content: message.text };
  if (message.role !== 'user' || !message.image) return { role: message.role, content: message.text };
  if (!withImages) return { role: 'user', content: `${message.text} (left out: you cannot see images)` };
  const url = `data:image/${message.image.format};base64,${message.image.base64}`;
  return {
    role: 'user',
    content: [
      { type: 'text', text: message.text },
      { type: 'image_url', image_url: { url } },
    ],
  };
}

/** Gemini has refused an object with no properties; a tool without `parameters` means the same. */
function toWireTool(model: string, { parameters, ...tool }: ToolSpec): OpenAI.ChatCompletionTool {
  const isBare = model.includes('gemini') && Object.keys(parameters.properties ?? {}).length === 0;
  return { type: 'function', function: isBare ? tool : { ...tool, parameters } };
}

/** A server that does not know `additionalProperties` would hold the model to the fields that are listed. */
function formatFor(schema: JsonSchema): OpenAI.ResponseFormatJSONObject | OpenAI.ResponseFormatJSONSchema {
  const isOpen = /"additionalProperties":(?!false)/.test(JSON.stringify(schema));
  return isOpen ? { type: 'json_object' } : { type: 'json_schema', json_schema: { name: 'reply', schema } };
}

export function featuresIn({ messages, schema, tools }: ModelRequest): Feature[] {
  const images = messages.some((message) => message.role === 'user' && message.image);
  return [images && 'images', schema && 'schema', tools && 'tools'].filter(Boolean) as Feature[];
}

/** The least that Chat Completions needs: each optional parameter is one that some endpoint refuses. */
export function toWire(
  model: string,
  request: ModelRequest,
  features: Feature[],
): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const tools = features.includes('tools') ? request.tools : undefined;
  const schema = features.includes('schema') ? request.schema : undefined;
  const messages = tools ? request.messages : toPlainMessages(request);
  return {
    model,
    messages: messages.map((message) => toWireMessage(message, features.includes('images'))),
    tools: tools?.map((tool) => toWireTool(model, tool)),
    response_format: schema && formatFor(schema),
  };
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
});
const choice = z.object({ message: message.nullish(), finish_reason: z.string().nullish() });
const tokens = z.number().default(0);
const completion = z.object({
  choices: z.tuple([choice], z.unknown()),
  usage: z
    .object({ prompt_tokens: z.number(), completion_tokens: tokens, total_tokens: tokens })
    .optional()
    .catch(undefined),
});

/** Arguments come as JSON text, as an object, or encoded twice. */
function argumentsText(given: unknown): string {
  if (typeof given !== 'string') return JSON.stringify(given ?? {});
  const inner = parseJson(given);
  return typeof inner === 'string' ? inner : given;
}

/** The reply in a response's body, the reason why it was held back, or `undefined` if the body is not a completion. */
export function fromWire(body: unknown): ModelReply | { withheld: true; detail: string } | undefined {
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
      // Gemini counts its thinking, which is billed as output, only in the total.
      outputTokens: Math.max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens),
    },
  };
}
