import assert from 'node:assert/strict';
import { extract } from 'praisonai-browser';
import { z } from 'zod';
import { useRig } from '../cli/rig.js';
import { refIn, shownIn } from '../support/model.js';
import { finding, linesIn, range, rowsBy } from './support.js';

const NAMES = [{ name: 'string' }];
const readItem = (text) => /Item \w+/.test(text) && { name: /Item \w+/.exec(text)[0] };
const items = (numbers) => numbers.map((number) => `<li>Item ${number}</li>`).join('');
const namesOf = (numbers) => numbers.map((number) => ({ name: `Item ${number}` }));

function virtualList(labels, { inWindow = false } = {}) {
  return `<p id=status></p><div id=pane style="${inWindow ? '' : 'height:400px;overflow:auto'}">
    <div id=rows style="position:relative;height:${labels.length * 40}px"></div></div><p>The end<script>
    const labels = ${JSON.stringify(labels)};
    const draw = () => {
      const first = Math.floor((${inWindow} ? scrollY : pane.scrollTop) / 40);
      document.getElementById('status').textContent = 'From row ' + first;
      rows.innerHTML = labels.slice(first, first + (${inWindow} ? 20 : 11)).map((label, index) =>
        '<div style="position:absolute;top:' + (first + index) * 40 + 'px"><div><a href="/item/' + label + '">Item ' +
        label + '</a></div><div>In stock</div></div>').join('');
    };
    addEventListener('scroll', draw, true);
    draw();</script>`;
}

