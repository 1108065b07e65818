import assert from 'node:assert/strict';
import { toolsFor } from '../../dist/agent/loop/tools.js';
import { findModel } from '../../dist/agent/model/client.js';
import { ContextOverflow } from '../../dist/agent/model/model.js';
import { resolveModel } from '../../dist/agent/model/providers.js';
import { askForJson } from '../../dist/agent/questions/structured.js';
import { shownIn, startModel } from '../support/model.js';
import { startEndpoint } from '../support/providers/endpoint.ts';

const failure = (status, message, headers) => ({ status, headers, body: { error: { message } } });
const completion = (choice, usage) => ({ status: 200, body: { choices: [choice], usage } });
const messages = [
  { role: 'system', text: 'Be brief.' },
  { role: 'user', text: 'Look', image: { base64: 'AAAA', format: 'png' } },
];
const tools = [{ name: 'back', parameters: { type: 'object', properties: {} } }];

describe('the model client', () => {
  let endpoint;
  const modelWith = (...script) => {
    endpoint.script(...script);
    return findModel('m', endpoint.env);
  };
  const ask = (...script) => modelWith(...script).complete({ messages, tools });
  before(async () => {
    endpoint = await startModel();
  });
  after(() => endpoint.stop());

  it("picks a provider's endpoint and key by the name", () => {
    const pick = (name, env) => {
      const { id, baseUrl, apiKey } = resolveModel(name, env);
      return [id, baseUrl, apiKey].join(' ').trim();
    };
    assert.equal(
      pick(undefined, { OPENAI_API_KEY: 'o', ANTHROPIC_API_KEY: 'a' }),
      'gpt-6-luna https://api.openai.com/v1 o',
    );
    assert.equal(pick(undefined, { ANTHROPIC_API_KEY: 'a' }), 'claude-haiku-5-5 https://api.anthropic.com a');
    assert.equal(pick('ollama/qwen3', { OLLAMA_HOST: 'box', OPENAI_API_KEY: 'o' }), 'qwen3 http://box:11434/v1');
    assert.equal(pick('ollama/qwen3', { OLLAMA_HOST: '0.0.0.0' }), 'qwen3 http://127.0.0.1:11434/v1');
    assert.equal(pick('anthropic/x', { OPENAI_BASE_URL: 'http://gateway/v1/' }), 'anthropic/x http://gateway/v1');
    assert.match(pick(undefined, { GEMINI_API_KEY: 'g' }), /^gemini-3.5-flash-lite https:..generativelanguage.* g$/);
    assert.equal(
      pick('claude-x', { OPENAI_API_KEY: 'o', ANTHROPIC_API_KEY: 'a' }),
      'claude-x https://api.anthropic.com a',
    );
    assert.equal(
      pick('claude-x', { OPENAI_BASE_URL: 'http://gateway', ANTHROPIC_API_KEY: 'a' }),
      'claude-x http://gateway',
    );
    assert.equal(pick('claude-x', { ANTHROPIC_BASE_URL: 'http://gateway/a/v1/' }), 'claude-x http://gateway/a');
    assert.equal(resolveModel(undefined, { OPENAI_API_KEY: 'o' }).api, 'responses');
    assert.throws(() => pick('gemini-x', { OPENAI_API_KEY: 'o' }), { message: /GEMINI_API_KEY/ });
    assert.throws(() => pick('gemini/x', { OPENAI_API_KEY: 'o' }), { code: 'NO_MODEL', message: /GEMINI_API_KEY/ });
  });

  const hopeless = {
    'a refused key': [
      failure(401, 'Incorrect API key: test-key'),
      /refused the API key.*\[key\]\nCheck OPENAI_API_KEY/,
    ],
    'a refused key sent as HTTP 200': [{ status: 200, body: { error: { code: 401, message: 'No auth' } } }, /API key/],
    'an error inside a choice': [
      completion({ finish_reason: 'error', message: { content: 'Hal' }, error: { code: 402, message: 'Spent' } }),
      /no credit.*Spent/,
    ],
    'no credit': [{ status: 429, body: { error: { code: 'insufficient_quota', message: 'Quota' } } }, /no credit/],
    'a long Retry-After': [failure(429, 'Slow down', { 'retry-after': '3600' }), /Try again in 3600 s/],
    'a long wait that is asked for at the end of a long message': [
      { status: 429, body: [{ error: { message: `${'Quota exceeded. '.repeat(40)}Please retry in 90.5s.` } }] },
      /Try again in 91 s/,
    ],
    "a request over a minute's allowance": [failure(429, 'Request too large for m on tokens per min'), /too long/],
    'a model that the project may not use': [
      failure(403, 'Project p does not have access to model m'),
      /may not use m/,
    ],
    'an unknown model': [failure(404, 'Unknown'), /No model m at/],
    'a huge reply': [{ status: 200, body: 'x'.repeat(9_000_000) }, /over the limit/],
  };
  for (const [name, [reply, message]] of Object.entries(hopeless)) {
    it(`gives up at once on ${name}`, async () => {
      await assert.rejects(ask(reply), { code: 'MODEL_UNAVAILABLE', message });
      assert.equal(endpoint.requests.length, 1);
    });
  }

  it('recovers from a reset, a 500 and a rate limit, waiting as told', async () => {
    const notices = [];
    const reset = (_, response) => void response.destroy();
    const model = modelWith(
      reset,
      failure(500, 'Oops', { 'retry-after': '0.01' }),
      failure(429, 'Slow', { 'retry-after': '0.2' }),
      'fine',
    );
    assert.equal((await model.complete({ messages, onNotice: (text) => notices.push(text) })).text, 'fine');
    assert.match(notices[2], /rate limited.*Retrying in 0\.[23] s/);
  });

  it('shows rubbish once its retries are spent', async () => {
    await assert.rejects(ask({ status: 200, body: '<h1>Portal</h1>' }), { message: /not a model's reply.*Portal/ });
    assert.equal(endpoint.requests.length, 4);
  });

  it('can be aborted while a body stalls', async () => {
    const controller = new AbortController();
    const stall = (_, response) => void response.write('{', () => controller.abort(new Error('Enough')));
    await assert.rejects(modelWith(stall).complete({ messages, signal: controller.signal }), /Enough/);
  });

  it('drops images and tools that are refused, and remembers', async () => {
    const model = modelWith(failure(400, 'image_url is not supported'), failure(400, 'm does not support tools'), 'ok');
    await model.complete({ messages, tools });
    await model.complete({ messages, tools });
    assert.equal(endpoint.requests.length, 4);
    assert.doesNotMatch(JSON.stringify(endpoint.requests[3]), /image_url|"tools"/);
    assert.match(shownIn(endpoint.requests[3]), /back\(\)/);
  });

  it("names a filter's refusal, and asks again after a call that the provider could not parse", async () => {
    await assert.rejects(ask(completion({ finish_reason: 'content_filter' })), {
      code: 'FAILED',
      message: /content_filter/,
    });
    assert.equal(endpoint.requests.length, 1);
    const malformed = {
      finish_reason: 'function_call_filter: MALFORMED_FUNCTION_CALL',
      message: { role: 'assistant' },
    };
    assert.equal((await ask(completion(malformed), 'fine')).text, 'fine');
  });

  it('reads a call whose id, name or arguments come in another form', async () => {
    const call = { id: 0, function: { name: 'functions.back', arguments: JSON.stringify('{"a":1}') } };
    const { text, calls } = await ask(completion({ message: { content: [{ text: null }], tool_calls: [call] } }));
    assert.deepEqual([text, calls[0].name, calls[0].arguments], ['', 'back', '{"a":1}']);
    assert.match(calls[0].id, /\w/);
  });

  it('counts thinking that shows only in the total, even with no reply left', async () => {
    const reply = await ask(completion({ finish_reason: 'length' }, { prompt_tokens: 10, total_tokens: 510 }));
    assert.deepEqual(reply, {
      text: '',
      calls: [],
      cutOff: true,
      usage: { inputTokens: 10, cachedTokens: 0, outputTokens: 500 },
    });
  });

  it('sends Ollama nothing that it would cut short in silence', async () => {
    endpoint.script('fine');
    const env = { OLLAMA_HOST: endpoint.env.OPENAI_BASE_URL };
    const long = { messages: [{ role: 'user', text: 'Some words. '.repeat(2000) }] };
    const refusal = await findModel('ollama/m', env)
      .complete(long)
      .catch((error) => error);
    assert.ok(refusal instanceof ContextOverflow);
    assert.match(refusal.message, /has 4096.*\nSet OLLAMA_CONTEXT_LENGTH/);
    assert.equal(endpoint.requests.length, 0);
    assert.equal((await findModel('ollama/m', { ...env, OLLAMA_CONTEXT_LENGTH: '32768' }).complete(long)).text, 'fine');
  });

  it('asks Ollama for its window, and sets no limit on a cloud model', async () => {
    const loaded = [{ name: 'other:latest', context_length: 2048 }];
    const ollama = await startEndpoint({
      '/api/generate': ({ model }) => ({ done: loaded.push({ name: `${model}:latest`, context_length: 32_768 }) > 0 }),
      '/api/ps': () => ({ models: loaded }),
    });
    const models = ['ollama/qwen3', 'ollama/gpt-oss:120b-cloud'].map((name) =>
      findModel(name, { OLLAMA_HOST: ollama.origin }),
    );
    for (const model of models) await model.prepare(new AbortController().signal);
    ollama.stop();
    assert.deepEqual(
      models.map(({ contextTokens }) => contextTokens),
      [32_768, undefined],
    );
  });

  it("asks again after Groq's malformed call, and keeps tools once a call has worked", async () => {
    const malformed = {
      status: 400,
      body: { error: { code: 'tool_use_failed', message: 'Failed to call a function' } },
    };
    const model = modelWith(malformed, [['back']], failure(400, 'tool call validation failed'));
    assert.equal((await model.complete({ messages, tools })).calls[0].name, 'back');
    await assert.rejects(model.complete({ messages, tools }), /validation failed/);
    assert.ok(endpoint.requests.every((request) => request.tools));
  });

  it("leaves Claude's thinking out of an edited history at a gateway, whatever the model is called there", async () => {
    const thought = completion({ message: { content: 'Hm', reasoning_details: [{ signature: 's' }] } });
    const sent = async (name, ...later) => {
      endpoint.script(thought, ...later, 'fine');
      const model = findModel(name, endpoint.env);
      const { text, extra } = await model.complete({ messages, tools });
      const reply = { role: 'assistant', text, extra };
      await model.complete({ messages: [messages[0], { role: 'user', text: 'Edited' }, reply], tools });
      return endpoint.requests.slice(1).map((request) => 'reasoning_details' in request.messages[2]);
    };
    assert.deepEqual(await sent('anthropic/claude-x'), [false]);
    assert.deepEqual(await sent('google/gemini-x'), [true]);
    assert.deepEqual(await sent('alias', failure(400, 'Invalid `signature` in `thinking` block')), [true, false]);
  });

  it('offers Gemini only the schema keywords that it knows', async () => {
    endpoint.script('fine');
    const env = { GEMINI_BASE_URL: endpoint.env.OPENAI_BASE_URL };
    await findModel('gemini/gemini-x', env).complete({
      messages,
      tools: toolsFor({ allowScripts: true, files: { a: 'a' } }),
    });
    const check = ({ type, properties, required = [], items, enum: _, ...others }) => {
      assert.deepEqual(others, {});
      assert.equal(typeof type, 'string');
      if (type === 'array') check(items);
      if (type === 'object') assert.ok(Object.values(properties).map(check).length > 0);
      assert.ok(required.every((name) => name in properties));
    };
    for (const { function: tool } of endpoint.requests[0].tools) if (tool.parameters) check(tool.parameters);
  });

  it('holds a server to a schema only if that lists every field', async () => {
    const model = modelWith('{}');
    for (const items of [{ type: 'string' }, { type: 'object', additionalProperties: true }])
      await model.complete({ messages, schema: { type: 'object', properties: { list: { type: 'array', items } } } });
    assert.deepEqual(
      endpoint.requests.map(({ response_format }) => response_format.type),
      ['json_schema', 'json_object'],
    );
  });

  it('validates JSON, asks once more, and then shows the reply', async () => {
    const schema = { type: 'object', properties: { price: { type: 'number' } }, required: ['price'] };
    const request = { system: 'Extract.', prompt: 'It costs 5', schema };
    const model = modelWith(failure(400, 'Unknown response_format'), '{"price":"five"}', 'Sure: {"price": 5}');
    assert.deepEqual(await askForJson((asked) => model.complete(asked), request), { price: 5 });
    endpoint.script('{"price": 5');
    await assert.rejects(
      askForJson((asked) => model.complete(asked), request),
      /It said: .*price/,
    );
  });
});
