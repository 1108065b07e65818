import assert from 'node:assert/strict';
import { openWidget } from '../libraries.js';

const ordersOf = (rows, columns) =>
  Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => (row % 5 < 2 ? 'same' : `${row}/${column}`)),
  );

async function rowsOf(t, target) {
  const { data, effects } = await t.perform('table', { target }, { timeoutMs: 55_000 });
  assert.equal(effects.partial, undefined);
  return data.rows;
}

const servePdf = (t, name, bytes) =>
  t.site.route(name, ({ response }) => void response.writeHead(200, { 'content-type': 'application/pdf' }).end(bytes));

export const exactReading = {
  async 'puts each cell of a table under its heading'(t) {
    await t.open(`<table id=a><tfoot><tr><td colspan=2>Sum<td>9</tfoot>
      <thead><tr><th rowspan=2>Who<th colspan=2>Hours<tr><th>Mon<th hidden>Sun<th>Tue</thead>
      <tbody><tr><td rowspan=0>Ada<td><td><input value=4><tr hidden><td>0<td>0
      <tr><td>a|b<br>c<td><table><tr><td id=inner>5</table></tbody></table>`);
    assert.deepEqual(await rowsOf(t, '#a'), [
      ['Who', 'Hours', 'Hours'],
      ['Who', 'Mon', 'Tue'],
      ['Ada', '', '4'],
      ['Ada', 'a|b\nc', '5'],
      ['Sum', 'Sum', '9'],
    ]);
    assert.match(await t.do('table', { target: '#a' }), /^Ada \| a\\\|b\\nc \| 5$/m);
    assert.deepEqual(await rowsOf(t, '#inner'), [['5']]);
    await t.refused('AMBIGUOUS_TARGET', /e\d+/, 'table', {});
  },
  async 'says when a table has more rows than it gave'(t) {
    await t.open('<p>Orders</p><table aria-rowcount=40><tr aria-rowindex=21><td>A<tr aria-rowindex=22><td>B</table>');
    assert.match(await t.do('table', {}), /^A\nB\nPartial: These are 2 of its 40 rows/);
    await t.refused('NOT_FOUND', /is no table/, 'table', { target: 'p' });
  },
  async 'reads the rows and columns that a grid draws only when scrolled'(t) {
    await openWidget(t, 'tables.jsx', 'grid');
    await t.do('wait', { text: '4/1' });
    const headings = Array.from({ length: 10 }, (_, column) => `H${column}`);
    assert.deepEqual(await rowsOf(t, '#root'), [headings, ...ordersOf(35, 10)]);
  },
  async 'reads a virtual table with no row numbers, and scrolls it back'(t) {
    await openWidget(t, 'tables.jsx', 'spaced');
    await t.do('wait', { text: '4/1' });
    await t.js('pane.scrollTop = 500');
    assert.deepEqual(await rowsOf(t), ordersOf(120, 2));
    assert.equal(await t.js('pane.scrollTop'), 500);
  },

  async 'gives what the page copied, in whichever way'(t) {
    await t.open(`<textarea id=f>a\n\tb</textarea>
      <button id=plain onclick="navigator.clipboard.writeText(' one ')">1</button>
      <button id=item onclick="navigator.clipboard.write([new ClipboardItem({ 'text/plain': 'two' })])">2</button>
      <button id=old onclick="f.select(); document.execCommand('copy')">3</button>
      <button id=own onclick="f.oncopy = (e) => { e.stopPropagation(); e.preventDefault(); e.clipboardData.setData('text/plain', 'four') }; old.onclick()">4</button>`);
    const copied = async () => (await t.perform('clipboard')).data.text;
    for (const [id, text] of Object.entries({ plain: ' one ', item: 'two', old: 'a\n\tb', own: 'four' })) {
      await t.click(`#${id}`);
      assert.equal(await copied(), text);
    }
    await t.open('<p>Another page');
    assert.equal(await copied(), 'four');
  },

  async 'reads the text of a PDF that was opened or linked to'(t) {
    await t.open('<p>Größe: 12 m²</p><p style="break-before: page">Second sheet');
    const url = servePdf(t, '/plan.pdf', Buffer.from((await t.perform('pdf')).data.base64, 'base64'));
    await t.do('navigate', { url });
    assert.match(await t.do('content'), /^Größe: 12 m²\n\nSecond sheet$/);
    await t.open(`<a href="${url}" download>Plan</a>`);
    await t.click('a');
    assert.equal(await t.do('content'), 'Plan');
    assert.match(await t.do('content', { pdf: true, limit: 5 }), /^Größe\n\(Cut at character 5 /);
    await t.open(`<a href="${servePdf(t, '/torn.pdf', '%PDF-1.4 torn')}" download>Torn</a>`);
    await t.click('a');
    await t.refused('FAILED', /Cannot read the PDF .*torn/, 'content', { pdf: true });
  },
};
