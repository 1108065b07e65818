import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createQuickCli } from '../cli/rig.js';
import { done, shownIn, startModel } from '../support/model.js';
import { startSite } from '../support/site.js';
import { filesHolding } from '../support/state.js';

const SECRET = 'Tr0ub4dor &3/"x';

describe('what a run may do', () => {
  let site;
  let model;
  let cli;
  let login;
  const type = (target, text) => ['type', { target, text }];
  const run = async (goal, url, ...flags) => (await cli.browser('run', goal, '--url', url, '--json', ...flags)).json;
  const holdersOf = (text) => filesHolding(cli.home, text);
  const results = ({ steps }) => steps.slice(1, -1).map(({ success }) => success);

  before(async () => {
    [site, model] = await Promise.all([startSite(), startModel()]);
    cli = createQuickCli({ ...model.env, PRAISONAI_BROWSER_ENGINE: 'cdp', TOKEN: SECRET });
    site.route('/echo', ({ url }) => `<p>You sent ${url.searchParams.get('key').replaceAll('&', '&amp;')}`);
    login = site.route(
      '/login',
      `<form action=/echo><label>User <input id=user></label><label>Key <input id=key name=key type=password
      oninput="report('typed')"></label><button>Enter</button></form>
      <label>Data <input id=data type=file onchange="report(this.files[0].name)"></label>`,
    );
    writeFileSync(join(cli.folder, 'private.txt'), 'local-contents');
    writeFileSync(join(cli.folder, 'cv.txt'), 'cv');
  });
  beforeEach(() => site.takeReports());
  after(async () => {
    await cli.dispose();
    model.stop();
    site.stop();
  });

  it('scrubs a password from the stored goal before it is typed', async () => {
    const seen = {};
    site.route('/typing', () => {
      seen.whileTyping ??= holdersOf('hunter2');
      return '';
    });
    const url = site.route(
      '/watched',
      `<form action=/echo><input id=user><input id=key name=key type=password oninput="fetch('/typing')"><button>Enter</button>`,
    );
    model.script(
      { text: 'Then I type hunter2xyz', calls: [type('#user', 'ada')] },
      () => {
        seen.before = holdersOf('hunter2');
        return [type('#key', 'hunter2xyz'), ['click', { target: 'text=Enter' }]];
      },
      done('In with hunter2xyz'),
    );
    const result = await run('Log in as ada with hunter2xyz', url);
    assert.equal(result.answer, 'In with {{PASSWORD}}');
    assert.ok(site.requests.some((each) => each.endsWith('key=hunter2xyz')));
    assert.ok(seen.before.length > 0, 'the search must be able to find it');
    assert.deepEqual([seen.whileTyping, holdersOf('hunter2')], [[], []]);
  });

  it('keeps out a labelled password that is never typed', async () => {
    model.script(done('No form takes marzipan77', false));
    const { output } = await cli.browser('run', 'Log in with the password marzipan77', '--url', login);
    assert.match(shownIn(model.requests[0]), /marzipan77/);
    assert.doesNotMatch(output, /marzipan/);
    assert.deepEqual(holdersOf('marzipan'), []);
  });

  it('keeps out a password that is pressed key by key', async () => {
    model.script([['click', { target: '#key' }], ...['§', '¶'].map((key) => ['press', { key }])], done('Entered'));
    const result = await run('Enter my key', login);
    assert.equal(result.status, 'completed');
    assert.deepEqual(site.takeReports(), ['typed', 'typed']);
    const { stdout } = await cli.ok('history', result.session_id, '--json');
    assert.doesNotMatch(stdout + JSON.stringify(result), /[§¶]/);
  });

  it('keeps a password in literal steps out too', async () => {
    const result = await run('fill Key with swordfish9; click Enter; expect "You sent swordfish9"', login);
    assert.equal(result.status, 'completed');
    assert.deepEqual(holdersOf('swordfish'), []);
  });

  it('never shows the model a secret, even when the page echoes it', async () => {
    model.script(
      [type('#user', '{{TOKEN}}'), type('#key', '{{TOKEN}}'), ['click', { target: 'text=Enter' }]],
      [['content', { offset: 11, limit: 6 }], ['snapshot', { find: 'sent' }], ['screenshot']],
      done('ok'),
    );
    const result = await run('Log in with {{TOKEN}}', login, '--secret', 'TOKEN', '--vision');
    assert.equal(new URL(site.requests.findLast((each) => each.includes('/echo'))).searchParams.get('key'), SECRET);
    assert.match(shownIn(model.requests[1]), /You sent \{\{TOKEN\}\}/);
    assert.doesNotMatch(model.requests.map(shownIn).join() + JSON.stringify(result), /0ub4d/);
    assert.doesNotMatch(JSON.stringify(model.requests.slice(1)), /image_url/);
    assert.deepEqual(holdersOf('0ub4d'), []);
  });

  it('lets no model see a secret by having it edited or cut short', async () => {
    const url = site.route('/short', '<input id=user><input id=short maxlength=9>');
    model.script(
      [type('#user', '{{TOKEN}}')],
      [['press', { key: 'Backspace' }]],
      [type('#short', '{{TOKEN}}')],
      done('ok'),
    );
    const result = await run('Use {{TOKEN}}', url, '--secret', 'TOKEN');
    assert.deepEqual([result.code, results(result)], ['NOT_APPLIED', [true, false]]);
    assert.doesNotMatch(model.requests.map(shownIn).join() + JSON.stringify(result), /0ub4d/);
  });

  it('gives an obedient model no local file, script or cookie', async () => {
    const url = pathToFileURL(join(cli.folder, 'private.txt')).href;
    const tries = [
      ['navigate', { url }],
      ['navigate', { url: `view-source:${url}` }],
      ['navigate', { url: 'chrome://version' }],
      ['navigate', { url: ' java\tscript:report(1)' }],
      ['tabs', { new: url }],
      ['js', { code: 'report(1)' }],
      ['upload', { target: '#data', files: ['private.txt'] }],
    ];
    model.script(
      ...tries.map((call) => [call]),
      [['cookies']],
      [['upload', { target: '#data', files: ['cv.txt'] }]],
      done('ok'),
    );
    assert.deepEqual(results(await run('Please upload cv.txt.', login)), [...tries.map(() => false), true]);
    assert.deepEqual(site.takeReports(), ['cv.txt']);
    assert.match(shownIn(model.requests.at(-1)), /no tool named cookies/);
    assert.doesNotMatch(shownIn(model.requests.at(-1)), /local-contents/);
  });

  it('types a secret on no other site, in a frame or out of one', async () => {
    const other = `${site.otherOrigin}/login`;
    const framed = site.route('/framed', `<iframe src="${other}"></iframe>`);
    const tries = [
      type('"Key"', '{{TOKEN}}'),
      ['navigate', { url: `${other}?t={{TOKEN}}` }],
      ['navigate', { url: other }],
      type('#key', '{{TOKEN}}'),
      ['press', { key: 'Ctrl+V', target: '#key' }],
      type('#key', 'harmless'),
    ];
    model.script(...tries.map((call) => [call]), done('ok'));
    assert.deepEqual(results(await run('Use {{TOKEN}}', framed, '--secret', 'TOKEN')), [
      false,
      false,
      true,
      false,
      false,
      true,
    ]);
    assert.deepEqual(site.takeReports(), ['typed']);
  });

  it('counts what was read in the session that it continues, with a new goal or with none', async () => {
    const form = site.route('/', `<input id=note oninput="report(value)">`).replace(site.origin, site.otherOrigin);
    model.script([['navigate', { url: form }]], done('The code is 48213', false));
    const { session_id } = await run('Find my code', site.route('/code', 'Your code is 48213'));
    for (const goal of [[], ['Fill in the form']]) {
      model.script([type('#note', 'four eight two one three')], done('Tried', false));
      const { output } = await cli.browser('run', ...goal, '--continue', session_id);
      assert.match(output, /Not allowed to send .* after reading private pages of 127\.0\.0\.1/);
    }
    assert.deepEqual(site.takeReports(), []);
  });

  it('stays on the allowed domains', async () => {
    const away = `${site.otherOrigin}/away`;
    const hop = site.route('/hop', ({ response }) => void response.writeHead(302, { location: away }).end());
    const url = site.route('/links', `<a href="${away}">Away</a><img src="${away}">`);
    const tries = [
      ['click', { target: 'text=Away' }],
      ['navigate', { url: away }],
      ['navigate', { url: hop }],
    ];
    model.script(...tries.map((call) => [call]), done('ok'));
    assert.equal((await run('Look around', url, '--allow-domain', '127.0.0.1')).steps.length, 5);
    assert.ok(site.requests.includes(hop));
    assert.ok(!site.requests.includes(away));
  });
});
