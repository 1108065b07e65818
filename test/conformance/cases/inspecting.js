import assert from 'node:assert/strict';

async function pictureSize(t, args) {
  const png = Buffer.from((await t.perform('screenshot', args)).data.base64, 'base64');
  return [png.readUInt32BE(16), png.readUInt32BE(20)];
}

export const inspecting = {
  async 'gets a value, a text or an attribute exactly'(t) {
    await t.open(`<textarea id=a>x\n\t y  z\n\n</textarea><pre id=b>  two\n\n   lines</pre><input id=c type=checkbox checked>
      <p id=d data-code="007 ">Sum: <input value="1,0"> <span id=host></span><span hidden>unseen</span></p>
      <input id=e type=password value=hush><p id=f hidden>unseen</p>
      <script>host.attachShadow({ mode: 'open' }).innerHTML = '<b>euros</b>'</script>`);
    const get = async (target, attribute) => (await t.perform('get', { target, attribute })).data.value;
    assert.equal(await get('#a'), 'x\n\t y  z\n\n');
    assert.equal(await get('#b'), '  two\n\n   lines');
    assert.equal(await get('#c'), 'checked');
    assert.equal(await get('#d'), 'Sum: 1,0 euros');
    assert.equal(await get('#d', 'data-code'), '007 ');
    await t.refused('NOT_FOUND', /no attribute href. It has: id, data-code/, 'get', {
      target: '#d',
      attribute: 'href',
    });
    await t.refused('NOT_FOUND', /holds a password/, 'get', { target: '#e' });
    await t.refused('NOT_FOUND', /holds a password/, 'get', { target: '#e', attribute: 'value' });
    await t.refused('NOT_FOUND', /is hidden/, 'get', { target: '#f' });
    assert.doesNotMatch(await get('body'), /hush|unseen/);
    await t.open('<main><h1>Code</h1><div><div class=cm-content contenteditable>let a</div></div></main>');
    assert.match(await t.do('get', { target: 'main' }), /Partial: An editor in it/);
  },
  async 'runs scripts and gives their values'(t) {
    await t.open('<p id=p>Hi</p>');
    for (const [code, value] of [
      ['1 + 1', 2],
      ['const a = 3; a', 3],
      ['const a = 4; a', 4],
      ['await Promise.resolve([1, { b: null }])', [1, { b: null }]],
      ['new Promise((done) => setTimeout(done, 20, "late"))', 'late'],
      ['return p.id', 'p'],
      ['p', '<p id="p">Hi</p>'],
      ['const loop = {}; loop.self = loop; loop', { self: '[Circular]' }],
      ['undefined', undefined],
    ]) {
      assert.deepEqual(await t.js(code), value, code);
    }
    await t.refused('SCRIPT_ERROR', /nope is not defined/, 'js', { code: 'nope' });
    await t.refused('SCRIPT_ERROR', /refused/, 'js', { code: 'Promise.reject(Error("refused"))' });
  },
  async 'reads the text and the DOM'(t) {
    await t.open(
      '<h1>Title</h1><p>See <a href=/x>this</a>. <label>Name <input value=Ada></label><div id=d><p><b>deep</b></div>',
    );
    assert.equal(await t.do('content'), '# Title\nSee this. Name: Ada\ndeep');
    assert.equal(await t.do('content', { offset: 2, limit: 5 }), 'Title\n(Cut at character 7 of 32.)');
    assert.match(await t.do('dom', { depth: 3 }), /\n {4}<div id="d"> \(1 more inside\)/);
  },
  async 'reads the text of a long link once, and a name that ends in dots whole'(t) {
    const long = 'word '.repeat(40).trim();
    await t.open(`<p><button>Save as…</button><p><a href=/x>${long}</a>`);
    assert.equal(await t.do('content'), `Save as…\n${long}`);
  },
  async 'describes links, images and controls'(t) {
    await t.open(
      '<a href=/next>Next</a><img src=/a.png alt=Logo width=20 height=20><form><input type=password aria-label=Key><button disabled>Send</button></form>',
    );
    await t.look({ images: true });
    const { data } = await t.perform('elements', { refs: [t.ref('Next'), t.ref('Logo')] });
    assert.deepEqual(
      data.map(({ url }) => url),
      [`${t.site.origin}/next`, `${t.site.origin}/a.png`],
    );
    const all = (await t.perform('elements')).data;
    assert.deepEqual(
      all.map(({ role, password, submits, enabled }) => [role, password, submits, enabled]),
      [
        ['link', false, false, true],
        ['textbox', true, false, true],
        ['button', false, true, false],
      ],
    );
  },
  async 'keeps what the page logged and requested'(t) {
    t.site.route(
      '/api',
      ({ response }) => void response.writeHead(200, { 'content-type': 'application/json' }).end('{"ok":1}'),
    );
    await t.do('console', { clear: true });
    await t.do('network', { clear: true });
    await t.open(
      `<script>console.warn('careful', 3); fetch('/api').then((r) => r.text()); fetch('/gone'); throw Error('boom')</script>`,
    );
    assert.match(await t.do('console'), /\[warn\] careful 3\n[\s\S]*\[error\] .*boom/);
    assert.match(await t.do('network', { failed: true }), /^\d+ GET 404.* \S+\/gone$/);
    const [{ number }] = (await t.perform('network', { filter: '/api' })).data.requests;
    assert.equal(await t.do('network', { body: number }), '{"ok":1}');
  },
  async 'sets, lists and clears cookies'(t) {
    await t.open('');
    await t.do('cookies', { set: [{ name: 'a', value: '1' }] });
    assert.equal(await t.js('document.cookie'), 'a=1');
    assert.match(await t.do('cookies'), /^a=1 /);
    await t.do('cookies', { clear: true });
    assert.equal(await t.js('document.cookie'), '');
  },
  async 'saves and loads login state'(t) {
    await t.open(`<script>document.cookie = 'sid=7'; localStorage.token = 'a"b'</script>`);
    await t.do('navigate', { url: t.serve('').replace(t.site.origin, t.site.otherOrigin) });
    const { data: state } = await t.perform('saveState');
    assert.deepEqual(state.origins, [{ origin: t.site.origin, localStorage: [{ name: 'token', value: 'a"b' }] }]);
    await t.open('<script>localStorage.clear()</script>');
    await t.do('cookies', { clear: true });
    await t.do('loadState', { state });
    await t.open('');
    assert.deepEqual(await t.js('[document.cookie, localStorage.token]'), ['sid=7', 'a"b']);
    await t.do('cookies', { clear: true });
  },
  async 'takes screenshots of the page and of an element, and leaves no labels behind'(t) {
    await t.open(
      '<body style="margin:0"><div style="height:2970px"></div><button style="display:block;width:120px;height:30px">B</button>',
    );
    assert.equal((await pictureSize(t, { fullPage: true }))[1], 3000);
    assert.equal((await pictureSize(t, { fullPage: true, maxSize: 1500 }))[1], 1500);
    assert.deepEqual(await pictureSize(t, { target: 'button' }), [120, 30]);
    await t.open('<p style="height:50px"></p><button>B</button>');
    const [plain, labelled, after] = [
      await t.perform('screenshot'),
      await t.perform('screenshot', { labels: true }),
      await t.perform('screenshot'),
    ].map(({ data }) => data.base64);
    assert(labelled !== plain, 'no labels were drawn');
    assert(after === plain, 'the labels stayed');
  },
  async 'resizes the viewport, and keeps one coordinate space on a device'(t) {
    await t.open(
      `<meta name=viewport content="width=device-width"><p style="height:300px"></p><button onclick="report('hit')">B</button>`,
    );
    const [width, height] = await t.js('[innerWidth, innerHeight]');
    await t.do('viewport', { device: 'iphone' });
    assert.deepEqual(await pictureSize(t), [393, 852]);
    await t.click('button');
    t.happened('hit');
    await t.do('viewport', { width, height });
    assert.deepEqual(await pictureSize(t), [width, height]);
  },
};
