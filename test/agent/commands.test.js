import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createQuickCli, useRig } from '../cli/rig.js';
import { refIn } from '../support/model.js';
import { finding, ready, rowsBy } from './support.js';

const NO_MODEL = { OPENAI_BASE_URL: '', OPENAI_API_KEY: '' };
const PAGE = `<body onkeydown="event.key == 'Enter' && report('enter')" onscroll="window.scrolled = scrollY">
  <nav><a href=/a>Home</a> <a href=/b>Shop</a></nav>
  <button onclick="report('login')">Login</button>
  <label>Email <input onchange="report(value)"></label>
  <label>State <select onchange="report(value)"><option>Texas<option>California</select></label>
  <span role=button aria-label=Menu onmouseenter="report('menu')">☰</span>
  <img src=/file.png alt=File width=30 height=30 ondblclick="report('file')">
  <form><button disabled>Send</button></form><a href=/c>Terms</a>
  <div style="height:3000px"></div>`;

describe('act, extract and observe on the command line', () => {
  const rig = useRig({ create: createQuickCli });
  const browser = (args, options) => rig.cli.run('browser', args, options);
  const quickly = (args, options) => rig.cli.call(args, { bin: 'browser', ...options });
  const fails = async (args, exitCode, message, options) => {
    const { code, json } = await (args[0] === 'batch' ? browser : quickly)(args, options);
    assert.deepEqual([code, json.success], [exitCode, false], json.error);
    assert.match(json.error, message);
  };

  it('acts on everyday instructions with no model, and takes a screenshot of each', async () => {
    await rig.open(PAGE);
    for (const instruction of [
      'Click the login button',
      'Fill in email field with test@example.com',
      'Press the Enter key',
      "Select 'California' from the state dropdown",
      'Hover over the menu icon',
      'Double-click the file icon',
      'Wait for 0.1 seconds',
      'Scroll to the bottom of the page',
    ]) {
      const { json } = await browser(['act', instruction]);
      assert.equal(json.message, `Successfully performed action: ${instruction}`, json.error);
      assert.match(json.screenshot, /\/agent\/browser_screenshots\/screenshot-[\d-]+T[\d-]+Z\.png$/);
      assert.equal(readFileSync(json.screenshot).toString('latin1', 1, 4), 'PNG');
    }
    assert.deepEqual(rig.site.takeReports(), ['login', 'test@example.com', 'enter', 'California', 'menu', 'file']);
    assert.ok((await browser(['js', 'scrolled'])).json.value > 2000);
    assert.equal(rig.endpoint.requests.length, 0);
  });

  it('observes kinds of element with no model, and anything else with one', async () => {
    await rig.open(PAGE);
    for (const [query, texts] of Object.entries({
      'Find all buttons': ['Login', '☰', 'Send'],
      'Find clickable links in the navigation': ['Home', 'Shop'],
      'Find form input fields': ['Email', 'State'],
      "Find elements with text 'Login'": ['Login'],
      'Find all images': ['File'],
      'Find all checkboxes': [],
    })) {
      const { data } = (await browser(['observe', query], { env: NO_MODEL })).json;
      assert.deepEqual(
        data.map(({ text }) => text),
        texts,
      );
    }
    const [{ selector, ref, ...send }] = (await browser(['observe', 'Find all submit buttons'])).json.data;
    assert.deepEqual(send, { text: 'Send', type: 'button', visible: true, enabled: false });
    assert.match(ref, /^e\d+$/);
    assert.equal((await browser(['js', `document.querySelector('${selector}').textContent`])).json.value, 'Send');
    rig.endpoint.script((request) => JSON.stringify({ refs: ['e999999', refIn(request, 'Terms')] }));
    assert.match((await rig.cli.ok('observe', 'The legal small print')).stdout, /^e\d+ link "Terms" .*\n$/);
  });

  it('gives selectors that tell apart look-alikes in frames and shadow roots', async () => {
    const button = (name) => `<button id=go onclick="report('${name}')">Go</button>`;
    const shadow = (name) => `<div><template shadowrootmode=open>${button(name)}</template></div>`;
    await rig.open(
      `${button('main')}${shadow('one')}${shadow('two')}<iframe src=${rig.site.route('/in', button('frame'))}></iframe>`,
    );
    for (const { selector } of (await browser(['observe', 'Find all buttons'])).json.data)
      await rig.cli.ok('click', selector);
    assert.deepEqual(rig.site.takeReports(), ['main', 'one', 'two', 'frame']);
  });

  it('gives selectors that tell apart look-alikes in a frame alone', async () => {
    const button = (name) => `<p><button onclick="report('${name}')">Go</button></p>`;
    await rig.open(`${button('main')}<iframe src=${rig.site.route('/in', button('frame'))}></iframe>`);
    const { data } = (await browser(['observe'])).json;
    for (const { selector } of data) await rig.cli.ok('click', selector);
    assert.deepEqual(rig.site.takeReports(), ['main', 'frame']);
  });

  it('extracts a record, and a list as CSV with no formulas', async () => {
    await rig.open('<ul><li>=1+1<li>Mug, blue</ul>');
    rig.endpoint.script(finding([{ _line: 2, _value: { name: 'Mug', price: 9.5, inStock: true } }], { list: false }));
    const { json } = await browser([
      'extract',
      'The product',
      '{"name":"string","price":"number","inStock":"boolean"}',
    ]);
    assert.deepEqual([json.success, json.data], [true, { name: 'Mug', price: 9.5, inStock: true }]);
    rig.endpoint.script(rowsBy((text) => ({ name: text.slice(2), change: -1 })));
    const args = ['extract', 'All items', '{"name":"string","change":"number"}'];
    const csv = `name,change\n'=1+1,-1\n"Mug, blue",-1\n`;
    assert.equal((await quickly([...args, '--format', 'csv'])).stdout, csv);
    await rig.cli.ok(...args, '--output', 'out/items.csv');
    assert.equal(readFileSync(join(rig.cli.folder, 'out/items.csv'), 'utf8'), csv);
    const unwritten = await quickly([...args, '--output', 'out']);
    assert.deepEqual([unwritten.code, unwritten.json.success, unwritten.json.data.length], [2, false, 2]);
  });

  const price = ['extract', 'The price', '{"price":"number"}'];

  it('gives success false and an exit code for each failure before a model is asked', async () => {
    await rig.open(PAGE);
    await Promise.all([
      fails(['act', 'Click Logout'], 1, /^Error performing action: element not found/, { env: NO_MODEL }),
      fails(['act', 'Click Send'], 1, /^Error performing action: .*disabled/),
    ]);
    for (const args of [['act', 'Buy a mug'], ['observe', 'Ways to pay'], price]) {
      await fails(args, 2, /needs a model[\s\S]*OPENAI_API_KEY/, { env: NO_MODEL });
    }
    await fails(['observe', '--allow-domain', 'localhost'], 1, /outside the allowed domains/);
    await fails(['act', ' '], 2, /empty/);
    await fails(['act', 'Buy a mug', '--secret', 'UNSET_NAME'], 2, /UNSET_NAME/);
    await fails(['extract', 'The price', '{price: number}'], 2, /not JSON.*--schema-file/);
  });

  it('gives success false and an exit code for each failure after that', async () => {
    await rig.open(PAGE);
    rig.endpoint.script('{"outcome":"absent"}');
    await fails(['act', 'Buy a mug'], 1, /^Error performing action: element not found/);
    rig.endpoint.script(finding([{ _line: 1, _value: { price: 'cheap' } }]));
    await fails(
      price,
      1,
      /^Error extracting data: schema validation failed.*expected number or null\s+→ at \S+price\n/,
    );
    assert.match(rig.endpoint.requests[1].messages.at(-1).content, /expected number or null\s+→ at \S+price/);
    rig.endpoint.script(finding(null));
    await fails(price, 1, /^Error extracting data: .*not found/);
    rig.endpoint.script(() => undefined);
    for (const args of [['act', 'Buy a mug'], ['observe', 'Ways to pay'], price]) {
      await fails([...args, '--timeout', '0.2'], 3, /Timeout|timed out/i);
    }
  });

  it('keeps passwords and secrets out of its output and screenshots', async () => {
    await rig.open('<label>Password <input type=password oninput="report(value)"></label><label>Code <input></label>');
    const typed = await browser(['act', 'Fill Password with hunter2!']);
    assert.equal(typed.json.message, 'Successfully performed action: Fill Password with {{PASSWORD}}');
    assert.doesNotMatch(typed.output, /hunter2/);
    assert.deepEqual(rig.site.takeReports(), ['hunter2!']);
    rig.endpoint.script(ready((request) => [{ action: 'type', target: refIn(request, 'Code'), text: '{{CODE}}' }]));
    const args = ['act', 'Enter my {{CODE}}', '--secret', 'CODE', '--site', rig.site.origin];
    const { json, output } = await browser(args, { env: { CODE: 'code-7781' } });
    assert.deepEqual([json.success, json.screenshot], [true, undefined]);
    assert.doesNotMatch(output, /7781/);
  });

  it('runs in a batch only what needs no model', async () => {
    await rig.open(PAGE);
    await fails(['batch'], 2, /Line 2.*needs a model/s, { input: 'act "Click Login"\nact "Buy a mug"' });
    assert.equal((await browser(['batch'], { input: 'act "Click Login"\nobserve "Find all links"' })).code, 0);
    assert.deepEqual(rig.site.takeReports(), ['login']);
  });
});
