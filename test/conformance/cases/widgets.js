import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

let bundle;

/** Opens one of the real libraries' widgets. */
function open(t, widget) {
  bundle ??= buildSync({
    entryPoints: [fileURLToPath(new URL('../widgets/app.jsx', import.meta.url))],
    bundle: true,
    minify: true,
    write: false,
    jsx: 'automatic',
  }).outputFiles[0].text;
  t.site.route(
    '/widgets.js',
    ({ response }) => void response.writeHead(200, { 'content-type': 'text/javascript' }).end(bundle),
  );
  return t.open(`<div id=root data-widget=${widget}></div><script src=/widgets.js></script>`);
}

export const widgets = {
  async "fills React's controlled inputs"(t) {
    await open(t, 'form');
    await t.type(t.ref('name'), 'Ada');
    await t.type(t.ref('code'), 'ab1');
    await t.type(t.ref('day'), '2027-05-06');
    await t.do('check', { target: t.ref('agreed') });
    await t.select(t.ref('size'), 'L');
    await t.refused('NOT_APPLIED', /holds "locked"/, 'type', { target: t.ref('fixed'), text: 'x' });
    assert.deepEqual(await t.js('state'), {
      name: 'Ada',
      code: 'AB1',
      day: '2027-05-06',
      size: 'L',
      agreed: true,
      fixed: 'locked',
    });
  },
  async 'picks from react-select'(t) {
    await open(t, 'selects');
    assert.match(t.seen, /combobox "Searchable" hint "Select..."/);
    await t.select(t.ref('Searchable'), 'Apple');
    await t.select(t.ref('Searchable'), 'Pear');
    await t.select(t.ref('Plain'), 'Plum');
    await t.select(t.ref('Several'), ['Pear', 'Pineapple']);
    await t.refused('NOT_FOUND', /no option "Kiwi".*"Apple"/, 'select', {
      target: t.ref('Searchable'),
      option: 'Kiwi',
    });
    t.happened('Apple', 'Pear', 'Plum', 'Pear', 'Pear,Pineapple');
    assert.match(await t.look(), /"Searchable" ="Pear"[\s\S]*"Plain" ="Plum"[\s\S]*"Several" ="Pear, Pineapple"/);
  },
  async "replaces a Quill editor's text"(t) {
    await open(t, 'editor');
    await t.type('.ql-editor', 'Dear Ada,\nGrüße');
    assert.equal(await t.js('quill.getText()'), 'Dear Ada,\nGrüße\n');
  },
  async 'types into IMask fields'(t) {
    await open(t, 'masks');
    await t.type(t.ref('Phone'), '5550142000');
    await t.type(t.ref('Phone'), '(555) 867-5309');
    await t.type(t.ref('Amount'), '1234567.5');
    assert.deepEqual(await t.js('[phone.unmaskedValue, amount.typedValue]'), ['5558675309', 1234567.5]);
    await t.refused('NOT_APPLIED', /did not take/, 'type', { target: t.ref('Phone'), text: 'call me' });
  },
  async 'says that a virtual list has more, and does not mistake its rows'(t) {
    await open(t, 'list');
    assert.match(t.seen, /scrollable more below/);
    assert.match(await t.do('get', { target: 'body' }), /Partial: A list in it draws only the rows in view/);
    const first = t.ref('Open');
    assert.match(await t.do('scroll', { direction: 'bottom' }), /Customer 1999/);
    await t.refused('STALE_REF', /stale/, 'click', { target: first });
    await t.click('button "Open" in "Customer 1995"');
    await t.do('scroll', { direction: 'top' });
    await t.click(first);
    t.happened('1995', '0');
  },
  async 'scrolls a virtual dropdown to its option'(t) {
    await open(t, 'longDropdown');
    await t.select(t.ref('Year'), 'Year 1984');
    assert.match(await t.look(), /"Year" ="Year 1984"/);
  },
  async 'waits for a request that a React effect makes'(t) {
    t.site.route('/results', async ({ response }) => void response.end(await delay(200, '12 results')));
    await open(t, 'results');
    assert.match(await t.click(t.ref('Load')), /12 results/);
  },
};
