import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { button } from '../user.js';

let bundle;

async function openWidget(t, attributes, text) {
  bundle ??= buildSync({
    entryPoints: [fileURLToPath(new URL('../widgets/readers.jsx', import.meta.url))],
    bundle: true,
    minify: true,
    write: false,
    jsx: 'automatic',
  }).outputFiles[0].text;
  serveFile(t, '/readers.js', 'text/javascript', bundle);
  await t.open(`<div id=root ${attributes}></div><script src=/readers.js></script>`);
  await t.do('wait', { text });
  return t.look();
}

const serveFile = (t, path, type, body) =>
  t.site.route(path, ({ response }) => void response.writeHead(200, { 'content-type': type }).end(body));

export const reading = {
  async 'keeps the spacing that the page keeps'(t) {
    await t.open(`<div style="white-space:pre-wrap">Dear Ada,\n  item   <b>two</b>\tend</div><p>one\n   line</p>
      <a href=#><pre>a   1\nb  22</pre></a>
      <div contenteditable aria-label=Poem style="text-transform:uppercase"><p>first</p>\n<p><br></p><p>&nbsp; third<br>fourth<br></p></div>`);
    assert.equal(
      t.body(),
      'Dear Ada,\n  item   two\tend\none line\n[e link "a 1 b 22…"]\na   1\nb  22\n' +
        '[e textbox "Poem" ="first\\n\\n  third\\nfourth"]',
    );
  },
  async "gives a short CodeMirror document exactly, and marks a long one's as partly drawn"(t) {
    await openWidget(t, 'data-widget=code data-lines=3', 'def f1');
    assert.match(t.body(), /^\[e textbox \S+ ="def f1\(\):\\n\\treturn {2}1\\n\\ndef f3\(\):"\]$/);
    await openWidget(t, 'data-widget=code data-lines=900', 'def f1');
    assert.match(await t.look({ full: true }), /textbox .* partly drawn\]/);
    assert.match(await t.do('content'), /def f1.*\(partly drawn\)/s);
  },
  async 'keeps cells under their headings across spans, and in a grid of divs'(t) {
    const row = (...cells) =>
      `<div role=row style="display:flex">${cells.map((it) => `<div role=cell>${it}</div>`).join('')}</div>`;
    await t.open(`<table><tr><th rowspan=2>Line<th colspan=2>Trains<th rowspan=3>Note<tr><th>Day<th>Night
      <tr><td>Red<td hidden>x<td colspan=2>12<tr><td><td>3<td>4<td>new</table><div role=table>${row('a b', '', 'c')}</div>`);
    assert.equal(
      t.body(),
      'Line | Trains | | Note\nLine | Day | Night | Note\nRed | 12 | | Note\n| 3 | 4 | new\na b | | c',
    );
  },
  async 'reads words from style sheets, also from those of another site, and no glyphs'(t) {
    serveFile(t, '/far.css', 'text/css', '.fee::before { content: "€" }');
    await t.open(`<link rel=stylesheet href="${t.site.otherOrigin}/far.css"><style>
      @media screen { dl { & dd::before { content: attr(data-name) ": " } } } i::after { content: "\\f101" }
      u::after { content: "Hover hint"; opacity: 0 }</style>
      <dl><dd data-name=Größe>XL</dl><p class=fee>40<p><i></i><u>Help</u><ol type=a><li>x<li>y</ol><ol type=I start=9><li>z</ol>`);
    assert.equal(t.body(), 'Größe: XL\n€ 40\nHelp\na) x\nb) y\nIX) z');
  },
  async 'clicks the areas of an image map, whatever their shape'(t) {
    serveFile(t, '/plan.svg', 'image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg"/>');
    const area = (name, shape) => `<area ${shape} href=# alt=${name} onclick="report(this.alt); return false">`;
    await t.open(`<map name=plan>${area('Pond', 'shape=circle coords=100,100,40')}${area('Path', 'shape=poly coords=0,0,200,0,200,30,30,30,30,200,0,200')}</map>
      <div style="height:2000px"></div><img src=/plan.svg usemap=#plan width=200 height=200>`);
    await t.click(t.ref('Path'));
    await t.click('"Pond"');
    t.happened('Path', 'Pond');
  },
  async 'tells apart controls that have no words'(t) {
    const patch = (colour) => `<li><button style="width:20px;height:20px;background:${colour}"></button>`;
    await t.open(`<button data-tippy-content="Löschen"><svg width=9 height=9></svg></button>
      <button><svg width=9 height=9><use href="#pencil"/></svg></button><button class="star is-active" style="height:20px"></button>
      <ul style="list-style:none">${patch('red')}${patch('hsl(240 100% 50%)')}</ul>`);
    assert.deepEqual(t.body().match(/\(.*?\)/g), ['(Löschen)', '(pencil)', '(star active)', '(#ff0000)', '(#0000ff)']);
  },
  async 'reads in the order in which things are drawn'(t) {
    await t.open(`<div style="display:flex;flex-direction:column-reverse"><p>newer<p>older</div>
      <div style="display:flex"><b style="order:2">right</b><b>left</b></div>
      <div style="position:relative;height:99px"><p style="position:absolute;top:40px">second<p style="position:absolute;top:0">first</div>`);
    assert.equal(t.body(), 'older\nnewer\nleft right\nfirst\nsecond');
  },
  async 'leaves out shut drawers, and says where more appears on scrolling'(t) {
    await t.open(`<div style="position:relative;overflow:hidden;height:80px">Inbox
      <div style="position:absolute;top:0;right:0;transform:translateX(100%)">${button('Filters')}</div></div>
      <div style="position:fixed;bottom:-90px;height:90px">${button('Share')}</div>
      <div style="height:0;overflow:hidden"><p><span><b style="position:fixed;top:99px">Offline</b></span></div>
      <div style="height:3000px"></div><section style="opacity:0">Later</section>`);
    assert.equal(t.body(), 'Inbox\nOffline\n(More may appear here once it is scrolled to.)');
  },
  async 'gives a ref to each row that its list listens for'(t) {
    await t.open(`<table id=parts><tr><td>Nut<td>4<tr><td>Cog<td>9</table>
      <div><div tabindex=-1>Mon</div><div tabindex=0>Tue</div></div>
      <script>parts.addEventListener('click', ({ target }) => report(target.closest('tr').cells[0].textContent))</script>`);
    assert.equal(
      t.body(),
      '[e clickable "Nut | 4"]\n[e clickable "Cog | 9"]\n[e clickable "Mon"]\n[e clickable "Tue"]',
    );
    await t.click(t.ref('Cog | 9'));
    t.happened('Cog');
  },
  async "joins the pinned parts of AG Grid's rows, and finds a row that it has not drawn"(t) {
    await openWidget(t, 'data-widget=grid', 'Bolt 2');
    assert.match(t.body(), /more below, partly drawn/);
    assert.match(t.body(), /Bolt 2\b.*\b98\b.*button "Ship"/);
    const second = t.ref('Ship', 1);
    await t.js(`void grid.applyColumnState({ state: [{ colId: 'stock', sort: 'asc' }] })`);
    await t.do('wait', { text: 'Bolt 50' });
    assert.match(await t.look(), /Bolt 50\b.*\n.*Bolt 49\b/);
    await t.refused('STALE_REF', /Bolt 2/, 'click', { target: second });
    await t.click('button "Ship" in "Bolt 7"');
    t.happened('Bolt 7');
  },
  async 'does not mistake the reused rows of TanStack Virtual, and leaves the list in place after a vain search'(t) {
    await openWidget(t, 'data-widget=inbox', 'Lettre 1');
    const first = t.ref('Ouvrir');
    await t.refused('NO_MATCH', /Nothing on the page/, 'click', { target: '"Ouvrir" in "Lettre 99"' });
    assert.equal(await t.js('root.firstChild.scrollTop'), 0);
    await t.click('"Ouvrir" in "Lettre 55"');
    await t.refused('STALE_REF', /Lettre 0/, 'click', { target: first });
    t.happened('55');
  },
  async 'loads what waits to be seen before a picture of the whole page, and names a pane that holds more'(t) {
    await t.open(`<div style="height:400px;overflow:auto"><p style="height:900px">Log</div><div style="height:4000px"></div><p id=end>.
      <script>new IntersectionObserver(([it]) => it.isIntersecting && (window.seenEnd = true)).observe(end)</script>`);
    const { data } = await t.perform('screenshot', { fullPage: true });
    assert.match(data.missing, new RegExp(`scrolls in ${/e\d+(?= scrollable)/.exec(t.seen)}\\.`));
    assert.deepEqual(await t.js('[window.seenEnd, scrollY]'), [true, 0]);
  },
};
