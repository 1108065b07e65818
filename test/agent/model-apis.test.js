import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { runAgent } from '../../dist/agent/loop/loop.js';
import { findModel } from '../../dist/agent/model/client.js';
import { createQuickCli } from '../cli/rig.js';
import { ROOT } from '../support/cli.js';
import { messages as messagesApi } from '../support/providers/anthropic.ts';
import { KEY, startEndpoint } from '../support/providers/endpoint.ts';
import { chatCompletions, responses } from '../support/providers/openai.ts';
import { addSignupForm, startSite } from '../support/site.js';
import { openTemporaryTab } from '../support/tab.js';

const refOf = (shown, name) => [...shown.matchAll(new RegExp(`\\[(e\\d+) \\w+ "${name}"`, 'g'))].at(-1)[1];
const finish = (answer) => [['done', { success: true, answer }]];
const question = {
  messages: [{ role: 'user', text: 'Go' }],
  tools: [{ name: 'done', parameters: { type: 'object', properties: {} } }],
};

describe("the vendors' APIs", () => {
  let site, endpoint, browser, cli, brain;
  const APIS = {
    Responses: (origin) => ({ OPENAI_BASE_URL: `${origin}/v1/responses`, OPENAI_API_KEY: KEY }),
    Messages: (origin) => ({ ANTHROPIC_BASE_URL: origin, ANTHROPIC_API_KEY: KEY }),
    'Chat Completions': (origin) => ({ GEMINI_BASE_URL: `${origin}/v1`, GEMINI_API_KEY: KEY }),
  };
  const outcomes = () => endpoint.log.map(({ url, status }) => `${status} ${url}`);
  const refusals = () => endpoint.log.filter(({ status }) => status !== 200).map(({ status }) => status);

  before(async () => {
    const think = (shown) => brain(shown);
    const routes = {
      '/v1/responses': responses(think),
      '/v1/messages': messagesApi(think),
      '/v1/chat/completions': chatCompletions(think),
      '/openai/deployments/mine/chat/completions': chatCompletions(think),
      '/openai/v1/responses': responses(think),
    };
    [site, endpoint, browser] = await Promise.all([startSite(), startEndpoint(routes), openTemporaryTab()]);
    cli = createQuickCli();
  });
  beforeEach(() => {
    endpoint.log.length = 0;
    brain = () => finish('ok');
  });
  after(async () => {
    await Promise.all([browser.close(), cli.dispose()]);
    endpoint.stop();
    site.stop();
  });

  it("are imitated with the SDKs' own types", () => {
    const flags = '--ignoreConfig --noEmit --strict --skipLibCheck --allowImportingTsExtensions --types node';
    const files = ['openai', 'anthropic'].map((name) => `test/support/providers/${name}.ts`);
    const args = ['node_modules/typescript/bin/tsc', ...flags.split(' '), '--module', 'nodenext', ...files];
    const { status, stdout } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });
    assert.equal(status, 0, stdout);
  });

  for (const [api, envFor] of Object.entries(APIS)) {
    it(`${api}: run completes a goal with the default model for the key, screenshots and an effort`, async () => {
      brain = (shown) => {
        const joined = /Joined: \w+/.exec(shown);
        if (joined) return finish(joined[0]);
        return [
          ['type', { target: refOf(shown, 'Full name'), text: 'Ada' }],
          ['click', { target: refOf(shown, 'Register') }],
        ];
      };
      const flags = ['--url', addSignupForm(site), '--engine', 'cdp', '--vision', '--effort', 'low', '--no-record'];
      const { json } = await cli.call(['run', 'Join as Ada', ...flags, '--json'], { env: envFor(endpoint.origin) });
      assert.deepEqual([json.error, json.answer, refusals()], [undefined, 'Joined: Ada', []]);
      assert.equal(typeof json.usage.cached_tokens, 'number');
      assert.match(JSON.stringify(endpoint.log[0].body), /effort":"low"/);
    });

    it(`${api}: at least 70% of a 20-step run comes from the cache, though old pages are dropped`, async () => {
      const linesOf = (page) =>
        Array.from({ length: 100 }, (_, line) => `<p>Entry ${line} of sheet ${page} concerns deliveries to the quay.`);
      const url = site.route('/sheet', ({ url }) => {
        const page = Number(url.searchParams.get('n') ?? 1);
        return `<h1>Sheet ${page}</h1><a href="?n=${page + 1}">Next</a>${linesOf(page).join('')}`;
      });
      brain = (shown) => (/Sheet 20/.test(shown) ? finish('ok') : [['click', { target: refOf(shown, 'Next') }]]);
      const model = findModel(undefined, envFor(endpoint.origin));
      const { error, usage } = await runAgent({ goal: 'Read on', tab: browser.tab, model, startUrl: url });
      assert.deepEqual([error, usage.modelCalls, refusals()], [undefined, 20, []]);
      assert.doesNotMatch(JSON.stringify(endpoint.log.at(-1).body), /Entry 49 of sheet 2 /);
      assert.ok(usage.cachedTokens >= 0.7 * usage.inputTokens, `${usage.cachedTokens} of ${usage.inputTokens}`);
    });
  }

  for (const [api, reasoning] of [
    ['Responses', /"encrypted_content"/],
    ['Messages', /"signature"/],
  ]) {
    it(`${api}: reasoning goes back with its reply, unless calls were taken out of that`, async () => {
      brain = () => [...finish('one'), ...finish('two')];
      const model = findModel(undefined, APIS[api](endpoint.origin));
      const { text, calls, extra } = await model.complete(question);
      for (const kept of [calls, calls.slice(0, 1)]) {
        const results = kept.map(({ id }) => ({ role: 'tool', callId: id, text: 'Fine' }));
        const messages = [...question.messages, { role: 'assistant', text, calls: kept, extra }, ...results];
        await model.complete({ ...question, messages });
      }
      const sent = endpoint.log.map(({ body }) => reasoning.test(JSON.stringify(body)));
      assert.deepEqual([sent, refusals()], [[false, true, false], []]);
    });
  }

  it('changes over to Responses when the endpoint says so, and stays there', async () => {
    for (const [name, status] of Object.entries({ 'gpt-6-luna': 400, 'gpt-5.5-pro': 404 })) {
      endpoint.log.length = 0;
      const model = findModel(name, { OPENAI_BASE_URL: `${endpoint.origin}/v1`, OPENAI_API_KEY: KEY });
      await model.complete(question);
      await model.complete(question);
      assert.deepEqual(outcomes(), [`${status} /v1/chat/completions`, '200 /v1/responses', '200 /v1/responses']);
    }
  });

  it("keeps the query of Azure's address, and finds its Responses", async () => {
    const path = '/openai/deployments/mine/chat/completions?api-version=2024-10-21';
    await findModel('gpt-6-luna', { OPENAI_BASE_URL: endpoint.origin + path, OPENAI_API_KEY: KEY }).complete(question);
    assert.deepEqual(outcomes(), [`400 ${path}`, '200 /openai/v1/responses']);
    assert.equal(endpoint.log[1].body.model, 'mine');
  });

  it('names an effort that the model refuses, or that is none', async () => {
    const env = APIS.Responses(endpoint.origin);
    await assert.rejects(findModel(undefined, env, 'minimal').complete(question), /refused the effort "minimal"/);
    assert.match(findModel(undefined, { ...env, PRAISONAI_BROWSER_EFFORT: 'lots' }).message, /not an effort/);
  });

  it('goes through the proxy, except to loopback', async () => {
    const asked = [];
    const proxy = createServer(async (request, response) => {
      asked.push(new URL(request.url).hostname);
      const init = { method: 'POST', headers: { authorization: `Bearer ${KEY}` }, body: request, duplex: 'half' };
      response.end(await (await fetch(endpoint.origin + new URL(request.url).pathname, init)).text());
    }).on('connect', ({ url }, socket) => {
      asked.push(url.split(':')[0]);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(new URL(endpoint.origin).port, '127.0.0.1')).pipe(socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const env = { HTTP_PROXY: `127.0.0.1:${proxy.address().port}`, OPENAI_API_KEY: KEY };
    try {
      for (const origin of ['http://model.invalid', endpoint.origin])
        await findModel('m', { ...env, OPENAI_BASE_URL: `${origin}/v1` }).complete(question);
    } finally {
      proxy.close();
    }
    assert.deepEqual([asked, endpoint.log.length], [['model.invalid'], 2]);
  });
});
