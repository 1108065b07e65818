import type { IncomingHttpHeaders } from 'node:http';
import type { OpenAI } from 'openai';
import { type Brain, type Handler, KEY, need, needOnly, PrefixCache, tokensIn } from './endpoint.ts';

function needKey(headers: IncomingHttpHeaders): void {
  need(headers.authorization === `Bearer ${KEY}` || headers['api-key'] === KEY, 'Incorrect API key provided', 401);
}

function needResults(calls: string[], results: string[]): void {
  for (const id of calls) need(results.includes(id), `No tool output found for function call ${id}.`);
  for (const id of results) need(calls.includes(id), `No tool call found for function call output ${id}.`);
}

function textOf(content: unknown): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : String(content ?? '');
}

export function chatCompletions(brain: Brain): Handler {
  const cache = new PrefixCache();
  let count = 0;
  return (body: OpenAI.ChatCompletionCreateParamsNonStreaming, headers): OpenAI.ChatCompletion => {
    const { model, messages, tools, reasoning_effort: effort } = body;
    needKey(headers);
    needOnly(body, ['model', 'messages', 'tools', 'response_format', 'reasoning_effort']);
    need(!model.endsWith('-pro'), 'This model is only supported in v1/responses and not in v1/chat/completions.', 404);
    need(
      !model.startsWith('gpt-6') || !tools || effort === 'none',
      `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
    );
    for (const [index, message] of messages.entries()) {
      if (message.role !== 'assistant') continue;
      const ids = message.tool_calls?.map(({ id }) => id) ?? [];
      const next = messages.slice(index + 1, index + 1 + ids.length);
      needResults(
        ids,
        next.flatMap((each) => (each.role === 'tool' ? each.tool_call_id : [])),
      );
    }
    const parts = [tools, ...messages];
    const [input, cached] = [tokensIn(parts), cache.find(parts)];
    cache.keep(parts);
    const calls = brain(messages.map(({ content }) => textOf(content)).join('\n')).map(
      ([name, args]): OpenAI.ChatCompletionMessageToolCall => ({
        id: `call_${++count}`,
        type: 'function',
        function: { name, arguments: JSON.stringify(args) },
      }),
    );
    const message = { role: 'assistant', content: null, refusal: null, tool_calls: calls } as const;
    return {
      id: `chatcmpl-${count}`,
      object: 'chat.completion',
      created: 0,
      model,
      choices: [{ index: 0, finish_reason: 'tool_calls', logprobs: null, message }],
      usage: {
        prompt_tokens: input,
        prompt_tokens_details: { cached_tokens: cached },
        completion_tokens: 10,
        total_tokens: input + 10,
      },
    };
  };
}

export function responses(brain: Brain): Handler {
  const cache = new PrefixCache();
  /** The reasoning item that came before each call item, by their ids. */
  const reasoningFor = new Map<string, string>();
  let count = 0;
  return (body: OpenAI.Responses.ResponseCreateParamsNonStreaming, headers): OpenAI.Responses.Response => {
    const { model = '', input, tools = [] } = body;
    needKey(headers);
    needOnly(body, ['model', 'input', 'tools', 'text', 'reasoning', 'prompt_cache_key', 'store']);
    need(Array.isArray(input), "Missing required parameter: 'input'.");
    need(
      body.reasoning?.effort !== 'minimal',
      `Unsupported value: 'minimal' is not supported with the '${model}' model.`,
    );
    for (const tool of tools) {
      need(tool.type === 'function' && tool.name, "Missing required parameter: 'tools[0].name'.");
      const isClosed = tool.parameters?.additionalProperties === false;
      need(
        !tool.strict || isClosed,
        `Invalid schema for function '${tool.name}': 'additionalProperties' must be false.`,
      );
    }
    const ids = input.map((item) => ('id' in item ? item.id : undefined));
    for (const [index, item] of input.entries()) {
      if (item.type === 'reasoning') {
        need(item.encrypted_content === `sealed ${item.id}`, `Item with id '${item.id}' not found.`, 404);
        need(ids[index + 1], `Item '${item.id}' of type 'reasoning' was provided without its required following item.`);
      } else if (item.type === 'function_call' && item.id) {
        const isPaired = ids.includes(reasoningFor.get(item.id));
        need(isPaired, `Item '${item.id}' of type 'function_call' was provided without its required 'reasoning' item.`);
      }
    }
    needResults(
      input.flatMap((item) => (item.type === 'function_call' ? item.call_id : [])),
      input.flatMap((item) => (item.type === 'function_call_output' ? (item.call_id ?? '') : [])),
    );
    const parts = [tools, ...input];
    const [tokens, cached] = [tokensIn(parts), cache.find(parts)];
    cache.keep(parts);
    const id = `rs_${++count}`;
    const shown = input.map((item) => textOf('output' in item ? item.output : 'content' in item ? item.content : ''));
    const calls = brain(shown.join('\n')).map(([name, args]): OpenAI.Responses.ResponseFunctionToolCall => {
      reasoningFor.set(`fc_${++count}`, id);
      const ids = { id: `fc_${count}`, call_id: `call_${count}` };
      return { type: 'function_call', ...ids, name, arguments: JSON.stringify(args), status: 'completed' };
    });
    return {
      id: `resp_${count}`,
      object: 'response',
      created_at: 0,
      status: 'completed',
      model,
      output: [{ type: 'reasoning', id, summary: [], encrypted_content: `sealed ${id}` }, ...calls],
      // The SDK adds this. It is not on the wire.
      output_text: undefined as never,
      access_programs: null,
      error: null,
      incomplete_details: null,
      instructions: null,
      metadata: null,
      parallel_tool_calls: true,
      temperature: null,
      top_p: null,
      tool_choice: 'auto',
      tools,
      usage: {
        input_tokens: tokens,
        input_tokens_details: { cached_tokens: cached, cache_write_tokens: tokens - cached },
        output_tokens: 10,
        output_tokens_details: { reasoning_tokens: 5 },
        total_tokens: tokens + 10,
      },
    };
  };
}
