import assert from 'node:assert/strict';
import { button } from '../user.js';

const remove = `<button onclick="report(this.closest('[data-row]').querySelector('b').textContent)">Delete</button>`;
const SHAPES = {
  list: (names) =>
    `<ul>${names.map((name) => `<li data-row><b>${name}</b> <small>2 min ago</small> ${remove}`).join('')}</ul>`,
  table: (names) =>
    `<table>${names.map((name, n) => `<tr data-row><td>${n + 1}<td>Member<td><b>${name}</b><td><small>vor 3 Tagen</small><td>${remove}`).join('')}</table>`,
  cards: (names) =>
    names
      .map(
        (name) =>
          `<div class=tile data-row><div><b>${name}</b><small>Updated <time>10:41</time></small></div><div>${remove}</div></div>`,
      )
      .join(''),
};

async function forEachShape(t, names, steps) {
  for (const shape of Object.values(SHAPES)) {
    await t.open(`<html lang=de><div id=w>${shape(names)}</div>`);
    await steps((next) => t.js(`w.innerHTML = ${JSON.stringify(shape(next))}`));
  }
}

const stale = (t, target) => t.refused('STALE_REF', /stale/, 'click', { target });

export const refs = {
  async 'a ref is stale when its row is replaced'(t) {
    await forEachShape(t, ['Alice', 'Carol'], async (render) => {
      await render(['Bob', 'Carol']);
      await stale(t, t.ref('Delete'));
      await render(['Carol']);
      await stale(t, t.ref('Delete'));
    });
    t.happened();
  },
  async 'a ref is stale when its row is recycled'(t) {
    for (const [first, second, next] of [
      ['Alice', 'Carol', 'Bob'],
      ['Order 17', 'Order 18', 'Order 27'],
      ['D', 'E', 'F'],
    ]) {
      await forEachShape(t, [first, second], async () => {
        await t.js(`document.querySelector('b').textContent = '${next}'`);
        await stale(t, t.ref('Delete'));
      });
    }
    t.happened();
  },
  async 'a ref follows its row through a re-render, a reorder and the removal of others'(t) {
    await forEachShape(t, ['Alice', 'Bob', 'Carol'], async (render) => {
      for (const names of [['Alice', 'Bob', 'Carol'], ['Carol', 'Alice', 'Bob'], ['Bob']]) {
        await render(names);
        await t.click(t.ref('Delete', 1));
        t.happened('Bob');
      }
    });
  },
  async 'a ref outlasts harmless change in its row'(t) {
    await forEachShape(t, ['Alice', 'Bob'], async () => {
      await t.js(
        `const small = document.querySelector('small'); small.innerHTML = small.innerHTML.replace(/\\d/, 7);
        small.insertAdjacentHTML('afterend', '<span role=status>Saved</span><button>Undo</button>')`,
      );
      await t.click(t.ref('Delete'));
      t.happened('Alice');
    });
  },
  async 'a ref outlasts a counter or a status beside it'(t) {
    await t.open(
      `<div><h2 id=h>Count: 0</h2><button onclick="h.textContent = 'Count: ' + ++this.value; s.textContent = 'Saved ' + this.value">Add</button><span id=s>Idle</span></div>`,
    );
    for (let round = 0; round < 3; round++) await t.click(t.ref('Add'));
    assert.equal(await t.js('h.textContent'), 'Count: 3');
  },
  async 'a ref is stale when its element is renamed, and the result gives the new one'(t) {
    await t.open(`<button onclick="this.textContent = 'Unfollow'">Follow</button>`);
    const result = await t.click(t.ref('Follow'));
    assert.match(result, /\+ \[e\d+ button "Unfollow"\]/);
    await t.refused('STALE_REF', /was button "Follow", and is now "Unfollow"/, 'click', { target: t.ref('Follow') });
  },
  async 'a ref is stale when its card or dialog is about something else'(t) {
    for (const html of ['<div><h3 id=s>Alice</h3>', '<div role=dialog><h3>Confirm</h3><p id=s>Delete Alice?</p>']) {
      await t.open(`${html}${button('Delete')}</div>`);
      await t.js(`s.textContent = s.textContent.replace('Alice', 'Bob')`);
      await stale(t, t.ref('Delete'));
    }
  },
  async 'a ref is stale when a row that stands alone is about something else'(t) {
    await t.open(`<div><span id=s>Alice</span> ${button('Delete')}</div>`);
    await t.js(`s.textContent = 'Bob'`);
    await stale(t, t.ref('Delete'));
    await t.open(`<div id=w><p>Alice</p>${button('Delete')}</div>`);
    await t.js(`w.innerHTML = w.innerHTML.replace('Alice', 'Bob')`);
    await stale(t, t.ref('Delete'));
  },
  async 'a ref does not pass to an identical twin'(t) {
    await t.open(button('Go', 'id=a') + button('Go'));
    await t.js('a.remove()');
    await stale(t, t.ref('Go'));
  },
  async 'look-alikes get refs of their own'(t) {
    const bar = (where) =>
      `<div><h3 hidden>Navigation</h3><ul><li><a href=# onclick="report('${where}')">Index</a> |</ul></div>`;
    await t.open(`${bar('top')}<p>Text</p>${bar('bottom')}`);
    for (const nth of [0, 1]) await t.click(t.ref('Index', nth));
    t.happened('top', 'bottom');
  },
  async 'a ref is never used again on a later page'(t) {
    await t.open(button('Same'));
    const old = t.ref('Same');
    await t.do('refresh');
    await t.look();
    assert.notEqual(t.ref('Same'), old);
    await stale(t, old);
    await t.refused('STALE_REF', /Unknown ref/, 'click', { target: 'e999999' });
    await t.click(`@${t.ref('Same')}`);
    await t.click(`ref:${t.ref('Same')}`);
    t.happened('Same', 'Same');
  },
  async 'several matches are listed, with refs and rows'(t) {
    await t.open(SHAPES.list(['Alice', 'Bob']));
    for (const target of ['button', 'text=Delete', '"delete"']) {
      await t.refused(
        'AMBIGUOUS_TARGET',
        /matches 2 elements[\s\S]*\[e\d+ button "Delete"\] in "Alice"\n.*in "Bob"/,
        'click',
        { target },
      );
    }
    t.happened();
  },
  async 'a name matches without its case, its article or its role word, and is never guessed'(t) {
    await t.open(`${button('Log in')}${button('Delete all')}${button('Hidden', 'hidden')}<a href=#>Email</a><a href=#>Login</a><label>Email * <input id=i></label>
      <div><label>Town</label><div><input id=j placeholder="e.g. Porto"></div></div>`);
    await t.click('"the login button"');
    await t.type('"email field"', 'a@b.co');
    await t.type('"Town"', 'Faro');
    assert.deepEqual(await t.js('[i.value, j.value]'), ['a@b.co', 'Faro']);
    await t.refused('NO_MATCH', /Similar:\n.*"Delete all"/, 'click', { target: '"Delete"' });
    await t.refused('NOT_OPERABLE', /not visible/, 'click', { target: 'text=Hidden' });
    await t.refused('NO_MATCH', /^selector matched no element: #nope/, 'click', { target: '#nope' });
    await t.refused('NO_MATCH', /use text=Sign in$/, 'click', { target: 'Sign in' });
    await t.refused('INVALID_INPUT', /Not a valid target/, 'click', { target: 'a[[' });
    t.happened('Log in');
  },
  async 'a durable target finds the same row after everything else has changed, and no other'(t) {
    await forEachShape(t, ['Alice', 'Bob'], async (render) => {
      const { target, selector } = (await t.perform('inspect', { target: t.ref('Delete', 1) })).data;
      assert.match(target, /^button "Delete" in "(Member \| )?Bob( \| Updated)?"$/);
      await t.click(selector);
      await render(['Carol', 'Bobby', 'Bob', 'Alice']);
      await t.click(target);
      t.happened('Bob', 'Bob');
      for (const names of [['Alice', 'Bob Smith'], ['Alice']]) {
        await render(names);
        await t.refused('NO_MATCH', /Nothing on the page matches/, 'click', { target });
      }
    });
  },
};
