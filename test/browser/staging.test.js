import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { createCli } from '../support/cli.js';
import { done, shownIn, startModel } from '../support/model.js';

const basic = (login) => `Basic ${btoa(login)}`;

describe('staging sites', () => {
  const cli = createCli({ STAGE_KEY: 'key-of-the-stage' });
  const servers = [];
  const received = [];
  let pem;

  async function listen(server) {
    servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return `127.0.0.1:${server.address().port}`;
  }

  async function startStage() {
    const server = createSecureServer({ key: pem, cert: pem }, ({ headers }, response) => {
      received.push(headers);
      if (headers.authorization === basic('ada:hush-77')) response.end('Behind the curtain');
      else response.writeHead(401, { 'www-authenticate': 'Basic realm="Stage"' }).end();
    });
    return `https://${await listen(server)}/`;
  }

  before(() => {
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=stage -days 1 -keyout - -out -';
    pem = execFileSync('openssl', request.split(' '), { stdio: ['ignore', 'pipe', 'ignore'] });
  });
  after(async () => {
    await cli.dispose();
    for (const server of servers) server.close().closeAllConnections();
  });

  it('are trusted and logged in to one by one, and each refusal names the way in', async () => {
    const [url, other] = [await startStage(), await startStage()];
    assert.match((await cli.browser('navigate', url)).stderr, /not trusted.*--trust-certificate/);
    assert.match((await cli.browser('navigate', url, '--trust-certificate')).stderr, /asks for a login.*--auth/);
    const { output } = await cli.ok('navigate', url.replace('//', '//ada:hush-77@'), '--header', 'X-List: a, b');
    assert.match(output, /Behind the curtain/);
    assert.doesNotMatch(output, /hush/);
    assert.equal(received.at(-1)['x-list'], 'a, b');
    assert.match((await cli.browser('navigate', other)).stderr, /not trusted/);
    await cli.ok('close');
    assert.match((await cli.browser('navigate', url)).stderr, /not trusted/);
  });

  it("keep their credentials out of a run's result, history and flow", async () => {
    const headers = '"X-Key: {{STAGE_KEY}}", "X-Token: token-1234"';
    const goal = `go to ${await startStage()} with headers ${headers} with login "ada:hush-77" trusting its certificate`;
    const flags = ['--engine', 'cdp', '--secret', 'STAGE_KEY', '--save', 'stage.flow', '--json'];
    const { json, output } = await cli.ok('run', `${goal}; expect "Behind the curtain"`, ...flags);
    assert.equal(received.at(-1)['x-key'], 'key-of-the-stage');
    const flow = readFileSync(join(cli.folder, 'stage.flow'), 'utf8');
    assert.match(flow, /with login "ada:\{\{PASSWORD.*trusting its certificate/);
    const history = await cli.ok('history', json.session_id, '--json');
    assert.doesNotMatch(output + flow + history.output, /hush-77|token-1234|key-of-the-stage/);
  });

  it("cannot be trusted on a model's word", async () => {
    const url = await startStage();
    const model = await startModel([['navigate', { url, trustCertificate: true }]], done('No', false));
    const before = received.length;
    const args = ['browser', 'run', 'Look at the stage', '--url', 'about:blank', '--engine', 'cdp'];
    await cli.run('praisonai', args, { env: model.env }).finally(model.stop);
    assert.match(shownIn(model.requests[1]), /Only the user can/);
    assert.equal(received.length, before);
  });

  it('are reached through a proxy that wants a login', async () => {
    const proxy = await listen(
      createServer(({ headers, url }, response) => {
        if (headers['proxy-authorization'] === basic('ada:p@ss')) response.end(`Relayed ${url}`);
        else response.writeHead(407, { 'proxy-authenticate': 'Basic realm="Office"' }).end('Who are you?');
      }),
    );
    // The proxy answers by itself, so the name is never looked up.
    const visit = (login, profile) =>
      cli.browser('navigate', 'http://stage.test/', '--proxy', `http://${login}@${proxy}`, '--profile', profile);
    assert.match((await visit('ada:p%40ss', 'right')).stdout, /Relayed http:\/\/stage\.test\//);
    const { code, output } = await visit('ada:hush', 'wrong');
    assert.equal(code, 1);
    assert.match(output, /proxy.*login/);
    assert.doesNotMatch(output, /hush/);
  });
});
