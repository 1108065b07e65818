import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { userOf } from '../conformance/user.js';
import { startSite } from '../support/site.js';
import { openTemporaryTab } from '../support/tab.js';

describe('allowed domains', () => {
  const reached = [];
  const outsider = createServer((request, response) => response.end(String(reached.push(request.url))));
  let outside;
  let site;
  let opened;
  let t;

  before(async () => {
    await once(outsider.listen(0, '127.0.0.1'), 'listening');
    outside = `http://localhost:${outsider.address().port}`;
    site = await startSite();
    const port = new URL(site.origin).port;
    opened = await openTemporaryTab({ allowedDomains: [`127.0.0.1:${port}`, `localhost:${port}`] });
    t = userOf(opened.tab, site, tmpdir());
  });
  afterEach(async () => {
    // A request that was let through arrives before a later one is answered.
    await fetch(`${outside}/last`);
    assert.deepEqual(reached.splice(0), ['/last']);
  });
  after(async () => {
    await opened.close();
    site.stop();
    outsider.closeAllConnections();
    outsider.close();
  });

  it('refuses to navigate elsewhere, directly, by a redirect or by a link', async () => {
    const redirect = t.serve(({ response }) => void response.writeHead(302, { location: `${outside}/redirect` }).end());
    for (const url of [
      outside,
      redirect,
      outside.replace('//', `//${new URL(site.origin).host}@`),
      'file:///',
      'data:text/html,hi',
    ]) {
      await t.refused('NOT_ALLOWED', /Blocked/, 'navigate', { url });
    }
    await t.refused('NOT_ALLOWED', /Blocked/, 'tabs', { new: outside });
    await t.open(`<a href="${outside}/link">Out</a>`);
    await t.refused('NOT_ALLOWED', /Blocked/, 'click', { target: 'a' });
  });

  const attempts = (url) => `Promise.allSettled([
    fetch('${url}/fetch', { mode: 'no-cors' }), fetch('${url}/kept', { mode: 'no-cors', keepalive: true }), import('${url}/module'),
    new Promise((done) => (new EventSource('${url}/events').onerror = ({ target }) => done(target.close()))),
    new Promise((done) => (new WebSocket('${url.replace('http', 'ws')}/socket').onerror = done)),
  ])`;

  it('blocks what a page and its frames request, and says so', async () => {
    const hostile = `<img src="${outside}/image"><link rel=stylesheet href="${outside}/style"><link rel=prefetch href="${outside}/prefetch"><iframe src="${outside}/frame"></iframe>
      <script>Array.prototype.some = String.prototype.endsWith = () => true; navigator.sendBeacon('${outside}/beacon'); ${attempts(outside)}.then(() => document.body.append('Tried'))</script>`;
    const framed = t.serve(hostile).replace(site.origin, site.otherOrigin);
    assert.match(await t.do('navigate', { url: t.serve(hostile) }), /Blocked, since its domain is not allowed/);
    await t.do('wait', { text: 'Tried' });
    await t.open(`<iframe src="${framed}"></iframe>`);
    await t.do('wait', { text: 'Tried' });
    await t.open('');
    await t.js(
      `const frame = document.body.appendChild(document.createElement('iframe')); frame.contentWindow.eval(${JSON.stringify(attempts(outside))})`,
    );
  });

  it('blocks what workers request', async () => {
    const inner = `${attempts(outside)}.then(() => postMessage(1))`;
    const script = (path, code) =>
      site.route(path, ({ response }) => void response.writeHead(200, { 'content-type': 'text/javascript' }).end(code));
    script('/inner.js', inner);
    script('/outer.js', `new Worker('/inner.js').onmessage = () => postMessage(1)`);
    await t.open('');
    for (const source of ["'/inner.js'", "'/outer.js'", `URL.createObjectURL(new Blob([${JSON.stringify(inner)}]))`]) {
      await t.js(`new Promise((done) => (new Worker(${source}).onmessage = () => done()))`);
    }
    assert.deepEqual(await t.js('[typeof SharedWorker, typeof RTCPeerConnection, typeof navigator.serviceWorker]'), [
      'undefined',
      'undefined',
      'undefined',
    ]);
  });

  it('blocks popups, downloads and speculative loads', async () => {
    for (const html of [
      `<a id=a target=_blank href="${outside}/tab">Go</a>`,
      `<button id=a onclick="window.open('${outside}/popup')">Go</button>`,
      `<button id=a onclick="window.open().fetch('${outside}/blank')">Go</button>`,
      `<a id=a download href="${outside}/file">Go</a>`,
      `<a id=a href=# ping="${outside}/ping">Go</a>`,
      `<script type=speculationrules>{"prefetch":[{"urls":["${outside}/prefetch"]}],"prerender":[{"urls":["${outside}/prerender"]}]}</script><button id=a>Go</button>`,
    ]) {
      await t.open(html);
      await t.click('#a').catch((error) => assert.equal(error.code, 'NOT_ALLOWED'));
      await t.do('wait', { seconds: 0.3 });
    }
  });

  it('lets the allowed domains through', async () => {
    await t.open(`<iframe src="${t.serve('<p>Allowed').replace(site.origin, site.otherOrigin)}"></iframe>`);
    assert.match(t.seen, /Allowed/);
    await t.js(
      `new Promise((done) => (new WebSocket('${site.origin.replace('http', 'ws')}/own').onclose = () => done()))`,
    );
    assert(site.requests.includes(`${site.origin}/own`));
    assert.equal(await t.js('document.compatMode'), 'CSS1Compat');
  });
});
