import { hash } from 'node:crypto';
import type { Anthropic } from '@anthropic-ai/sdk';
import { type Brain, type Handler, KEY, need, needOnly, PrefixCache, tokensIn } from './endpoint.ts';

const LOOKBACK_BLOCKS = 20;

function blocksIn(content: Anthropic.MessageParam['content'] = []): Anthropic.ContentBlockParam[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

function checkTurns(messages: Anthropic.MessageParam[]): void {
  need(messages[0]?.role === 'user', 'messages: the first message must use the "user" role');
  need(messages.at(-1)?.role === 'user', 'This model does not support assistant message prefill.');
  for (const [index, { content }] of messages.entries()) {
    const blocks = blocksIn(content);
    need(blocks.length > 0, `messages.${index}: all messages must have non-empty content`);
    need(!blocks.some((block) => block.type === 'text' && !block.text.trim()), 'text content blocks must be non-empty');
    const calls = blocksIn(messages[index - 1]?.content).flatMap((block) =>
      block.type === 'tool_use' ? block.id : [],
    );
    const results = blocks.slice(0, calls.length).map((block) => block.type === 'tool_result' && block.tool_use_id);
    need(
      calls.every((id) => results.includes(id)) &&
        !blocks.slice(calls.length).some(({ type }) => type === 'tool_result'),
      `messages.${index}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after`,
    );
  }
}

export function messages(brain: Brain): Handler {
  const cache = new PrefixCache();
  let count = 0;
  return (body: Anthropic.MessageCreateParamsNonStreaming, headers): Anthropic.Message => {
    const { model, system, tools = [], messages: turns } = body;
    need(headers.authorization === `Bearer ${KEY}`, 'Invalid API key', 401);
    need(headers['anthropic-version'], 'anthropic-version: header is required');
    needOnly(body, ['model', 'max_tokens', 'system', 'messages', 'tools', 'thinking', 'output_config']);
    need(body.max_tokens > 0, 'max_tokens: Field required');
    need(
      tools.every((tool) => 'input_schema' in tool && tool.input_schema.type === 'object'),
      'tools.0.custom.input_schema: Field required',
    );
    checkTurns(turns);

    const blocks = [...blocksIn(system), ...turns.flatMap(({ content }) => blocksIn(content))];
    const parts = [tools, ...blocks.map((block) => ({ ...block, cache_control: undefined }))];
    const signatureAfter = (length: number): string => hash('sha256', JSON.stringify(parts.slice(0, length)));
    for (const [index, block] of blocks.entries()) {
      const isBound = block.type !== 'thinking' || block.signature === signatureAfter(index + 1);
      need(isBound, 'Invalid `signature` in `thinking` block. The block is bound to a different conversation.');
    }

    const marked = blocks.flatMap((block, index) =>
      'cache_control' in block && block.cache_control ? [parts.slice(0, index + 2)] : [],
    );
    need(marked.length <= 4, 'A maximum of 4 blocks with cache_control may be provided.');
    const read = Math.max(0, ...marked.map((prefix) => cache.find(prefix, LOOKBACK_BLOCKS)));
    const written = Math.max(read, ...marked.map(tokensIn)) - read;
    for (const prefix of marked) cache.keep(prefix);

    const shown = blocks.map((block) =>
      block.type === 'text' ? block.text : block.type === 'tool_result' ? block.content : '',
    );
    const calls = brain(shown.join('\n')).map(
      ([name, input]): Anthropic.ToolUseBlock => ({
        type: 'tool_use',
        id: `toolu_${++count}`,
        caller: { type: 'direct' },
        name,
        input,
      }),
    );
    return {
      id: `msg_${count}`,
      type: 'message',
      role: 'assistant',
      model,
      content: [{ type: 'thinking', thinking: '', signature: signatureAfter(parts.length) }, ...calls],
      container: null,
      diagnostics: null,
      stop_reason: 'tool_use',
      stop_details: null,
      stop_sequence: null,
      usage: {
        input_tokens: tokensIn(parts) - read - written,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: written,
        cache_creation: null,
        inference_geo: null,
        output_tokens: 10,
        output_tokens_details: null,
        server_tool_use: null,
        service_tier: 'standard',
        speed: null,
      },
    };
  };
}
