import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { done } from '../support/model.js';
import { startSite } from '../support/site.js';
import { useWays } from './ways.js';

const [CARD, CODE, KEY, TOKEN] = ['5555 5555 5555 4444', '90817263', 'Hq4Zt81LmVx07RkPw2', 'Yb6Nc93JdUe52WsGf8'];
const FIELDS = { Nummer: CARD, Prüfziffer: '7391', Bestätigung: CODE, 'API key': KEY, Name: 'Ada Byron' };
const TYPING = Object.entries(FIELDS).map(([target, text]) => ({ action: 'type', target, text }));
const STEPS = TYPING.map(({ target, text }) => `fill "${target}" with "${text}"`).join('; ');

describe('what is kept of cards, codes, keys and tokens', function () {
  this.timeout(120_000);
  let cli;
  let model;
  let site;
  let url;
  let received;
  const ways = useWays((shared) => ({ cli, model } = shared));
  const read = (name) => readFileSync(join(cli.folder, name), 'utf8');

  /** Every file, Redis's and the profile's too, but for Chrome's cache of what the site sent. */
  function holdersOf(...values) {
    const forms = values.flatMap((value) => [Buffer.from(value), Buffer.from(value, 'utf16le')]);
    return readdirSync(cli.folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !entry.parentPath.includes('Cache_Data'))
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((path) => {
        const bytes = statSync(path, { throwIfNoEntry: false }) && readFileSync(path);
        return forms.some((form) => bytes?.includes(form));
      })
      .map((path) => relative(cli.folder, path));
  }
  const leaks = () => holdersOf(CARD, CARD.replaceAll(' ', ''), '"7391', CODE, KEY, TOKEN);

  before(async () => {
    site = await startSite();
    url = site.route(
      '/form',
      `<form method=post action=/save><label>Nummer <input name=a autocomplete=cc-number></label>
      <label>Prüfziffer <input name=b autocomplete=cc-csc></label><label>Bestätigung <input name=c autocomplete=one-time-code></label>
      <label>API key <input name=d></label><label>Name <input name=e></label><button>Pay</button></form>`,
    );
    site.route('/save', async ({ request, response }) => {
      received = [...new URLSearchParams((await request.toArray()).join('')).values()];
      response.writeHead(303, { location: `/receipt?token=${TOKEN}` }).end();
    });
    site.route('/receipt', () => `<p>Charged ${received[0].replaceAll(' ', '')}, confirmed by ${received[2]}`);
  });
  beforeEach(() => {
    received = undefined;
  });
  after(() => site.stop());

  it('saves a flow with placeholders, which replays with secrets', async () => {
    const goal = `go to ${url}?key=${TOKEN}; ${STEPS}; click "Pay"`;
    const { json } = await cli.ok('run', goal, '--save', 'pay.flow', '--json');
    await cli.ok('history', json.session_id, '--html');
    assert.ok(holdersOf('Ada Byron').length >= 3, 'the search must find what is kept');
    assert.deepEqual(leaks(), []);
    received = undefined;
    const env = { CARD_NUMBER: CARD, SECURITY_CODE: '7391', ONE_TIME_CODE: CODE, API_KEY: KEY, URL_TOKEN: TOKEN };
    const secrets = Object.keys(env).flatMap((name) => ['--secret', name]);
    const { code, output } = await cli.call(['replay', 'pay.flow', ...secrets], { env });
    assert.equal(code, 0, output);
    assert.deepEqual(received, Object.values(FIELDS));
    assert.equal(site.requests.filter((each) => each.endsWith(`/form?key=${TOKEN}`)).length, 2);
  });

  it('keeps none in the private results of rows that fail early or are killed', async () => {
    const early = { goal: `Pay with ${CARD}, CVV "7391", OTP ${CODE}`, url: `${site.origin}/reset?token=${TOKEN}` };
    site.route('/reset', ({ request }) => void request.socket.destroy());
    const killed = { goal: `${STEPS}; click "Pay"; go to ${site.origin}/kill`, url };
    site.route('/kill', () => void run.child.kill('SIGKILL'));
    writeFileSync(join(cli.folder, 'rows.jsonl'), [early, killed].map((row) => JSON.stringify(row)).join('\n'));
    const args = ['run', '--goals', 'rows.jsonl', '--output', 'results.csv', '--concurrency', '1'];
    const run = cli.start('praisonai', ['browser', ...args]);
    await run.result;
    await cli.browser(...args, '--resume');
    writeFileSync(join(cli.folder, 'rows.jsonl'), '');
    assert.match(read('results.csv'), /failed.*\{\{CARD_NUMBER\}\}.*interrupted/s);
    assert.equal(statSync(join(cli.folder, 'results.csv')).mode & 0o077, 0);
    assert.deepEqual(leaks(), []);
  });

  it('gives the caller a key that was asked for, and stores none', async () => {
    model.script(done(`It is sk-${KEY}`));
    const { json } = await cli.ok('run', 'Find my key', '--url', site.route('/keys', `<p>sk-${KEY}`), '--json');
    assert.equal(json.answer, `It is sk-${KEY}`);
    assert.deepEqual(leaks(), []);
  });

  for (const [name, way] of Object.entries(ways)) {
    it(`keeps none that a model typed through ${name}`, async () => {
      await way({ goal: 'Fill in the form and pay', url, turns: [[...TYPING, { action: 'click', target: 'Pay' }]] });
      assert.deepEqual(received, Object.values(FIELDS));
      // Chrome writes most of its files as it exits.
      if (name === 'MCP' || name === 'the panel') await cli.ok('close', '--all');
      assert.deepEqual(leaks(), []);
    });
  }
});
