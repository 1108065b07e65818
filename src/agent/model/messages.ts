// Anthropic's Messages API.
import { Anthropic } from '@anthropic-ai/sdk';
import { isRecord } from '../../text.js';
import { type ApiRequest, type ClientSettings, keptCalls, validArguments, type Withheld } from './api.js';
import type { Message, ModelReply } from './model.js';

/** The API needs a limit. It includes thinking. */
const MAX_REPLY_TOKENS = 16_000;
const CACHED = { cache_control: { type: 'ephemeral' } } as const;

type Block = Anthropic.ContentBlockParam;
type Turn = { role: 'user' | 'assistant'; content: Block[] };

/** A block with no text is refused. */
function textBlocks(text: string): Anthropic.TextBlockParam[] {
  return text.trim() ? [{ type: 'text', text }] : [];
}

function replyBlocks(message: Message & { role: 'assistant' }): Block[] {
  const { content = [] } = (message.extra ?? {}) as { content?: Block[] };
  const ids = content.flatMap((block) => (block.type === 'tool_use' ? block.id : []));
  if (ids.length > 0 && keptCalls(message, ids))
    return content.filter((block) => block.type !== 'text' || block.text.trim());
  const calls = (message.calls ?? []).map(
    (call): Block => ({ type: 'tool_use', id: call.id, name: call.name, input: JSON.parse(validArguments(call)) }),
  );
  return [...textBlocks(message.text), ...calls];
}

function blocksOf(message: Message): Block[] {
  if (message.role === 'assistant') return replyBlocks(message);
  if (message.role === 'tool') return [{ type: 'tool_result', tool_use_id: message.callId, content: message.text }];
  if (message.role === 'system' || !message.image) return textBlocks(message.text);
  const source = { type: 'base64', media_type: `image/${message.image.format}`, data: message.image.base64 } as const;
  return [...textBlocks(message.text), { type: 'image', source }];
}

/**
 * The cache is written at the end of the last turn, short of a screenshot, which the next request may lack. The turn
 * before is marked too, because the search for an earlier entry goes back only 20 blocks.
 */
function toTurns(messages: Message[], withCache: boolean): Turn[] {
  const turns: Turn[] = [];
  const turnEnds = new Map<Turn, Block>();
  for (const message of messages) {
    const [role, blocks] = [message.role === 'assistant' ? 'assistant' : 'user', blocksOf(message)] as const;
    const last = blocks.at(-1);
    if (!last) continue;
    if (turns.at(-1)?.role !== role) turns.push({ role, content: [] });
    const turn = turns.at(-1) as Turn;
    turn.content.push(...blocks);
    if (role === 'user' && last.type !== 'image') turnEnds.set(turn, last);
  }
  if (withCache) for (const block of [...turnEnds.values()].slice(-2)) Object.assign(block, CACHED);
  return turns;
}

/** A schema is not sent: the API takes only strict ones, and the prompt describes the shape. */
export function send(
  { model, messages, tools, effort, signal }: ApiRequest,
  settings: ClientSettings,
): Promise<unknown> {
  const system = messages.flatMap(({ role, text }) => (role === 'system' ? text : [])).join('\n');
  // Writing to the cache costs extra, which pays only in a conversation that goes on.
  const withCache = Boolean(tools);
  const body: Anthropic.MessageCreateParamsNonStreaming = {
    model,
    max_tokens: MAX_REPLY_TOKENS,
    system: textBlocks(system).map((block) => ({ ...block, ...(withCache && CACHED) })),
    messages: toTurns(
      messages.filter(({ role }) => role !== 'system'),
      withCache,
    ),
    tools: tools?.map(({ parameters, ...tool }) => ({ ...tool, input_schema: { ...parameters, type: 'object' } })),
    ...(effort === 'none'
      ? { thinking: { type: 'disabled' } }
      : { output_config: effort && { effort: effort === 'minimal' ? 'low' : effort } }),
  };
  return new Anthropic(settings).messages.create(body, { signal }).asResponse();
}

export function read(body: unknown): ModelReply | Withheld | undefined {
  if (!isRecord(body) || !Array.isArray(body.content) || !body.content.every(isRecord)) return undefined;
  const { content, stop_reason: reason, usage } = body as unknown as Anthropic.Message;
  if (reason === 'refusal') return { withheld: true, detail: reason };
  const cachedTokens = usage?.cache_read_input_tokens ?? 0;
  return {
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    calls: content.flatMap((block) =>
      block.type === 'tool_use' ? { id: block.id, name: block.name, arguments: JSON.stringify(block.input) } : [],
    ),
    extra: { content },
    cutOff: reason === 'max_tokens' || reason === 'model_context_window_exceeded',
    usage: usage && {
      // `input_tokens` leaves out what was read from the cache or written to it.
      inputTokens: usage.input_tokens + cachedTokens + (usage.cache_creation_input_tokens ?? 0),
      cachedTokens,
      outputTokens: usage.output_tokens,
    },
  };
}
