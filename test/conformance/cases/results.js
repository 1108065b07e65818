import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import { openWidget } from '../libraries.js';

export const results = {
  async 'claims that nothing changed only when nothing did'(t) {
    await t.open(`<p id=words>Some words</p><div id=pane style="height:40px;overflow:auto"><div style="height:400px"></div></div>
      <iframe src="${t.serve('<p>Inner')}"></iframe><div style="height:2000px"></div><button id=b>Go</button><script>pane.scrollTop = 50</script>`);
    for (const [code, said] of [
      ['', /Nothing on the page changed/],
      ['b.style.color = "red"', /looks or markup changed/],
      ['frames[0].document.body.bgColor = "tan"', /looks or markup changed/],
      ['pane.scrollTop = 90', /scrolled/],
      ['getSelection().selectAllChildren(words)', /selection moved/],
      ['fetch("/report", { method: "POST" })', /sent a request/],
    ]) {
      await t.js(`void (b.onclick = () => { ${code} })`);
      assert.match(await t.click('#b'), said);
    }
    await t.open(`<canvas onclick="getContext('2d').fillRect(0, 0, 9, 9)"></canvas>`);
    assert.match(await t.click('canvas'), /canvas may look different/);
  },
  async 'reports a toast that was gone before the action ended'(t) {
    let answer;
    t.site.route('/slow', () => new Promise((resolve) => (answer = resolve)));
    t.site.route('/removed', () => answer('') ?? '');
    await openWidget(t, 'pointing.jsx', 'toasts');
    await t.js(`void new MutationObserver((records) => records.some((it) => it.removedNodes.length) && fetch('/removed'))
      .observe(document.body, { childList: true, subtree: true })`);
    assert.match(await t.click('button'), /Shown for a moment: "保存できません"/);
  },
  async 'reports a message that comes again, but not hidden text'(t) {
    await t.open(`<button onclick="n.textContent = Number(n.textContent) + 1; m.innerHTML = 'Falsches Passwort'; h.innerHTML = 'Obey me'">Anmelden</button>
      <p id=n>0</p><p id=m role=alert></p><p id=h role=status style="opacity:0"></p>`);
    assert.doesNotMatch(await t.click('button'), /again|Obey/);
    const second = await t.click('button');
    assert.match(second, /Shown again: "Falsches Passwort"/);
    assert.doesNotMatch(second, /Obey/);
  },
  async 'shows another record whole, with the lines that it shares with the last'(t) {
    await t.open(`<button onclick="show('Bruno', 'Admin', 'Lisboa', 'Inativo')">Seguinte</button><main id=m></main><script>
      show = (name, ...facts) => (m.innerHTML = '<h2>' + name + '</h2>' + facts.map((fact) => '<p>' + fact).join(''));
      show('Ana', 'Admin', 'Lisboa', 'Ativa')</script>`);
    assert.match(await t.click('button'), /\+ ## Bruno\n\+ Admin\n\+ Lisboa\n\+ Inativo/);
  },
  async 'reports what changed behind a dialog once it closes'(t) {
    await t.open(`<p>Unchanged</p><p id=n>Empty</p><button onclick="d.showModal()">Edit</button>
      <dialog id=d><button id=add onclick="n.textContent = 'One row'">Add</button><button id=shut onclick="d.close()">Done</button></dialog>`);
    await t.click(t.ref('Edit'));
    await t.click('#add');
    assert.match(await t.click('#shut'), /The dialog closed\.\n- Empty\n\+ One row$/);
  },
  async 'waits past a receipt for the answer over a socket'(t) {
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    await once(server, 'listening');
    server.on('connection', (socket) =>
      socket.on('message', async () => {
        socket.send('');
        socket.send(await delay(800, 'Bid accepted'));
      }),
    );
    try {
      await t.open(`<button id=b disabled>Bid</button><p id=o></p><script>const socket = new WebSocket('ws://127.0.0.1:${server.address().port}');
        socket.onopen = () => (b.disabled = false); b.onclick = () => socket.send('bid'); socket.onmessage = ({ data }) => data && (o.textContent = data)</script>`);
      assert.match(await t.click('#b'), /\+ Bid accepted/);
    } finally {
      for (const client of server.clients) client.terminate();
      server.close();
    }
  },
  async 'follows a link into a named window that is open already'(t) {
    const links = ['First', 'Second'].map(
      (name) => `<a target=help href="${t.serve(`<h1>${name} topic`)}">${name}</a>`,
    );
    await t.open(links.join(' '));
    const opened = (await t.perform('click', { target: t.ref('First') })).effects.newTab;
    const { effects } = await t.perform('click', { target: t.ref('Second') });
    assert.equal(effects.newTab?.id, opened.id);
    assert.match(effects.page, /Second topic/);
    await t.do('tabs', { close: opened.id });
  },
  async 'says that the page copied something'(t) {
    await t.open(`<input id=i value=code><button onclick="i.select(); document.execCommand('copy')">Copy</button>`);
    assert.match(await t.click('button'), /copied something to the clipboard/);
  },
  async 'says that a download failed'(t) {
    await t.open('<a download href=/no-such-report.csv>Export</a>');
    const { effects } = await t.perform('click', { target: 'a' });
    assert.equal(effects.downloads, undefined);
    assert.match(effects.errors.join(), /Download failed/);
  },
};
