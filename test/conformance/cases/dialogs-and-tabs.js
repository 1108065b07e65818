import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';

async function closeCurrent(t) {
  const { id } = (await t.perform('tabs')).data.find(({ current }) => current);
  await t.do('tabs', { close: id });
}

export const dialogsAndTabs = {
  async 'reports and dismisses alerts'(t) {
    await t.open(`<button onclick="alert('Declined'); alert('Again'); this.after('After')">Pay</button>`);
    assert.match(await t.click('button'), /Alert \(dismissed\): "Declined"\nAlert \(dismissed\): "Again"\n.*After/);
    assert.match(
      await t.do('navigate', { url: t.serve("<script>alert('On load')</script><p>Loaded") }),
      /"On load"[\s\S]*Loaded/,
    );
  },
  async 'leaves a confirm or prompt to the caller'(t) {
    await t.open(
      `<button id=c onclick="report(confirm('Erase all?')); setTimeout(() => this.after('Answered'), 50)">Erase</button><button id=p onclick="report(prompt('Name?', 'Ada'))">Name</button>`,
    );
    assert.match(await t.click('#c'), /confirm dialog asks "Erase all\?"/);
    await t.refused('DIALOG_OPEN', /Erase all/, 'snapshot');
    t.happened();
    assert.match(await t.do('dialog', { response: 'dismiss' }), /Answered/);
    for (const text of ['Grace', undefined]) {
      await t.click('#p');
      await t.do('dialog', { response: 'accept', text });
    }
    t.happened('false', 'Grace', 'Ada');
    await t.refused('NOT_FOUND', /No dialog/, 'dialog', { response: 'accept' });
  },
  async 'reports a dialog that opens late, or on a change'(t) {
    await t.open(
      `<button onclick="setTimeout(() => confirm('Late?'), 100)">Go</button><select onchange="confirm('Change?')"><option>A<option>B</select>`,
    );
    assert.match(await t.click('button'), /Late\?/);
    await t.do('dialog', { response: 'accept' });
    assert.match(await t.select('select', 'B'), /Change\?/);
    assert.match(await t.do('navigate', { url: t.serve('<p>Elsewhere') }), /Elsewhere/);
  },
  async 'does not leave unsaved changes without an answer'(t) {
    const next = t.serve('<p>Left');
    await t.open(
      '<input aria-label=Draft><button>Touch</button><script>onbeforeunload = (event) => event.preventDefault()</script>',
    );
    await t.click('button');
    await t.refused('DIALOG_OPEN', /unsaved changes/, 'navigate', { url: next });
    await t.do('dialog', { response: 'dismiss' });
    assert.match(await t.look(), /Draft/);
    await t.refused('DIALOG_OPEN', /unsaved changes/, 'navigate', { url: next });
    assert.match(await t.do('dialog', { response: 'accept' }), /Left/);
  },
  async 'follows a new tab, and keeps its opener'(t) {
    const terms = t.serve(() => delay(200, '<h1>Terms</h1>'));
    await t.open(
      `<a id=a href="${terms}" target=_blank>Read</a><button onclick="setTimeout(() => window.open('${terms}'), 50)">Open</button>`,
    );
    for (const target of ['#a', t.ref('Open')]) {
      const { effects } = await t.perform('click', { target });
      assert.equal(effects.newTab.url, terms);
      assert.match(effects.page, /# Terms/);
      assert.match(await t.do('snapshot'), /# Terms/);
      await closeCurrent(t);
      assert.match(await t.do('snapshot'), /link "Read"/);
    }
  },
  async 'follows a link opened with a modifier'(t) {
    await t.open(`<a href="${t.serve('<h1>Beside</h1>')}">Read</a>`);
    assert.match(
      await t.click('a', { modifiers: [process.platform === 'darwin' ? 'Meta' : 'Control'] }),
      /switched to tab[\s\S]*# Beside/,
    );
    await closeCurrent(t);
  },
  async 'returns to the opener when a popup closes itself'(t) {
    const popup = t.serve(`<button onclick="opener.o.textContent = 'Signed in'; window.close()">Allow</button>`);
    await t.open(`<button onclick="window.open('${popup}', '', 'width=500,height=400')">Sign in</button><p id=o>`);
    await t.click('button');
    assert.match(await t.click('text=Allow'), /The tab closed[\s\S]*Signed in/);
  },
  async 'opens, lists, switches and closes tabs, and a ref leads to its own'(t) {
    await t.open(`<button onclick="report('first')">First</button>`);
    const count = (await t.perform('tabs')).data.length;
    const { data } = await t.perform('tabs', { new: t.serve('<h1>Second</h1>') });
    const second = data.find(({ current }) => current).id;
    assert.equal(data.length, count + 1);
    await t.click(t.ref('First'));
    t.happened('first');
    assert.match(await t.do('content', {}, { tab: second }), /Second/);
    assert.match(await t.do('content'), /First/);
    assert.match(await t.do('tabs', { focus: second }), /# Second/);
    await t.do('tabs', { close: second });
    assert.equal((await t.perform('tabs')).data.length, count);
    assert.match(await t.do('content'), /First/);
    await t.refused('NOT_FOUND', /Page not found/, 'tabs', { focus: 'nope' });
  },
  async 'goes to a dialog that a popup opens in its opener'(t) {
    const popup = t.serve('<button onclick="opener.ask(); window.close()">Pick</button>');
    await t.open(
      `<button onclick="window.open('${popup}')">Open</button><script>ask = () => report(confirm('Replace?'))</script>`,
    );
    await t.click('button');
    assert.match(await t.click('text=Pick'), /Switched to tab[\s\S]*Replace\?/);
    await t.do('dialog', { response: 'accept' });
    t.happened('true');
  },
  async 'follows a new tab once its opener has its answer'(t) {
    await t.open(`<button onclick="window.open('${t.serve('<p>Label')}'); confirm('Printed?')">Print</button>`);
    assert.match(await t.click('button'), /Printed\?/);
    assert.match(await t.do('dialog', { response: 'accept' }), /switched to tab[\s\S]*Label/);
    await closeCurrent(t);
  },
};
