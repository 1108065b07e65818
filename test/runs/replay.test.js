import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createQuickCli } from '../cli/rig.js';
import { done, refIn, shownIn, startModel } from '../support/model.js';
import { addSignupForm, startSite } from '../support/site.js';

describe('run --save and replay', () => {
  let cli;
  let site;
  let model;
  before(async () => {
    site = await startSite();
    model = await startModel();
    cli = createQuickCli({ ...model.env, PRAISONAI_BROWSER_ENGINE: 'cdp' });
  });
  after(async () => {
    await cli.dispose();
    site.stop();
    model.stop();
  });

  const read = (file) => readFileSync(join(cli.folder, file), 'utf8');
  const write = (file, text) => writeFileSync(join(cli.folder, file), text);
  const clickOn = (name) => (request) => [['click', { target: refIn(request, name) }]];

  async function save(file, goal, url, replies, ...flags) {
    model.script(...replies);
    const result = await cli.ok('run', goal, '--url', url, '--save', file, ...flags);
    model.script(done('A replay must not ask the model', false));
    site.takeReports();
    return result;
  }

  async function fails(pattern, ...args) {
    const { code, output } = await cli.browser('replay', ...args);
    assert.equal(code, 1, output);
    assert.match(output, pattern);
  }

  const people = (names, style) =>
    site.route(
      '/people',
      `<ul>${names
        .map(
          (name, index) => `<li class=${style}><span>${name}</span> <button id=${style}${index}
          onclick="report('${name}'); this.parentNode.remove()">Delete</button>`,
        )
        .join('')}</ul>`,
    );

  it('takes no fallback for a selector that matches nothing', async () => {
    const url = site.route('/renamed', `<button onclick="report('saved')">Save</button>`);
    write('renamed.flow', `go to ${url}\nclick #save-btn\n`);
    await fails(/matched no element/, 'renamed.flow');
    assert.deepEqual(site.takeReports(), []);
  });

  it('replays with no model after classes, ids and order change, and refuses a gone or ambiguous target', async () => {
    const url = people(['Bob', 'Alice', 'Carol'], 'old');
    await save('delete.flow', 'Remove Alice', url, [[['click', { target: '#old1' }]], done('She is removed')]);
    assert.match(read('delete.flow'), /^flow format 1\n.*click button "Delete" in "Alice"\nexpect a change\n$/s);

    people(['Carol', 'Dan', 'Bob', 'Alice'], 'new');
    const { json } = await cli.ok('replay', 'delete.flow', '--json');
    assert.deepEqual(site.takeReports(), ['Alice']);
    assert.doesNotMatch(json.answer, /removed/);
    assert.match((await cli.ok('history', json.session_id)).stdout, /Replay delete\.flow/);

    people(['Bob', 'Alice Cooper'], 'new');
    await fails(/delete\.flow, line 5: .*Nothing on the page matches/, 'delete.flow');
    people(['Alice', 'Bob', 'Alice'], 'new');
    await fails(/line 5: .*matches 2 elements/, 'delete.flow');
    assert.deepEqual([site.takeReports(), model.requests], [[], []]);
  });

  it("turns a variable's value back into its placeholder", async () => {
    const fill = (request) => [
      ['type', { target: refIn(request, 'Full name'), text: 'Ada Byron' }],
      ['select', { target: refIn(request, 'Plan'), option: 'Pro' }],
      ['click', { target: refIn(request, 'Register') }],
    ];
    await save('join.flow', 'Join as {{name}}', addSignupForm(site), [fill, done('OK')], '--var', 'name=Ada Byron');
    assert.doesNotMatch(read('join.flow'), /Ada/);
    const name = 'Grace"; click "Register';
    await cli.ok('replay', 'join.flow', '--var', `name=${name}`);
    assert.equal(new URL(site.requests.findLast((url) => url.includes('/joined'))).searchParams.get('name'), name);

    for (const flags of [[], ['--var', 'name=x', '--var', 'nmae=y']])
      assert.equal((await cli.browser('replay', 'join.flow', ...flags)).code, 2);

    site.route('/joined', ({ response }) => void response.writeHead(302, { location: '/join' }).end());
    await fails(/Expected a URL with .*\/joined/, 'join.flow', '--var', 'name=Grace');
  });

  it('fails when a click no longer has its effect', async () => {
    const page = (script) => site.route('/note', `<button onclick="${script}">Store</button><p id=out>`);
    await save('note.flow', 'Store it', page("out.textContent = 'Saved at 10:15'"), [clickOn('Store'), done('Saved')]);
    page("out.textContent = 'Saved at 11:40'");
    await cli.ok('replay', 'note.flow');
    page("out.textContent = 'The disk is full'");
    await fails(/Expected "Saved at"/, 'note.flow');
  });

  it('fails when the expected page is a server error', async () => {
    site.route(
      '/broken',
      ({ response }) => void response.writeHead(500, { 'content-type': 'text/html' }).end('<p>Oops'),
    );
    const url = site.route('/send', '<a href=/broken>Send</a>');
    write('send.flow', `go to ${url}\nclick Send\nexpect url "/broken"\ngo back`);
    await fails(/line 3: .*HTTP 500/, 'send.flow');
  });

  it('does not take another page of the site for its front page', async () => {
    const leadTo = (location) =>
      site.route('/enter', ({ response }) => void response.writeHead(302, { location }).end());
    site.route('/', '<p>Front');
    leadTo('/?from=gate');
    await save('gate.flow', 'click Enter', site.route('/gate', '<a href=/enter>Enter</a>'), []);
    await cli.ok('replay', 'gate.flow');
    leadTo('/gate?refused');
    await fails(/but the tab is at .*gate\?refused/, 'gate.flow');
  });

  it('reads data afresh, and keeps none of it', async () => {
    const page = (word) => site.route('/word', `<button onclick="out.textContent = '${word}'">Show</button><p id=out>`);
    await save('word.flow', 'Find the word', page('Marmalade'), [clickOn('Show'), [['content']], done('Marmalade')]);
    assert.doesNotMatch(read('word.flow'), /Marmalade/);
    page('Porridge');
    assert.match((await cli.ok('replay', 'word.flow', '--json')).json.answer, /Porridge/);
    page('');
    await fails(/Expected a change/, 'word.flow');
  });

  it('never saves a position, and warns of one that the user wrote', async () => {
    const page = (...order) =>
      site.route('/twins', order.map((n) => `<button class=${n} onclick="report('${n}')">Go</button>`).join(''));
    const saved = await save('twins.flow', 'Use the second', page('a', 'b'), [
      [['click', { target: '.b' }]],
      done('OK'),
    ]);
    assert.match(saved.stderr, /Only its position/);
    page('b', 'a');
    await fails(/matches 2 elements/, 'twins.flow');
    assert.deepEqual(site.takeReports(), []);
    write('twins.flow', read('twins.flow').replace(/^click button "Go"$/m, '$& #1'));
    assert.match((await cli.ok('replay', 'twins.flow')).stderr, /by position/);
    assert.deepEqual(site.takeReports(), ['b']);
  });

  it('saves a password as a placeholder, from a model or from literal steps', async () => {
    const url = site.route(
      '/login',
      '<label>Key <input type=password></label><button onclick="report(document.querySelector(\'input\').value)">Enter</button>',
    );
    const login = (request) => [
      ['type', { target: refIn(request, 'Key'), text: 'hunter2!' }],
      ...clickOn('Enter')(request),
    ];
    await save('model.flow', 'Log in with hunter2!', url, [login, done('In')]);
    await save('literal.flow', 'fill Key with "hunter2!"; click selector "button"', url, []);
    const named = site.route('/named', '<label>Password <input></label>');
    await save('named.flow', 'fill Password with "hunter2!"', named, []);
    assert.match(read('named.flow'), /with "\{\{PASSWORD\}\}"/);
    for (const file of ['model.flow', 'literal.flow']) {
      assert.doesNotMatch(read(file), /hunter2/);
      assert.match(read(file), /click button "Enter"/);
      assert.match((await cli.browser('replay', file)).stderr, /--secret PASSWORD/);
      await cli.call(['replay', file, '--secret', 'PASSWORD'], {
        env: { PASSWORD: 'other one' },
      });
      assert.deepEqual(site.takeReports(), ['other one']);
    }
  });

  it('follows a new tab and comes back', async () => {
    site.route('/help', '<p>Help');
    const url = site.route(
      '/tabs',
      '<a href=/help target=_blank>Help</a><button onclick="report(\'back\')">Finish</button>',
    );
    const goBack = (request) => [['tabs', { focus: /^ {2}(\w+) Test/m.exec(shownIn(request))[1] }]];
    await save('tabs.flow', 'Read the help first', url, [
      clickOn('Help'),
      [['tabs']],
      goBack,
      clickOn('Finish'),
      done('OK'),
    ]);
    await cli.ok('replay', 'tabs.flow');
    assert.deepEqual(site.takeReports(), ['back']);
  });

  it('saves nothing of a failed run, and finds a bad path before the run', async () => {
    const url = site.route('/empty', '<p>Nothing');
    model.script(done('No', false));
    assert.equal((await cli.browser('run', 'Do it', '--url', url, '--save', 'failed.flow')).code, 1);
    assert.ok(!existsSync(join(cli.folder, 'failed.flow')));
    model.script(done('Yes'));
    assert.equal((await cli.browser('run', 'Do it', '--url', url, '--save', '.')).code, 2);
    assert.deepEqual(model.requests, []);
  });

  it('replaces a flow, even a faulty one, and refuses any other file before the run', async () => {
    const url = site.route('/plain', '<p>Plain');
    const file = join(cli.folder, 'kept.txt');
    for (const [content, code] of [
      ['Buy milk\n', 2],
      ['\0\x01', 2],
      ['', 0],
      ['click "Old"\n', 2],
      ['flow format 1\nclick "Mine"\n', 2],
    ]) {
      writeFileSync(file, content);
      const result = await cli.browser('run', 'expect "Plain"', '--url', url, '--save', 'kept.txt');
      assert.deepEqual([result.code, readFileSync(file, 'utf8') === content], [code, code === 2], result.output);
      if (code === 2) assert.match(result.output, /^Error: .*kept.txt was not saved by a run here.*--force/);
    }
    const save = async (goal, ...flags) =>
      (await cli.browser('run', goal, '--url', url, '--save', 'kept.txt', ...flags)).code;
    assert.equal(await save('expect "Plain"', '--force'), 0);
    assert.equal(await save('expect "Plai"'), 0);
    writeFileSync(file, 'press Enter\n', { flag: 'a' });
    assert.equal(await save('expect "Plain"'), 2);
    assert.match(readFileSync(file, 'utf8'), /"Plai"\npress Enter\n$/);
  });

  describe('--heal', () => {
    let flow;
    const page = (button, outcome) =>
      site.route(
        '/order',
        `<label>Item <input id=item></label><button onclick="report(item.value); out.textContent = '${outcome}'">${button}</button><p id=out>`,
      );
    beforeEach(() => {
      flow = `# Mine\r\ngo to ${site.origin}/order\r\nfill Item with {{item}}; click Buy\r\n# The proof\r\nexpect "Ordered"\r\n`;
      write('order.flow', flow);
    });

    it('lets the model take over at the step that failed, and mends the file', async () => {
      page('Purchase', 'Ordered');
      model.script(clickOn('Purchase'), done('OK'));
      await cli.ok('replay', 'order.flow', '--var', 'item=mug', '--heal');
      assert.equal(read('order.flow'), flow.replace('; click Buy', '\r\nclick button "Purchase"'));
      assert.ok(!readdirSync(cli.folder).some((name) => name.endsWith('.tmp')));
      model.script(done('Not asked', false));
      await cli.ok('replay', 'order.flow', '--var', 'item=plate');
      assert.deepEqual([site.takeReports(), model.requests], [['mug', 'plate'], []]);
    });

    it('takes over at a check too', async () => {
      site.route(
        '/order',
        `<label>Item <input></label><button onclick="sure.hidden = false">Buy</button>
        <button id=sure hidden onclick="out.textContent = 'Ordered'">Confirm</button><p id=out>`,
      );
      model.script(clickOn('Confirm'), done('OK'));
      await cli.ok('replay', 'order.flow', '--var', 'item=mug', '--heal');
      assert.match(read('order.flow'), /click Buy\r\n.*click button "Confirm"\r\n.*expect "Ordered"\r\n$/s);
    });

    it("does not take the model's word over the closing check", async () => {
      page('Purchase', 'Sold out');
      model.script(clickOn('Purchase'), done('It is ordered'));
      await fails(/Expected "Ordered"/, 'order.flow', '--var', 'item=mug', '--heal');
      assert.equal(read('order.flow'), flow);
    });
  });
});