describe('extract', () => {
  const rig = useRig({ withTab: true });
  const run = (schema, options) => extract(rig.tab, 'The items', { ...rig.options, schema, ...options });

  it('gives null for what is missing, and takes URLs from the page alone', async () => {
    await rig.open('<h1>Mug</h1><a href="/buy?a=1">Buy</a><img src=/mug.png alt=Photo width=20 height=20><p>Move e4');
    rig.endpoint.script((request) => {
      const [link, image] = [`ref:${refIn(request, 'Buy')}`, refIn(request, 'Photo')];
      const _value = { link, image, manual: 'https://made-up.example/a', maker: 'ref:e999999', move: 'e4' };
      return finding([{ _line: 1, _value }], { list: false });
    });
    const schema = { price: 'number', link: 'url', image: 'string', manual: 'string', maker: 'url', move: 'string' };
    const { origin } = rig.site;
    assert.deepEqual((await run(schema)).data, {
      price: null,
      link: `${origin}/buy?a=1`,
      image: `${origin}/mug.png`,
      manual: null,
      maker: null,
      move: 'e4',
    });
  });

  describe('a table of 2,000 rows', () => {
    // Every tenth row is the same as the one before it.
    const numbers = range(2000, (index) => (index % 10 === 9 ? index - 1 : index));
    before(() => rig.open(`<table><tr><th>Name<th>Stock${numbers.map((it) => `<tr><td>Item ${it}<td>7`).join('')}`));

    it('comes whole, from chunks that are asked together and each have the header', async () => {
      let release;
      const together = new Promise((resolve) => {
        release = resolve;
      });
      rig.endpoint.script(async (request) => {
        if (rig.endpoint.requests.length > 2) release();
        await together;
        return rowsBy(readItem)(request);
      });
      const { data, complete } = await run({ name: 'string' });
      assert.deepEqual(data, namesOf(numbers));
      assert.equal(complete, true);
      for (const request of rig.endpoint.requests) assert.match(shownIn(request), /Name \| Stock/);
    });

    const cuts = {
      'ends in the middle': (reply) => reply.slice(0, reply.indexOf('}},', 2000) + 2),
      'is marked as cut off': () => ({
        status: 200,
        body: { choices: [{ finish_reason: 'length', message: { content: finding([]) } }] },
      }),
      'says that it is unfinished': () => finding([], { unfinished: true }),
    };
    for (const [how, cut] of Object.entries(cuts)) {
      it(`comes whole when a long reply ${how}`, async () => {
        rig.endpoint.script((request) => (linesIn(request).length > 250 ? cut : String)(rowsBy(readItem)(request)));
        assert.deepEqual((await run(NAMES)).data, namesOf(numbers));
      });
    }

    it('fails if every reply is cut off', async () => {
      rig.endpoint.script('{"list":true,"data":[{"_line":1,"_value":{"na');
      await assert.rejects(run(NAMES), { message: /^Error extracting data: .*cut off/ });
    });

    it('comes whole inside a zod object', async () => {
      const wrap = (rows) => ({ title: 'Stock', note: null, rows });
      rig.endpoint.script(rowsBy(readItem, { wrap }));
      const rows = z.array(z.object({ name: z.string() })).min(2000);
      const { data } = await run(z.object({ title: z.string(), note: z.string().optional(), rows }));
      assert.deepEqual(data, { title: 'Stock', rows: namesOf(numbers) });
    });

    it('has the same fields throughout with no schema', async () => {
      rig.endpoint.script(rowsBy(readItem));
      assert.equal((await run(undefined)).data.length, 2000);
      for (const request of rig.endpoint.requests.slice(1)) assert.match(shownIn(request), /field names: \["name"\]/);
    });

    it("has the model settle its chunks' different answers to one question", async () => {
      const lastIn = (request) => linesIn(request).findLast(({ text }) => readItem(text));
      rig.endpoint.script((request) =>
        /one answer/.test(shownIn(request))
          ? `{"data":${shownIn(request)
              .match(/^\{"name.*/gm)
              .at(-1)}}`
          : finding([{ _line: lastIn(request).number, _value: readItem(lastIn(request).text) }], { list: false }),
      );
      assert.deepEqual((await run({ name: 'string' })).data, { name: 'Item 1998' });
      const rows = rowsBy(readItem, { limit: 2, wrap: (all) => all.slice(0, 60) });
      rig.endpoint.script((request) => (/"chosen"/.test(shownIn(request)) ? '{"chosen":[3,1]}' : rows(request)));
      assert.deepEqual((await run(NAMES)).data, namesOf([2, 0]));
    });
  });

  it('keeps together a record that lies across the end of a chunk', async () => {
    await rig.open(range(900, (index) => `<p>Item ${index}<p>Costs ${index} euros<p>In stock`).join(''));
    rig.endpoint.script(rowsBy((text, below) => readItem(text) && { price: Number(/Costs (\d+)/.exec(below)?.[1]) }));
    const { data } = await run([{ price: 'number' }]);
    assert.deepEqual(
      data,
      range(900, (price) => ({ price })),
    );
  });

  for (const inWindow of [false, true]) {
    it(`follows a virtual list in ${inWindow ? 'the window' : 'a pane'}, repeated rows and links included`, async () => {
      const labels = range(150, (index) => (index % 9 > 5 ? 'same' : index));
      await rig.open(virtualList(labels, { inWindow }));
      await rig.tab.scroll('down');
      rig.endpoint.script(rowsBy((text) => readItem(text) && { link: `ref:${/e\d+/.exec(text)[0]}` }));
      const { data, stoppedEarly } = await run([{ link: 'url' }]);
      assert.deepEqual(
        data,
        labels.map((label) => ({ link: `${rig.site.origin}/item/${label}` })),
      );
      assert.equal(stoppedEarly, undefined);
    });
  }

  it('says so when a virtual list has more identical rows than it shows at once', async () => {
    await rig.open(virtualList(range(70, (index) => (index > 20 && index < 55 ? 'same' : index))));
    rig.endpoint.script(rowsBy(readItem));
    assert.match((await run(NAMES)).stoppedEarly, /missing or repeated/);
  });

  for (const inWindow of [false, true]) {
    it(`says so when all rows of a virtual list in ${inWindow ? 'the window' : 'a pane'} are identical`, async () => {
      await rig.open(virtualList(Array(70).fill('same'), { inWindow }));
      rig.endpoint.script(rowsBy(readItem));
      assert.match((await run(NAMES)).stoppedEarly, /missing or repeated/);
    });
  }

  it('gives identical rows that are all on the page, and calls that complete', async () => {
    const rows = (count) => `<ul style="line-height:40px">${items(Array(count).fill('same'))}</ul>`;
    const pane = `<div style="margin-top:450px;height:150px;overflow:auto">${rows(40)}</div>`;
    rig.endpoint.script(rowsBy(readItem));
    for (const [html, count] of [
      [rows(150), 150],
      [pane, 40],
    ]) {
      await rig.open(html);
      const { data, stoppedEarly } = await run(NAMES);
      assert.deepEqual([data.length, stoppedEarly], [count, undefined]);
    }
  });

  it('reads a feed to its end, or to the limit', async () => {
    const feed = (last) => `<ul id=list style="line-height:90px"></ul><p id=end>.<script>let count = 0;
      new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && count < ${last} && setTimeout(() => {
        for (const stop = count + 10; count < stop; ) list.insertAdjacentHTML('beforeend', '<li>Item ' + count++);
      }, 50)).observe(end)</script>`;
    rig.endpoint.script(rowsBy(readItem));
    await rig.open(feed(50));
    const whole = await run(NAMES);
    assert.deepEqual([whole.data, whole.complete], [namesOf(range(50)), true]);
    await rig.open(feed(1e9));
    const part = await run(NAMES, { maxPages: 3 });
    assert.deepEqual(part.data, namesOf(range(part.data.length)));
    assert.match(part.stoppedEarly, /still growing after 3 loads/);
  });

  describe('pages', () => {
    const numbersOn = (page) => [...range(6, (index) => page * 10 + index), 'same'];
    const linked = ({ url }) => {
      const page = Number(url.searchParams.get('page'));
      return `<ul>${items(numbersOn(page))}</ul>${page < 4 ? `<a href="?page=${page + 1}">Next</a>` : ''}`;
    };
    const scripted = (label, update) => `<ul id=list></ul><button id=more>${label}</button><script>
      const pages = ${JSON.stringify(range(5, (page) => items(numbersOn(page))))};
      (more.onclick = () => { list.innerHTML ${update} pages.shift(); more.disabled = !pages.length; })()</script>`;
    beforeEach(() => rig.endpoint.script(rowsBy(readItem)));

    for (const [kind, html] of [
      ['links', linked],
      ['a button that replaces the list', scripted('Next', '=')],
      ['a button that adds to the list', scripted('Load more', '+=')],
    ]) {
      it(`are followed through ${kind}`, async () => {
        await rig.open(html);
        const { data, pages, complete } = await run(NAMES);
        assert.deepEqual(data, namesOf(range(5).flatMap(numbersOn)));
        assert.deepEqual([pages, complete], [5, true]);
      });
    }

    it('end at the limit, which is said', async () => {
      await rig.open(linked);
      const { data, stoppedEarly } = await run(NAMES, { maxPages: 2 });
      assert.equal(data.length, 14);
      assert.match(stoppedEarly, /more after 2 pages/);
    });

    it('are never turned by a form, by a control that says something else, or to another site', async () => {
      rig.endpoint.script(rowsBy(readItem, { next: /\[(e\d+) (?:link|button)/ }));
      const form = (control) => `<form action=/sent onsubmit="report('sent')">${control}</form>`;
      for (const [control, reason] of [
        [form('<button>Next</button>'), /could submit a form/],
        [form('<button type=button onclick="form.requestSubmit()">Next</button>'), /could submit a form/],
        [`<button onclick="report('deleted')">Delete 2</button>`, /does not read as a next page/],
        [`<a href="${rig.site.otherOrigin}/away">Next</a>`, /another site/],
        ['<a href=/absent>Next</a>', /404/],
        ['<a href=#>Next</a>', /read already/],
      ]) {
        await rig.open(items([1, 2]) + control);
        const { data, stoppedEarly } = await run(NAMES);
        assert.deepEqual(data, namesOf([1, 2]));
        assert.match(stoppedEarly, reason);
      }
      assert.deepEqual(rig.site.takeReports(), []);
    });
  });

  describe('schemas', () => {
    before(() => rig.open('<p>Mug<p>token tok-5521'));

    it('takes JSON Schema with references, and checks its rules on the whole', async () => {
      const schema = {
        type: 'object',
        properties: {
          size: { $ref: '#/definitions/size' },
          name: { type: 'string', minLength: 3 },
          part: { $ref: '#' },
        },
        required: ['size', 'name'],
        definitions: { size: { enum: ['S', 'L'], default: 'S' } },
      };
      rig.endpoint.script(finding({ name: 'Mug', part: { size: 'L' } }), finding({ name: 'M' }));
      assert.deepEqual((await run(schema)).data, {
        size: null,
        name: 'Mug',
        part: { size: 'L', name: null, part: null },
      });
      await assert.rejects(run(schema), { message: /schema validation failed/ });
    });

    it('keeps to the type that zod infers', async () => {
      rig.endpoint.script(finding({ name: 'Mug', price: null }));
      const name = z.string().transform((text) => text.length);
      assert.deepEqual((await run(z.object({ name, price: z.number().nullable() }))).data, { name: 3, price: null });
      await assert.rejects(run(z.object({ name, price: z.number() })), { message: /validation failed[\s\S]*price/ });
    });

    it('invents no value where zod would coerce a missing one', async () => {
      rig.endpoint.script(finding({ name: 'Mug', price: null }));
      const name = z.string();
      for (const price of [z.coerce.number(), z.coerce.string(), z.coerce.boolean()]) {
        assert.deepEqual((await run(z.object({ name, price: price.optional() }))).data, { name: 'Mug' });
        assert.deepEqual((await run(z.object({ name, price: price.nullable() }))).data, { name: 'Mug', price: null });
        await assert.rejects(run(z.object({ name, price })), { message: /No value was found for price/ });
      }
    });

    it('leaves out what is optional and missing, in a union or as a whole record', async () => {
      rig.endpoint.script(finding({ name: 'Mug', price: null, maker: { city: null } }));
      const rest = { price: z.number().optional(), maker: z.object({ city: z.string() }).optional() };
      const other = z.object({ name: z.literal('Cup'), price: z.number().nullable() });
      const { data } = await run(z.union([other, z.object({ name: z.literal('Mug'), ...rest })]));
      assert.deepEqual(data, { name: 'Mug' });
      const long = z.string().refine((text) => text.length > 5);
      await assert.rejects(run(z.object({ name: long, ...rest })), { message: /breaks the schema's rules[\s\S]*name/ });
    });

    it('refuses one that is wrong or too large, without asking the model', async () => {
      const deep = range(5000).reduce((inner) => ({ inner }), 'string');
      const wide = Object.fromEntries(range(3000, (index) => [`field${index}`, 'string']));
      for (const schema of [
        deep,
        wide,
        {},
        [],
        null,
        7,
        { a: 'text' },
        { $ref: '#/nowhere' },
        z.date(),
        { a: z.string() },
      ]) {
        await assert.rejects(run(schema), { code: 'INVALID_INPUT' });
      }
      assert.equal(rig.endpoint.requests.length, 0);
    });

    it('shows the model only the scope, and no secret', async () => {
      rig.endpoint.script(finding([]));
      assert.deepEqual((await run(NAMES, { scope: 'p + p', secrets: { TOKEN: 'tok-5521' } })).data, []);
      assert.deepEqual(linesIn(rig.endpoint.requests[0]), [{ number: 1, text: 'token {{TOKEN}}' }]);
    });
  });
});
