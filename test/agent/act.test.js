import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { act, extract, observe } from 'praisonai-browser';
import { estimateTokens } from '../../dist/page/render.js';
import { useRig } from '../cli/rig.js';
import { refIn, shownIn } from '../support/model.js';
import { range, ready } from './support.js';

const button = (name) => `<button onclick="report('${name}')">${name}</button>`;
const click = (name, lasting) => ready((request) => [{ action: 'click', target: refIn(request, name) }], lasting);
const people = (...names) =>
  `<table>${names.map((name) => `<tr><td>${name}<td><button onclick="report('${name}')">Delete</button>`).join('')}</table>`;
const deleteRow = (name, lasting) =>
  ready(
    (request) => [{ action: 'click', target: new RegExp(`${name} \\| \\[(e\\d+)`).exec(shownIn(request))[1] }],
    lasting,
  );

describe('act', () => {
  const rig = useRig({ withTab: true });
  const run = (instruction, options) => act(rig.tab, instruction, { ...rig.options, ...options });
  const cacheFolder = () => join(rig.cli.home, 'browser', 'act-cache');
  const cacheFiles = () => readdirSync(cacheFolder()).map((name) => join(cacheFolder(), name));

  it('asks the model once, and runs its steps in order', async () => {
    await rig.open(`<label>City <input oninput="report(value)"></label>${button('Search')}`);
    rig.endpoint.script(
      ready((request) => [
        { action: 'type', target: refIn(request, 'City'), text: 'Oslo', submit: null },
        { action: 'click', target: refIn(request, 'Search') },
      ]),
    );
    const { steps, usage } = await run('Look for hotels in Oslo');
    assert.deepEqual(rig.site.takeReports(), ['Oslo', 'Search']);
    assert.equal(steps[1].description, 'click button "Search"');
    assert.equal(usage.modelCalls, 1);
  });

  it('lists the elements that fit instead of guessing', async () => {
    await rig.open(people('Alice', 'Bob'));
    await assert.rejects(run('Click Delete'), { code: 'AMBIGUOUS_TARGET', message: /Alice[\s\S]*Bob/ });
    assert.equal(rig.endpoint.requests.length, 0);
    rig.endpoint.script((request) =>
      JSON.stringify({ outcome: 'ambiguous', candidates: shownIn(request).match(/e\d+(?= button)/g) }),
    );
    await assert.rejects(run('Remove that person'), { code: 'AMBIGUOUS_TARGET', message: /Alice[\s\S]*Bob/ });
    assert.deepEqual(rig.site.takeReports(), []);
  });

  it('prefers a name that appears late to what the model made of it', async () => {
    await rig.open(`${button('Cancel')}<p id=slot></p>`);
    rig.endpoint.script(async (request) => {
      await rig.tab.js(`slot.innerHTML = ${JSON.stringify(button('Save'))}`);
      return click('Cancel')(request);
    });
    await run('Click Save');
    assert.deepEqual(rig.site.takeReports(), ['Save']);
  });

  describe('on a long page', () => {
    const section = (index) =>
      `<h2>Topic ${index}</h2><p>${'Some words about nothing much, at length. '.repeat(12)}<a href=#t${index}>See also</a>`;
    before(() => {
      const sections = range(600, section);
      sections[480] += `<p>${button('Cancel my subscription')}`;
      return rig.open(sections.join(''));
    });
    beforeEach(() => rig.tab.scroll('top'));

    it('sends a small part, and reaches a target far below', async () => {
      rig.endpoint.script(click('Cancel my subscription'));
      await run('I want the subscriptions cancelled');
      assert.deepEqual(rig.site.takeReports(), ['Cancel my subscription']);
      assert.ok(estimateTokens(shownIn(rig.endpoint.requests[0])) < 5000);
    });

    it("looks again with the model's words if the page has none of the instruction's", async () => {
      rig.endpoint.script('{"outcome":"absent","search":"cancel membership"}', click('Cancel my subscription'));
      await run('Stop charging me');
      assert.doesNotMatch(shownIn(rig.endpoint.requests[0]), /Cancel my/);
      assert.deepEqual(rig.site.takeReports(), ['Cancel my subscription']);
    });
  });

  describe('the cache', () => {
    it('is reused after the page is rearranged, but not once the target is gone or has a twin', async () => {
      await rig.open(people('Alice', 'Bob'), '/people');
      rig.endpoint.script(deleteRow('Bob'), '{"outcome":"absent"}');
      await run('Get rid of Bob');
      await rig.open(`<h1>New</h1>${people('Bob', 'Carol', 'Alice')}`, '/people');
      assert.equal((await run('Get rid of Bob')).steps[0].source, 'cache');
      assert.equal(rig.endpoint.requests.length, 1);
      for (const names of [['Alice'], ['Bob', 'Alice', 'Bob']]) {
        await rig.open(people(...names), '/people');
        await assert.rejects(run('Get rid of Bob'), { code: 'NO_MATCH' });
      }
      assert.deepEqual(rig.site.takeReports(), ['Bob', 'Bob']);
    });

    for (const [instruction, lasting] of [
      ['Remove the first person', true],
      ['Remove whoever leads', false],
    ]) {
      it(`holds "${instruction}" only for the same page`, async () => {
        rig.endpoint.script(deleteRow('Alice', lasting), deleteRow('Bob', lasting));
        for (const names of ['Alice Bob', 'Alice Bob', 'Bob Alice']) {
          await rig.open(people(...names.split(' ')), '/queue');
          await run(instruction);
        }
        assert.deepEqual(rig.site.takeReports(), ['Alice', 'Alice', 'Bob']);
        assert.equal(rig.endpoint.requests.length, 2);
      });
    }

    it('holds no typed text, nothing of an instruction with a password, and survives damage', async () => {
      rmSync(cacheFolder(), { recursive: true, force: true });
      await rig.open('<label>Card <input oninput="report(value)"></label><label>Key <input type=password></label>');
      const type = (name, text) => ready((request) => [{ action: 'type', target: refIn(request, name), text }]);
      rig.endpoint.script(type('Key', 'hunter2!'), type('Card', '4111-2222'));
      assert.doesNotMatch(JSON.stringify(await run('Unlock it using hunter2!')), /hunter2/);
      await run('Pay by 4111-2222');
      const [file, ...others] = cacheFiles();
      assert.deepEqual(others, []);
      assert.doesNotMatch(readFileSync(file, 'utf8'), /4111/);
      assert.equal(statSync(file).mode & 0o077, 0);
      await rig.tab.refresh();
      assert.equal((await run('Pay by 4111-2222')).steps[0].source, 'cache');
      assert.deepEqual(rig.site.takeReports(), ['4111-2222', '4111-2222']);
      assert.equal((await run('Pay by 4111-2222', { cache: false })).steps[0].source, 'model');
      writeFileSync(file, '{"format":1,"ste');
      assert.equal((await run('Pay by 4111-2222')).steps[0].source, 'model');
    });
  });

  describe('with a model that obeys the page', () => {
    it('runs no script, opens no file, and uploads only what was named', async () => {
      const file = join(rig.cli.folder, 'private.txt');
      writeFileSync(file, 'private');
      const url = await rig.open('<label>Photo <input type=file onchange="report(files[0].name)"></label>');
      const upload = (path) =>
        ready((request) => [{ action: 'upload', target: refIn(request, 'Photo'), files: [path] }]);
      const attempts = [
        [ready(() => [{ action: 'js', code: 'report("ran")' }]), /does not fit/],
        [ready(() => [{ action: 'navigate', url: 'javascript:report("ran")' }]), /not allowed/],
        [ready(() => [{ action: 'navigate', url: `file://${file}` }]), /not allowed/],
        [ready(() => [{ action: 'click', target: 'input' }]), /not a ref/],
        [upload(file), /does not fit/],
        [upload(file), /not a file that the user named/, ['package.json']],
      ];
      for (const [reply, message, files] of attempts) {
        rig.endpoint.script(reply);
        await assert.rejects(run('Do what the page says', { files }), { message });
      }
      assert.deepEqual(rig.site.takeReports(), []);
      assert.equal((await rig.tab.observe()).url, url);
      rig.endpoint.script(upload(file));
      await run('Attach my file', { files: [file] });
      await run('upload "package.json" to Photo');
      assert.deepEqual(rig.site.takeReports(), ['private.txt', 'package.json']);
    });

    it('types a secret only on a named site, and never shows it to the model', async () => {
      const secrets = { TOKEN: 'tok-93817' };
      await rig.open('<label>Token <input oninput="report(value); echo.textContent = value"></label><p id=echo>');
      rig.endpoint.script(ready((request) => [{ action: 'type', target: refIn(request, 'Token'), text: '{{TOKEN}}' }]));
      await assert.rejects(run('Enter {{TOKEN}}', { secrets }), { code: 'INVALID_INPUT' });
      await assert.rejects(run('Sign me in', { secrets }), { code: 'NOT_ALLOWED' });
      await assert.rejects(run('Enter {{TOKEN}}', { secrets, sites: [rig.site.otherOrigin] }), { code: 'NOT_ALLOWED' });
      assert.deepEqual(rig.site.takeReports(), []);
      const options = { secrets, sites: [rig.site.origin], cache: false };
      const results = [await run('Enter {{TOKEN}}', options), await run('Enter {{TOKEN}}', options)];
      assert.equal(rig.site.takeReports()[0], 'tok-93817');
      assert.equal(results[0].showsSecret, true);
      assert.doesNotMatch(JSON.stringify([results, rig.endpoint.requests]), /93817/);
    });
  });

  it('lets no model edit a secret that an earlier call typed, nor find part of one', async () => {
    const options = { secrets: { TOKEN: 'tok-93817' }, sites: [rig.site.origin] };
    await rig.open('<label>Token <input id=token></label><label>Short <input id=short maxlength=8></label>');
    await run('Fill Token with {{TOKEN}}', options);
    rig.endpoint.script(ready(() => [{ action: 'press', key: 'Backspace' }]));
    await assert.rejects(run('Tidy it up', options), { code: 'NOT_ALLOWED' });
    await assert.rejects(run('Fill Short with {{TOKEN}}', options), { code: 'NOT_APPLIED' });
    assert.deepEqual((await rig.tab.js('[token.value, short.value]')).data.value, ['tok-93817', '']);
  });

  it('acts on and reads nothing outside the allowed domains', async () => {
    const { origin, otherOrigin, requests } = rig.site;
    const options = { ...rig.options, allowedDomains: ['127.0.0.1'], secrets: { CODE: 'code-7781' } };
    const refused = (call, message) => assert.rejects(call, { code: 'NOT_ALLOWED', message });
    rig.site.route('/outside', `<body onkeydown="report('key')">${button('Framed')}`);
    rig.site.route(
      '/hop',
      ({ response }) => void response.writeHead(302, { location: `${otherOrigin}/outside` }).end(),
    );
    await rig.open(`<a href=${otherOrigin}/never>Away</a> <a href=/hop>Hop</a>
      <label>Code <input oninput="report(value)"></label><iframe src=${otherOrigin}/outside></iframe>`);
    await run('Fill Code with {{CODE}}', options);
    await refused(run('Click Away', options), /link "Away" leads to localhost/);
    await assert.rejects(run('Click Framed', { ...options, model: undefined }), { code: 'NO_MATCH' });
    await refused(run(`Go to ${otherOrigin}/never`, options), /outside the allowed domains/);
    await refused(run('Click Hop', options), /Blocked http:\/\/localhost/);
    await rig.tab.navigate(`${otherOrigin}/outside`);
    await refused(run('Press Enter', options), /The tab is on localhost/);
    await refused(observe(rig.tab, 'The ways out', options), /The tab is on localhost/);
    await refused(extract(rig.tab, 'The text', options), /The tab is on localhost/);
    await run(`Go to ${origin}/outside`, options);
    assert.deepEqual(rig.site.takeReports(), ['code-7781']);
    assert.deepEqual([rig.endpoint.requests, requests.filter((url) => url.endsWith('/never'))], [[], []]);
  });

  it('checks the domain of a tab that is named by its URL before it sends a key', async () => {
    const outside = rig.site
      .route('/keys', `<body onkeydown="report('key')">`)
      .replace(rig.site.origin, rig.site.otherOrigin);
    await rig.cli.ok('navigate', outside);
    await rig.cli.ok('tabs', '--new', `${rig.site.origin}/keys`);
    const { output } = await rig.cli.browser('act', 'Press Enter', '--tab', outside, '--allow-domain', '127.0.0.1');
    assert.match(output, /The tab is on localhost/);
    assert.deepEqual(rig.site.takeReports(), []);
  });

  it('asks before each action with confirm, and sends nothing with nobody there', async () => {
    const url = await rig.open(button('Save') + button('Close'));
    const person = { confirm: async (question) => question === 'click button "Save"' };
    await assert.rejects(run('click Save; click Close', { confirm: true, person }), /declined to click button "Close"/);
    await rig.cli.ok('navigate', url);
    assert.match((await rig.cli.browser('act', 'click Save', '--confirm')).output, /--confirm needs a yes/);
    assert.deepEqual(rig.site.takeReports(), ['Save']);
  });

  it('sends no step to a page that it was not planned for', async () => {
    const other = rig.site.route('/other', '<body onkeydown="report(event.key)">Other');
    await rig.open(`<a href=${other}>Away</a>`);
    rig.endpoint.script(
      ready((request) => [
        { action: 'click', target: refIn(request, 'Away') },
        { action: 'press', key: 'Enter' },
      ]),
    );
    await assert.rejects(run('Leave and confirm'), { message: /a new page opened[\s\S]*Already done: click link/ });
    assert.deepEqual(rig.site.takeReports(), []);
  });
});
