import assert from 'node:assert/strict';
import { z } from 'zod';
import { runAgent } from '../../dist/agent/loop/loop.js';
import { findModel } from '../../dist/agent/model/client.js';
import { done, newIn, refIn, shownIn, startModel } from '../support/model.js';
import { startSite } from '../support/site.js';
import { openTemporaryTab } from '../support/tab.js';

const range = (length) => Array.from({ length }, (_, index) => index + 1);
const click = (target) => ['click', { target }];
const prose = (topic, lines) =>
  range(lines)
    .map((line) => `<p>Remark ${line} on ${topic} runs on for a while, to fill the page.`)
    .join('');

describe('long jobs', () => {
  let site, endpoint, browser, shop;
  const lastResult = () => newIn(endpoint.requests.at(-1));
  const run = (script, options = {}) => {
    endpoint.script(...script);
    return runAgent({
      goal: 'Do the task',
      tab: browser.tab,
      model: findModel('m', endpoint.env),
      startUrl: shop,
      ...options,
    });
  };

  before(async () => {
    [site, endpoint, browser] = await Promise.all([startSite(), startModel(), openTemporaryTab()]);
    shop = site.route(
      '/shop',
      `<p>Mug: $12.50<p>Sofa: 1.299,00 €<p>Built to last for years<p><a href=/mug>Details</a>
      <button onclick="report('save')">Save</button><button disabled>Pay</button>`,
    );
  });
  beforeEach(() => site.takeReports());
  after(async () => {
    await browser.close();
    endpoint.stop();
    site.stop();
  });

  describe('memory', () => {
    it('finds the cheapest of 30 items on 30 pages, with requests of bounded size', async () => {
      const prices = range(30).map((item) => (item === 4 ? 101 : 200 + Math.floor(Math.random() * 700)));
      const url = site.route('/item', ({ url }) => {
        const item = Number(url.searchParams.get('n') ?? 1);
        return `<h1>Item ${item} costs $${prices[item - 1]}</h1>${item < 30 ? `<a href="?n=${item + 1}">Next</a>` : ''}${prose(`item ${item}`, 100)}`;
      });
      const reply = (request) => {
        const [, item, price] = /Item (\d+) costs \$(\d+)/.exec(newIn(request));
        const note = ['note', { text: `seen ${item} at ${price}` }];
        if (item < 30) return [note, click('link "Next"')];
        const seen = [...JSON.stringify([request.messages, note]).matchAll(/seen (\d+) at (\d+)/g)];
        assert.equal(new Set(seen.map(([, each]) => each)).size, 30);
        const [, cheapest, cost] = seen.sort((a, b) => a[2] - b[2])[0];
        return [note, ...done(`Item ${cheapest}, at $${cost}`)];
      };
      const { answer, error } = await run([reply], { startUrl: url, maxSteps: 30 });
      assert.deepEqual([error, answer], [undefined, 'Item 4, at $101']);
      assert.doesNotMatch(shownIn(endpoint.requests.at(-1)), /Item 4 costs/);
      assert.ok(endpoint.requests.every((request) => JSON.stringify(request).length < 75_000));
    });

    it('tells the date, the instructions and the replies that are left', async () => {
      await run([[click('"Save"')], done('ok')], { maxSteps: 5, instructions: 'Prices include tax.' });
      const [first, second] = endpoint.requests;
      assert.match(first.messages[0].content, /Prices include tax\./);
      assert.match(
        shownIn(first),
        new RegExp(`Today is \\w+day ${new Date().getFullYear()}-\\d\\d-\\d\\d[\\s\\S]*5 replies left`),
      );
      assert.match(newIn(second), /4 replies left/);
    });

    it('keeps a screenshot for three requests, or until the page is left', async () => {
      const pictures = () => endpoint.requests.map((request) => JSON.stringify(request).includes('data:image'));
      const note = (text) => [['note', { text }]];
      await run([[['screenshot']], [click('"Save"')], note('a'), note('b'), done('ok')]);
      assert.deepEqual(pictures(), [false, true, true, true, false]);
      await run([[['screenshot']], [['navigate', { url: shop }]], done('ok')]);
      assert.deepEqual(pictures(), [false, true, false]);
    });
  });

  describe('fewer calls and tokens', () => {
    const menu = range(12)
      .map((each) => `<p><a href=/section-${each}>Section number ${each}</a>`)
      .join('');
    const page = (topic, lines = 40) => site.route(`/${topic}`, `${menu}<h1>About ${topic}</h1>${prose(topic, lines)}`);

    it('stops sending a page that was left, but for the start of its own words', async () => {
      await run([[['navigate', { url: page('pears') }]], done('ok')], { startUrl: page('apples') });
      const shown = shownIn(endpoint.requests[1]);
      assert.match(shown, /About apples/);
      assert.doesNotMatch(shown, /Remark 40 on apples/);
      assert.equal(shown.match(/Section number 6/g).length, 1);
      assert.match(shown, /\[e\d+ link "Section number 6"\][\s\S]*Remark 40 on pears/);
    });

    it('sends a region that is on every page once, in a long run too', async () => {
      const visits = range(6).map((each) => [['navigate', { url: page(`topic${each}`, 3) }]]);
      await run([...visits, done('ok')]);
      assert.match(lastResult(), /12 lines as on the page before.*by name[\s\S]*About topic6/);
      assert.match(shownIn(endpoint.requests.at(-1)), /link "Section number 6"/);
    });

    it("holds a reply's results to one budget, and shows the last page whole", async () => {
      await run([range(12).map((each) => ['navigate', { url: page(`long${each}`, 100) }]), done('ok')]);
      assert.ok(lastResult().length < 30_000);
      for (const each of range(12)) assert.match(lastResult(), new RegExp(`About long${each}\\n`));
      assert.match(lastResult(), /Remark 100 on long12/);
    });

    it('tells the model of calls beyond the limit', async () => {
      await run([range(52).map((each) => ['note', { text: `fact ${each}` }]), done('ok')]);
      assert.match(lastResult(), /at most 50 calls: only the first 50 of 52/);
    });

    it('acts on a control that an earlier call reveals, unless its name is ambiguous', async () => {
      const startUrl = site.route(
        '/menu',
        `<button onclick="list.hidden = false">More</button><div id=list hidden>
        <button onclick="report('archive')">Archive</button><button>Copy</button><button>Copy</button></div>`,
      );
      await run([[click('"More"'), click('"Archive"'), click('"Copy"')], done('no', false)], { startUrl });
      assert.deepEqual(site.takeReports(), ['archive']);
      assert.match(lastResult(), /Error:[\s\S]*2 /);
    });

    it('goes on after a change of route with the same control, but not with its namesake', async () => {
      const startUrl = site.route(
        '/app',
        `<button onclick="draw('one')">One</button><button onclick="draw('two')">Two</button><main id=main></main><script>
        function draw(route) {
          report(route); history.pushState(0, '', '/app/' + route);
          main.innerHTML = Array.from({ length: 9 }, (_, n) => '<p>' + route + n).join('') + '<button onclick="report(\\'save\\')">Save</button>';
        }</script>`,
      );
      const onward = (request) => [click('"Two"'), click(refIn(request, 'One')), click('"Two"'), click('"Save"')];
      await run([[click('"One"')], onward, done('ok')], { startUrl });
      assert.deepEqual(site.takeReports(), ['one', 'two', 'one', 'two']);
      assert.match(lastResult(), /Not run: a new page opened/);
    });
  });

  describe('repeat', () => {
    let saved, list;
    const edit = [
      { action: 'click', target: 'link "Edit" in "{{item}}"' },
      { action: 'type', target: '"Owner"', text: 'For {{item}}' },
      { action: 'click', target: '"Save"' },
    ];
    beforeEach(() => {
      saved = [];
      const form = (id) =>
        `<form action=/save><input type=hidden name=id value=${id}><label>Owner <input name=owner></label><button>Save</button></form>`;
      site.route('/edit', ({ url }) => form(url.searchParams.get('id')));
      site.route('/save', ({ url: { searchParams }, response }) => {
        const [id, owner] = [...searchParams.values()];
        if (owner.includes('refused')) return void response.writeHead(303, { location: `/edit?id=${id}` }).end();
        saved.push(`${id}=${owner}`);
        response.writeHead(303, { location: '/records' }).end();
      });
      list = site.route(
        '/records',
        `<table>${range(3)
          .map((id) => `<tr><td>R${100 + id}<td><a href="/edit?id=R${100 + id}">Edit</a>`)
          .join('')}</table>`,
      );
    });

    it('makes 50 edits in two model calls', async () => {
      const rows = range(50).map(
        (id) => `<tr><td>R${100 + id}<td><input aria-label=Owner onchange="report('R${100 + id}=' + value)">`,
      );
      const actions = [{ action: 'type', target: '"Owner" in "{{item}}"', text: 'For {{item}}', submit: true }];
      const all = (request) => [['repeat', { actions, items: [...new Set(shownIn(request).match(/R1\d\d/g))] }]];
      const { error, usage } = await run([all, done('Edited 50 records')], {
        startUrl: site.route('/grid', `<table>${rows.join('')}</table>`),
      });
      assert.deepEqual([error, usage.modelCalls], [undefined, 2]);
      assert.deepEqual(
        site.takeReports(),
        range(50).map((id) => `R${100 + id}=For R${100 + id}`),
      );
      assert.match(lastResult(), /All 50 items are done/);
    });

    it('goes from a list to a form and back', async () => {
      await run([[['repeat', { actions: edit, items: ['R103', 'R101'] }]], done('ok')], { startUrl: list });
      assert.deepEqual(saved, ['R103=For R103', 'R101=For R101']);
    });

    it('stops where an item goes differently, says what is done, and doubts a claim of success', async () => {
      const actions = [{ action: 'navigate', url: '/edit?id={{id}}' }, { ...edit[1], text: '{{owner}}' }, edit[2]];
      const items = ['a & b', 'refused', 'late'].map((owner, id) => JSON.stringify({ id, owner }));
      const outcome = await run([[['repeat', { actions, items }]], done('All saved')], { startUrl: list });
      assert.deepEqual(saved, ['0=a & b']);
      assert.match(
        newIn(endpoint.requests[1]),
        /unlike the first item.*the first 1 are done\. Item 2 .* may be partly done/,
      );
      assert.match(lastResult(), /Not accepted.*the first 1 are done/);
      assert.match(outcome.doubts[0], /the first 1 are done/);
    });

    it('reads each item, and runs nothing that is incomplete or not allowed', async () => {
      site.route('/price', ({ url }) => `<p>Other<p>Price of ${url.searchParams.get('of')}: 42`);
      const read = [
        { action: 'navigate', url: '/price?of={{item}}' },
        { action: 'snapshot', find: 'Price of' },
      ];
      const attempts = [
        { actions: read, items: ['a&b', 'c'] },
        { actions: [edit[2], { action: 'type', target: '"Owner"', text: '{{owner}}' }], times: 2 },
        { actions: [{ action: 'js', code: 'report(1)' }], times: 2 },
      ];
      await run([...attempts.map((each) => [['repeat', each]]), done('no', false)]);
      const [, first, second, third] = endpoint.requests.map(newIn);
      assert.match(first, /Price of a&b: 42[\s\S]*Price of c: 42/);
      assert.match(second, /has no \{\{owner\}\}\. Nothing was run/);
      assert.match(third, /Scripts are not allowed/);
      assert.deepEqual(site.takeReports(), []);
    });
  });

  describe('the ending', () => {
    const objectionTo = async (answer, ...before) => {
      const { doubts } = await run([...before, done(answer)]);
      assert.equal(endpoint.requests.length, before.length + (doubts ? 2 : 1));
      return doubts?.join(' ');
    };

    it('takes figures and quotations that a page showed, in any spelling, and sums that are right', async () => {
      for (const answer of ['12.5 dollars', '€1,299', 'It is "built to last"', '3 × $12.50 + 1299 = $1,336.50'])
        assert.equal(await objectionTo(answer), undefined, answer);
    });

    it('sends back, once, those that no page showed and sums that are wrong', async () => {
      assert.match(await objectionTo('It costs $12.99'), /No page showed 12\.99/);
      assert.match(await objectionTo('It is "made by hand"'), /"made by hand"/);
      assert.match(await objectionTo('3 × 12.50 = 38.50'), /38\.50/);
      assert.match(await objectionTo('It costs $77', [['note', { text: 'It costs $77' }]]), /77/);
    });

    it('sends back a success that follows a failed action', async () => {
      const failing = [click('e99999')];
      assert.match(await objectionTo('Paid', failing), /last action failed/);
      assert.equal(await objectionTo('Saved', failing, [click('"Save"')]), undefined);
    });

    it('returns what it has at a limit, marked as partial', async () => {
      const keep = [
        ['note', { text: 'Mug is 12.50' }],
        ['rows', { rows: [{ name: 'Mug' }] }],
      ];
      const stopped = await run([keep], { maxSteps: 1, schema: [{ name: 'string' }] });
      assert.deepEqual(
        [stopped.status, stopped.partial, stopped.answer, stopped.data],
        ['stopped', true, 'Mug is 12.50', [{ name: 'Mug' }]],
      );
      const doubted = await run([done('It costs $12.99')], { maxSteps: 1 });
      assert.deepEqual([doubted.success, doubted.partial, doubted.answer], [false, true, 'It costs $12.99']);
    });
  });

  describe('data', () => {
    const give = (data) => [['done', { success: true, answer: 'Here', data }]];

    it('is checked against the schema until it fits, and gets the addresses of links', async () => {
      const schema = z.object({ price: z.number(), link: z.url(), colour: z.string().optional() });
      const right = (request) => give({ price: 12.5, link: `ref:${refIn(request, 'Details')}` });
      const { data } = await run([give(undefined), give({ price: 'low' }), right], { schema });
      assert.match(newIn(endpoint.requests[1]), /data is missing/);
      assert.match(lastResult(), /Not accepted/);
      assert.deepEqual(data, { price: 12.5, link: `${site.origin}/mug` });
    });

    it('has each row once, but keeps equal rows that come together', async () => {
      const [mug, sofa] = [
        { name: 'Mug', price: 12.5 },
        { name: 'Sofa', price: null },
      ];
      const rows = (...list) => [['rows', { rows: list }]];
      const script = [
        rows({ name: 'Mug', price: 13.75 }),
        rows(mug, mug),
        rows({ price: 12.5, name: 'Mug' }, { name: 'Sofa' }),
        done('ok'),
      ];
      const { data } = await run(script, { schema: [{ name: 'string', price: 'number' }] });
      assert.match(newIn(endpoint.requests[1]), /Not saved: no page showed 13\.75/);
      assert.deepEqual(data, [mug, mug, sofa]);
    });

    it('comes from extract without passing through the conversation', async () => {
      const found = {
        list: true,
        limit: null,
        next: null,
        unfinished: false,
        data: [{ _line: 1, _value: { name: 'Mug' } }],
      };
      const script = [[['extract', { what: 'Every product' }]], JSON.stringify(found), done('ok')];
      const { data, usage } = await run(script, { schema: [{ name: 'string' }] });
      assert.match(shownIn(endpoint.requests[1]), /Instruction: Every product/);
      assert.deepEqual([data, usage.modelCalls], [[{ name: 'Mug' }], 3]);
    });
  });

  describe('custom tools', () => {
    const stock = {
      name: 'stock',
      description: 'How many are left',
      parameters: z.object({ product: z.string() }),
      execute: async ({ product }) =>
        product === 'Mug' ? { left: 314 } : Promise.reject(new Error('No such product')),
    };

    it('get checked arguments, and their results and errors go to the model', async () => {
      const calls = [{}, { product: 'Hat' }, { product: 'Mug' }].map((input) => [['stock', input]]);
      const { doubts, success } = await run([...calls, done('314 are left')], { tools: [stock] });
      const [, first, second, third] = endpoint.requests.map(newIn);
      assert.match(first, /arguments of stock are wrong/);
      assert.match(second, /No such product/);
      assert.match(third, /<page>\n\{"left":314\}/);
      assert.deepEqual([success, doubts], [true, undefined]);
    });

    it("cannot take another tool's name", async () => {
      for (const name of ['click', 'done']) await assert.rejects(run([], { tools: [{ ...stock, name }] }), /already/);
    });
  });
});
