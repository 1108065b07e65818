import { jsonrepair } from 'jsonrepair';
import { isRecord, parseJson } from '../../text.js';
import type { JsonSchema, Message, Model, ModelReply, ModelRequest, ToolCall, ToolSpec } from './model.js';

export type TextMessage = Exclude<Message, { role: 'tool' }>;

/** The reply without the reasoning that some models put before it. The opening tag is often part of their template. */
export function withoutThinking(text: string): string {
  return text
    .replace(/^[\s\S]*<\/think(?:ing)?>/i, '')
    .replace(/^\s*<think(?:ing)?>[\s\S]*/i, '')
    .trim();
}

/** Forgives slips such as single quotes, but never completes JSON that was cut off: half a text must not be typed. */
export function parseLenientJson(text: string): unknown {
  const exact = parseJson(text);
  if (exact !== undefined) return exact;
  const unquoted = text.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/gs, '').trim();
  const closed = unquoted.match(/[[{]/g)?.length === unquoted.match(/[\]}]/g)?.length;
  if (!closed || !/^[[{][^"]*[\]}]$/.test(unquoted)) return undefined;
  try {
    return JSON.parse(jsonrepair(text));
  } catch {
    return undefined;
  }
}

/** The JSON in a reply, whatever prose or fences surround it. */
export function findJson(reply: string): unknown {
  const text = withoutThinking(reply);
  const between = (open: string, close: string): string => text.slice(text.indexOf(open), text.lastIndexOf(close) + 1);
  const fenced = /```(?:json)?([\s\S]*?)```/.exec(text)?.[1] ?? '';
  for (const candidate of [text, fenced, between('{', '}'), between('[', ']')]) {
    const value = parseLenientJson(candidate.trim());
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Tool calls that a model wrote as text: in the form that `toPlainMessages` asks for, or as `{name, arguments}`. */
export function callsInText(text: string): Pick<ModelReply, 'text' | 'calls'> | undefined {
  const json = findJson(text);
  const items = [isRecord(json) && json.actions ? json.actions : json].flat();
  const calls: ToolCall[] = [];
  for (const item of items) {
    if (!isRecord(item)) return undefined;
    const { action, thought: _, ...fields } = item;
    const [name, args] = action ? [action, fields] : [item.name, item.arguments ?? item.parameters];
    if (typeof name !== 'string' || args === undefined) return undefined;
    calls.push({ id: newCallId(), name, arguments: typeof args === 'string' ? args : JSON.stringify(args) });
  }
  if (calls.length === 0) return undefined;
  return { text: isRecord(json) && typeof json.thought === 'string' ? json.thought : '', calls };
}

/** Nine letters and digits: the one form that Mistral's endpoints take. */
export function newCallId(): string {
  return crypto.randomUUID().replaceAll('-', '').slice(0, 9);
}

function signatureOf({ name, description, parameters }: ToolSpec): string {
  const required = (parameters.required ?? []) as string[];
  const fields = Object.entries(parameters.properties as Record<string, JsonSchema>).map(([field, schema]) => {
    const type = Array.isArray(schema.enum) ? schema.enum.join('|') : schema.type;
    return `${field}${required.includes(field) ? '' : '?'}: ${type}`;
  });
  return `${name}(${fields.join(', ')}) ${description ?? ''}`.trim();
}

/** The same conversation for a model with no tool calls: the tools are in the prompt, and the roles alternate. */
export function toPlainMessages({ messages, tools }: Pick<ModelRequest, 'messages' | 'tools'>): TextMessage[] {
  const plain: TextMessage[] = [];
  for (const message of messages) {
    const last = plain.at(-1);
    if (message.role === 'system' && tools) {
      const form = '{"thought":"why","actions":[{"action":"type","target":"e1","text":"Ada"}]}';
      const guide = `Tools:\n${tools.map(signatureOf).join('\n')}\nTo call them, reply with only JSON like ${form}`;
      plain.push({ role: 'system', text: `${message.text}\n${guide}` });
    } else if (message.role === 'assistant' && message.calls?.length) {
      const actions = message.calls.map((call) => ({ action: call.name, ...Object(parseLenientJson(call.arguments)) }));
      plain.push({ role: 'assistant', text: JSON.stringify({ thought: message.text, actions }) });
    } else if (message.role === 'user' || message.role === 'tool') {
      const before = last?.role === 'user' ? `${plain.pop()?.text}\n\n` : '';
      plain.push({ role: 'user', text: before + message.text, image: 'image' in message ? message.image : undefined });
    } else {
      plain.push(message);
    }
  }
  return plain;
}

export interface TextModelOptions extends Pick<Model, 'name' | 'contextTokens'> {
  /** Gets a system message, then user and assistant messages in turn. */
  generate(messages: TextMessage[], options: Pick<ModelRequest, 'schema' | 'signal'>): Promise<string>;
}

/** Makes a `Model` of anything that turns messages into text. */
export function textModel({ name, contextTokens, generate }: TextModelOptions): Model {
  return {
    name,
    contextTokens,
    complete: async (request: ModelRequest): Promise<ModelReply> => ({
      text: await generate(toPlainMessages(request), { schema: request.schema, signal: request.signal }),
      calls: [],
    }),
  };
}
