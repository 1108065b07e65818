import assert from 'node:assert/strict';
import { askForJson } from '../../dist/agent/structured.js';
import { findModel } from '../../dist/model/client.js';
import { resolveModel } from '../../dist/model/providers.js';
import { shownIn, startModel } from '../support/model.js';

const failure = (status, message, headers) => ({ status, headers, body: { error: { message } } });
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
      'gpt-4o-mini https://api.openai.com/v1 o',
    );
    assert.equal(
      pick(undefined, { ANTHROPIC_API_KEY: 'a' }),
      'claude-haiku-4-5-20251001 https://api.anthropic.com/v1 a',
    );
    assert.equal(pick('ollama/qwen3', { OLLAMA_HOST: 'box', OPENAI_API_KEY: 'o' }), 'qwen3 http://box:11434/v1');
    assert.equal(pick('anthropic/x', { OPENAI_BASE_URL: 'http://gateway/v1/' }), 'anthropic/x http://gateway/v1');
    assert.throws(() => pick('gemini/x', { OPENAI_API_KEY: 'o' }), { code: 'NO_MODEL', message: /GEMINI_API_KEY/ });
  });

  const hopeless = {
    'a refused key': [
      failure(401, 'Incorrect API key: test-key'),
      /refused the API key.*\[key\]\nCheck OPENAI_API_KEY/,
    ],
    'a refused key sent as HTTP 200': [{ status: 200, body: { error: { code: 401, message: 'No auth' } } }, /API key/],
    'no credit': [{ status: 429, body: { error: { code: 'insufficient_quota', message: 'Quota' } } }, /no credit/],
    'a long Retry-After': [failure(429, 'Slow down', { 'retry-after': '3600' }), /Try again in 3600 s/],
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
    const model = modelWith(reset, failure(500, 'Oops'), failure(429, 'Slow', { 'retry-after': '0.5' }), 'fine');
    assert.equal((await model.complete({ messages, onNotice: (text) => notices.push(text) })).text, 'fine');
    assert.match(notices[2], /rate limited.*Retrying in 0\.[56] s/);
  });

  it('shows rubbish once its retries are spent', async () => {
    await assert.rejects(ask({ status: 200, body: '<h1>Portal</h1>' }), { message: /not a chat completion.*Portal/ });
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

  it('validates JSON, asks once more, and then shows the reply', async () => {
    const schema = { type: 'object', properties: { price: { type: 'number' } }, required: ['price'] };
    const request = { system: 'Extract.', prompt: 'It costs 5', schema };
    const model = modelWith(failure(400, 'Unknown response_format'), '{"price":"five"}', 'Sure: {"price": 5}');
    assert.deepEqual((await askForJson(model, request)).value, { price: 5 });
    await assert.rejects(askForJson(modelWith('{"price": 5'), request), /It said: .*price/);
  });
});
