import assert from 'node:assert/strict';
import * as fc from 'fast-check';

const cells = (row, tag) => row.map((text) => `<${tag}>${text}</${tag}>`).join(' ');
const go = (row) => `<button data-record="${row.join('/')}">Go</button>`;
const each = (write) => (rows) => rows.map(write).join('');
const within = (tag, write) => (rows) => `<${tag}>${each(write)(rows)}</${tag}>`;

/** The ways in which pages draw a list of records, each with a button. */
const LAYOUTS = {
  list: within('ul', (row) => `<li>${cells(row, 'span')} ${go(row)}</li>`),
  table: within('table', (row) => `<tr>${cells(row, 'td')}<td>${go(row)}</td></tr>`),
  striped: each((row, n) => `<div class=${n % 2 ? 'odd' : 'even'}>${go(row)} ${cells(row, 'b')}</div><hr>`),
  cards: each(
    ([title, ...rest]) =>
      `<div><div><span>${title}</span></div><div><span>${rest[0]}</span>${go([title, ...rest])}</div><div><span>${rest[1]}</span></div></div>`,
  ),
  toolbars: each((row) => `<article>${cells(row, 'p')}<ul><li><button>Share</button><li>${go(row)}</ul></article>`),
  labelled: each((row) => `<div><input aria-label="Note on ${row.join(' ')}">${go(row)}</div>`),
  flat: (rows) =>
    `<div style="display:grid;grid-template-columns:repeat(4,auto)">${each((row) => cells(row, 'span') + go(row))(rows)}</div>`,
  fields: within('ul', (row) => `<li>${row.map((text) => `<input value="${text}">`).join('')}${go(row)}</li>`),
};

/** `draw` either builds the list anew, or writes the new records into the old elements, as frameworks do. */
const STAGE = `<div id=stage></div><script>
  var acted = [];
  stage.onclick = ({ target }) => acted.push(target.dataset.record);
  function patch(old, next) {
    if (old.nodeName !== next.nodeName) return old.replaceWith(next);
    if (old instanceof Text) return void (old.data = next.data);
    for (const { name, value } of next.attributes) old.setAttribute(name, value);
    const [have, want] = [[...old.childNodes], [...next.childNodes]];
    want.forEach((node, at) => (have[at] ? patch(have[at], node) : old.append(node)));
    for (const node of have.slice(want.length)) node.remove();
  }
  function draw(html, recycle) {
    const next = Object.assign(document.createElement('div'), { innerHTML: html });
    if (recycle) patch(stage, next);
    else stage.replaceChildren(...next.childNodes);
  }</script>`;

const draw = (t, html, recycle = false) => t.js(`draw(${JSON.stringify(html)}, ${recycle})`);

/** What a click on the target acted on; nothing if it was refused. */
async function outcome(t, target) {
  await t.perform('click', { target }, { patienceMs: 0 }).catch((error) => {
    if (!['STALE_REF', 'NO_MATCH', 'AMBIGUOUS_TARGET'].includes(error.code)) throw error;
  });
  return (await t.js('acted.splice(0)'))[0];
}

// Few words, so that rows often share all but one of them.
const record = fc.tuple(
  fc.constantFrom('Open', 'open', '未払い', 'مفتوح'),
  fc.constantFrom('Ana', 'Ana B', '12 Elm Road', '14 Elm Road', 'Иван', 'Lot 7', 'Lot 8'),
  fc.constantFrom('3 seats', '4 seats', '09:15', '10:15', '(2)', '(3)'),
);
const records = (minLength) => fc.uniqueArray(record, { minLength, maxLength: 4, selector: String });

const changedList = records(2).chain((before) => {
  const reworded = fc
    .tuple(fc.nat(before.length - 1), fc.nat(2), record)
    .map(([row, cell, words]) => before.with(row, before[row].with(cell, words[cell])));
  const after = fc.oneof(fc.shuffledSubarray(before, { minLength: 1 }), reworded, records(1));
  return fc.record({ before: fc.constant(before), after, chosen: fc.nat(before.length - 1), recycle: fc.boolean() });
});

const stale = (t, target) => t.refused('STALE_REF', /stale/, 'click', { target });

