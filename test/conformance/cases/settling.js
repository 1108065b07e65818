import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';

const page = (onclick, rest = '') =>
  `<button onclick="${onclick}">Go</button><p id=o></p><script>const show = (text) => (o.textContent = text)</script>${rest}`;

export const settling = {
  async 'waits for the requests, timers and scripts that an action starts, and what they start'(t) {
    t.site.route('/slow', async ({ response }) => void response.end(await delay(300, 'Arrived')));
    t.site.route('/slow-body', async ({ response }) => {
      response.writeHead(200, { 'content-type': 'text/plain' }).write('Arr');
      response.end(await delay(700, 'ived'));
    });
    t.site.route(
      '/chunk.js',
      async ({ response }) =>
        void response.writeHead(200, { 'content-type': 'text/javascript' }).end(await delay(200, "show('Arrived')")),
    );
    for (const onclick of [
      "fetch('/slow').then((r) => r.text()).then(show)",
      "fetch('/slow-body').then((r) => r.text()).then(show)",
      "const x = new XMLHttpRequest(); x.open('GET', '/slow'); x.onload = () => setTimeout(show, 50, x.response); x.send()",
      "setTimeout(() => fetch('/slow').then((r) => r.text()).then((text) => setTimeout(() => show(text), 100)), 450)",
      "requestAnimationFrame(() => requestAnimationFrame(() => show('Arrived')))",
      "import('/chunk.js')",
    ]) {
      await t.open(page(onclick));
      assert.match(await t.click('button'), /\+ Arrived$/, onclick);
    }
  },
  async 'waits for what an observer loads as the page opens'(t) {
    for (const observer of ['IntersectionObserver', 'ResizeObserver']) {
      const url = t.serve(
        `<p id=o>.</p><script>new ${observer}(() => setTimeout(() => (o.textContent = 'Lazy'), 50)).observe(o)</script>`,
      );
      assert.match(await t.do('navigate', { url }), /Lazy/);
    }
  },
  async 'lets a page settle however long its server took'(t) {
    const late = `<p id=o>.</p><script>setTimeout(() => (o.textContent = 'Saved'), 450)</script>`;
    t.site.route('/saved', () => delay(4700, late));
    await t.open(page("setTimeout(() => (location = '/saved'), 50)"));
    assert.match(await t.click('button'), /^Clicked .*\n.*\/saved\nSaved$/);
  },
  async 'refuses at once to wait for words as if they were a selector'(t) {
    await t.open('<p>Thank you');
    await t.refused('INVALID_INPUT', /use text=Thank you/, 'wait', { target: 'Thank you' });
    assert.match(await t.do('wait', { target: 'body p' }), /^Found/);
  },
  async 'waits for a transition'(t) {
    await t.open(
      page(
        'd.style.opacity = 1',
        `<p id=d style="opacity:0;transition:opacity .3s" ontransitionend="show('Faded in')">Panel`,
      ),
    );
    assert.match(await t.click('button'), /Faded in\n\+ Panel/);
  },
  async 'waits for a navigation, a redirect and what the new page loads'(t) {
    t.site.route('/data', async ({ response }) => void response.end(await delay(150, 'Loaded')));
    const last = t.serve(
      `<p id=o></p><script>onload = async () => (o.textContent = await (await fetch('/data')).text())</script>`,
    );
    const hop = t.serve(() =>
      delay(300, `<script>location.replace('${last.replace(t.site.origin, t.site.otherOrigin)}')</script>`),
    );
    await t.open(`<form action="${hop}"><button>Send</button></form>`);
    const { effects } = await t.perform('click', { target: 'button' });
    assert.match(effects.page, /Loaded/);
    assert.equal(effects.url, last.replace(t.site.origin, t.site.otherOrigin));
  },
  async 'waits for a frame that an action adds'(t) {
    const inner = t.serve(() => delay(200, '<button>Inside</button>')).replace(t.site.origin, t.site.otherOrigin);
    await t.open(page(`o.innerHTML = '<iframe src=${inner}></iframe>'`));
    assert.match(await t.click('button'), /\+ \[e\d+ button "Inside"\]/);
  },
  async 'does not wait for streams, polls, repeating timers or images'(t) {
    t.hang('/stream', (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n'));
    t.hang('/never');
    t.site.route(
      '/worker.js',
      ({ response }) => void response.writeHead(200, { 'content-type': 'text/javascript' }).end(''),
    );
    t.site.route('/poll', async ({ response }) => void response.end(await delay(40, '')));
    const busy = `new EventSource('/stream'); new Worker('/worker.js'); fetch('/stream').then((r) => r.body.getReader().read()); new Image().src = '/never';
      setInterval(() => show(Date.now()), 20); (function tick() { setTimeout(tick, 50) })(); (function draw() { requestAnimationFrame(draw) })();
      (async () => { for (;;) { await fetch('/poll'); await new Promise((done) => setTimeout(done, 30)) } })()`;
    for (const html of [page('', `<img src=/never><script>${busy}</script>`), page(busy.replace(/\n/g, ''))]) {
      assert.equal((await t.perform('navigate', { url: t.serve(html) })).effects.pending, undefined);
      assert.equal((await t.perform('click', { target: 'button' })).effects.pending, undefined);
    }
    await t.open('');
  },
  async 'does not wait for a request that the page makes anyway'(t) {
    t.hang('/never');
    await t.open(
      page(
        "window.clicked = true; setTimeout(show, 200, 'Done')",
        `<script>const id = setInterval(() => window.clicked && (clearInterval(id), fetch('/never')), 20)</script>`,
      ),
    );
    assert.deepEqual((await t.perform('click', { target: 'button' })).effects, { changes: '+ Done' });
  },
  async 'says what is still pending when it stops waiting'(t) {
    t.hang('/never');
    await t.open(page("fetch('/never?token=1')"));
    assert.match(
      await t.do('click', { target: 'button' }, { timeoutMs: 2000 }),
      /Still pending: the request for \/never\./,
    );
  },
  async 'reports script errors and failed requests'(t) {
    await t.open(page("fetch('/missing'); missingFunction()"));
    const result = await t.click('button');
    assert.match(result, /Script error: .*missingFunction/);
    assert.match(result, /Request failed: GET \S+\/missing \(HTTP 404\)/);
  },
  async 'reports the HTTP status, and fails when there is no page'(t) {
    t.site.route('/drop', ({ response }) => void response.destroy());
    t.site.route('/nothing', ({ response }) => void response.writeHead(204).end());
    const broken = t.serve(({ response }) => {
      response.statusCode = 503;
      return 'Oops';
    });
    assert.match(await t.do('navigate', { url: broken }), /HTTP 503[\s\S]*Oops/);
    await t.refused('NAVIGATION_FAILED', /no page to show|Could not load/, 'navigate', {
      url: `${t.site.origin}/nothing`,
    });
    await t.refused('NAVIGATION_FAILED', /Could not load \S+\/drop/, 'navigate', { url: `${t.site.origin}/drop` });
    await t.refused('INVALID_INPUT', /Invalid URL/, 'navigate', { url: 'not a url' });
    await t.open(`<a href="${broken}">Broken</a>`);
    assert.match(await t.click('a'), /HTTP 503/);
    await t.open('<a href=/drop>Drop</a>');
    await t.refused('NAVIGATION_FAILED', /Could not load/, 'click', { target: 'a' });
  },
  async 'goes back and forward, within a document too'(t) {
    await t.open('<h1>First</h1>');
    await t.open(
      `<h1 id=h>Second</h1><button onclick="history.pushState(0, '', '?next'); h.textContent = 'Pushed'">Go</button><script>onpopstate = () => (h.textContent = 'Popped')</script>`,
    );
    assert.match(await t.click('button'), /Now at \S+\?next\n- # Second\n\+ # Pushed/);
    assert.match(await t.do('back'), /Popped/);
    assert.match(await t.do('back'), /# First/);
    assert.match(await t.do('forward'), /button "Go"/);
    await t.open('');
    await t.refused('NAVIGATION_FAILED', /no page to go forward to/, 'forward');
  },
  async 'waits for text, a target, its absence and a URL'(t) {
    await t.open('<p id=s>Loading</p>');
    const later = (code) => t.js(`setTimeout(() => { ${code} }, 550); 0`);
    await later(`document.body.insertAdjacentHTML('beforeend', '<p>All <b>done</b>')`);
    assert.match(await t.do('wait', { text: 'all done' }), /\+ All done/);
    await later('s.hidden = true');
    await t.do('wait', { target: '#s', gone: true });
    assert.equal(await t.js('s.hidden'), true);
    await later(`location = '${t.serve('<h1>There</h1>')}?step=2'`);
    assert.match(await t.do('wait', { url: '/page*step=2' }), /There/);
    await t.do('wait', { target: 'h1' });
    await t.refused('TIMEOUT', /waiting for the text "Never"/, 'wait', { text: 'Never' }, { timeoutMs: 300 });
  },
};