export const identity = {
  async 'no reordering, recycling or rewording makes a ref or a saved target act on another row'(t) {
    await t.open(STAGE);
    for (const [name, layout] of Object.entries(LAYOUTS)) {
      const check = async ({ before, after, chosen, recycle }) => {
        await draw(t, '');
        await draw(t, layout(before));
        await t.look();
        const ref = t.ref('Go', chosen);
        const { target } = (await t.perform('inspect', { target: ref })).data;
        await draw(t, layout(after), recycle);
        const meant = before[chosen].join('/');
        for (const way of [ref, target]) assert([meant, undefined].includes(await outcome(t, way)), `${name}: ${way}`);
      };
      const numRuns = Number(process.env.PROPERTY_RUNS ?? 5);
      await fc.assert(fc.asyncProperty(changedList, check), { seed: 2027 + name.length, numRuns, endOnFailure: true });
    }
  },
  async 'a ref and a saved target follow their row through a reorder, in any layout'(t) {
    const rows = [
      ['Open', 'Ana', '1 seat'],
      ['Open', 'Ben', '1 seat'],
      ['Shut', 'Ana', '2 seats'],
    ];
    for (const [name, layout] of Object.entries(LAYOUTS)) {
      await t.open(STAGE);
      await draw(t, layout(rows));
      await t.look();
      const { target } = (await t.perform('inspect', { target: t.ref('Go') })).data;
      await draw(t, layout(rows.toReversed()), name.length % 2 === 0);
      for (const way of [t.ref('Go'), target])
        assert.equal(await outcome(t, way), 'Open/Ana/1 seat', `${name}: ${way}`);
    }
  },
  async 'an age may grow in any language, while the rest tells the row from the others'(t) {
    const list = (...rows) => LAYOUTS.list(rows);
    await t.open(`<html lang=ja>${STAGE}`);
    await draw(t, list(['佐藤', '59 分前'], ['Backup', 'a minute ago'], ['Backup', '9 min ago']));
    await t.look();
    await draw(t, list(['佐藤', '1 時間前'], ['Backup', '9 min ago'], ['Backup', '17 min ago']), true);
    assert.equal(await outcome(t, t.ref('Go')), '佐藤/1 時間前');
    assert.equal(await outcome(t, t.ref('Go', 1)), undefined);
    await draw(t, list(['佐藤', '2 分前']), true);
    assert.equal(await outcome(t, t.ref('Go')), undefined);
  },
  async 'a time, a picture or a place in a virtual list tells apart rows that have nothing else'(t) {
    const rows = [
      (n) => `<li><time>${n}:00</time> ${go([n])}</li>`,
      (n) => `<li><img src="/photo${n}.png" width=9 height=9> ${go([n])}</li>`,
      (n) => `<li aria-posinset=${n}>Untitled ${go([n])}</li>`,
      (n) => `<li>Open <button>Team ${n}</button> ${go([n])}</li>`,
    ];
    for (const row of rows) {
      await t.open(STAGE);
      await draw(t, within('ul', row)([1, 2]));
      await t.look();
      await draw(t, within('ul', row)([5, 6]), true);
      await stale(t, t.ref('Go'));
    }
  },
  async 'a ref is stale when the same row is shown for another owner'(t) {
    const owners = [
      (who) => `<section><header><h2>${who}</h2></header>${LAYOUTS.list([['Admin'], ['Editor']])}</section>`,
      (who) => `<div role=dialog><p>Remove <b>the key of</b> <i>${who}</i>?</p>${go([])}</div>`,
      (who) => `<div style="display:flex"><div>Open</div><div>${who}</div><div>${go([])}</div></div>`,
    ];
    for (const owner of owners) {
      for (const recycle of [true, false]) {
        await t.open(STAGE);
        await draw(t, owner('12 Elm Road'));
        await t.look();
        await draw(t, owner('14 Elm Road'), recycle);
        await stale(t, t.ref('Go'));
      }
    }
  },
  async 'the refs of a form outlast its errors, and those of a row what is typed into it'(t) {
    const field = (name) =>
      `<div class=field><label>${name} <input oninput="this.closest('div').lastChild.textContent = 'Too short'"></label><small></small></div>`;
    const panel = (title, ...names) =>
      `<div class=panel><h2>${title}</h2>${names.map(field).join('')}<button onclick="report('${title}')">Save</button></div>`;
    const line = (item) => `<tr><td><input aria-label=Item value=${item}><td><input aria-label=Note>`;
    await t.open(`${panel('Profile', 'Name', 'Town')}${panel('Login', 'Email')}<table>${line('Nails')}${line('Glue')}`);
    for (const name of ['Name', 'Name', 'Town', 'Item', 'Note', 'Item']) await t.type(t.ref(name), 'x');
    await t.click(t.ref('Save'));
    t.happened('Profile');
  },
};
