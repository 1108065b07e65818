import assert from 'node:assert/strict';
import { openWidget } from '../libraries.js';

const open = (t, widget) => openWidget(t, 'fields.jsx', widget);
const holds = async (t, expected) => assert.deepEqual(await t.js('state()'), expected);
const check = (t, target) => t.do('check', { target });

export const values = {
  async 'reads an amount in its locale, and takes back one that is clamped'(t) {
    await open(t, 'number');
    assert.match(await t.type('"Preis"', '1.250'), /It reads "1\.250,00/);
    await t.refused('NOT_APPLIED', /"1\.250,00.€", as before. It made "5\.000,00/, 'type', {
      target: '"Preis"',
      text: '9000',
    });
    await holds(t, 1250);
  },
  async 'lets the page hear of a change, and keeps the focus in the field'(t) {
    await t.open(`<input id=i onchange="report(this.value)" onkeydown="event.key === 'Enter' && report('sent')">`);
    await t.type('#i', 'Zoë');
    t.happened('Zoë');
    await t.do('press', { key: 'Enter' });
    t.happened('sent');
  },
  async 'does not leave an inline editor that would cancel'(t) {
    await t.open(`<button onclick="i.hidden = false; i.focus()">Rename</button>
      <input id=i hidden onblur="this.hidden = true" onchange="this.hidden || report(this.value)">`);
    await t.click('"Rename"');
    await t.type('#i', 'Notes');
    assert.deepEqual(await t.js('[i.hidden, i.value]'), [false, 'Notes']);
  },
  async 'goes by what takes the place of a field that closes with the focus'(t) {
    const editor = (shown) => `<p><input id=i onblur="this.parentNode.textContent = ${shown}"></p>`;
    await t.open(editor('this.value'));
    await t.type('#i', 'Kept');
    await t.open(editor("'Old'"));
    await t.refused('OUTCOME_UNKNOWN', /went away when the focus left/, 'type', { target: '#i', text: 'Lost' });
  },
  async 'sends keys of any script to a field that waits for them'(t) {
    await t.open('<input id=i onkeyup="o.textContent = this.value"><p id=o></p>');
    for (const text of ['Ελλάδα', 'שלום', '서울', 'née 🙂']) {
      await t.type('#i', text);
      assert.equal(await t.js('o.textContent'), text);
    }
  },
  async 'waits for the script that brings a form to life'(t) {
    let respond;
    const asked = Promise.withResolvers();
    t.hang('/alive.js', (response) => {
      respond = () => response.end('i.value = ""; i.oninput = () => report(i.value)');
      asked.resolve();
    });
    await t.open('<input id=i><script async src=/alive.js></script>');
    await asked.promise;
    const typing = t.type('#i', 'early');
    await t.perform('wait', { seconds: 0.3 });
    respond();
    await typing;
    t.happened('early');
  },
  async 'fills the boxes of a code, and the groups of a number'(t) {
    await open(t, 'code');
    await t.type('input:first-child', '2719');
    await holds(t, '2719');
    await t.open(
      '<p><input id=a maxlength=3><input id=b maxlength=4></p><p><input id=c size=2><input id=d size=2><input size=2></p>',
    );
    await t.type('#a', '5550142');
    await t.type('#c', '120');
    assert.deepEqual(await t.js('[a, b, c, d].map(({ value }) => value)'), ['555', '0142', '120', '']);
  },
  async 'fills the segments of a date and a time, in their own order'(t) {
    const moment = () => t.js(`state().toLocaleString('sv')`);
    await open(t, 'moment');
    await t.type('#days', '2028-03-31 21:40');
    assert.equal(await moment(), '2028-03-31 21:40:00');
    await t.type('#months', '02.01.2027');
    await t.type('#minutes', '7');
    assert.equal(await moment(), '2027-01-02 21:07:00');
    await t.refused('NOT_APPLIED', /as before/, 'type', { target: '#months', text: '14' });
    assert.equal(await moment(), '2027-01-02 21:07:00');
  },
  async "takes a day in the page's notation into the browser's own field"(t) {
    await t.open('<p lang=es><input id=d type=date><input id=h type=time></p>');
    await t.type('#d', '14 de marzo de 2027');
    await t.type('#h', '2:30 p. m.');
    assert.deepEqual(await t.js('[d.value, h.value]'), ['2027-03-14', '14:30']);
  },
  async 'picks a day from the calendar of a field that takes no typing'(t) {
    await open(t, 'calendar');
    // The calendar slides open, which outlasts the short patience that refusals are given.
    const closedDay = { target: '"Départ"', text: '2027-03-20' };
    await t.refused('NOT_APPLIED', /did not take 2027-03-20/, 'type', closedDay, { patienceMs: 3000 });
    await holds(t, '2027-03-05');
    await t.type('"Départ"', '2026-12-02');
    await holds(t, '2026-12-02');
  },
  async 'never lets a date field take a day for another'(t) {
    await open(t, 'typedCalendar');
    await t.type('"Départ"', '2027-06-25');
    await t.refused('NOT_APPLIED', /"25\/06\/2027", as before/, 'type', { target: '"Départ"', text: '2027-04-03' });
    await holds(t, '2027-06-25');
  },
  async 'edits the cell of a grid'(t) {
    await t.open(`<table role=grid><tr><td role=gridcell id=a>Bolt<td role=gridcell id=b>12</table><script>
      a.ondblclick = () => { a.innerHTML = '<input value=' + a.textContent + '>'; a.firstChild.focus() };
      a.onkeydown = ({ key, target }) => { if (key === 'Enter') report((a.textContent = target.value)) }</script>`);
    await t.type('#a', ' M4', { append: true });
    t.happened('Bolt M4');
    await t.refused('NOT_APPLIED', /opened no text field/, 'type', { target: '#b', text: '13' });
  },
  async 'picks the option that an autocomplete wants in place of typed text'(t) {
    await open(t, 'combobox');
    assert.match(await t.type('"Πόλη"', 'Αθή'), /None of its suggestions is chosen/);
    await t.type('"Πόλη"', 'Αθήνα');
    await holds(t, 'Αθήνα');
    await t.select('"Πόλη"', 'Πάτρα');
    await holds(t, 'Πάτρα');
  },
  async 'selects in a portal, and says that it takes one option only'(t) {
    await open(t, 'select');
    for (const town of ['Αθήνα', 'Αθήνα']) await t.select('"Πόλη"', town);
    await holds(t, 'Αθήνα');
    await t.refused('NOT_APPLIED', /one option only/, 'select', { target: '"Πόλη"', option: ['Βόλος', 'Πάτρα'] });
  },
  async 'adds to a choice of several, whether its list marks or hides what is chosen'(t) {
    for (const [widget, target] of [
      ['multiSelect', '"Πόλη"'],
      ['tomSelect', '#towns'],
    ]) {
      await open(t, widget);
      await t.select(target, ['Βόλος', 'Αθήνα', 'Πάτρα']);
      await holds(t, ['Βόλος', 'Αθήνα', 'Πάτρα']);
    }
  },
  async 'follows a path through a menu'(t) {
    await open(t, 'menu');
    await t.select('"Partager"', ['Envoyer', 'Lien']);
    await holds(t, 'envoi Lien');
    await t.refused('NOT_APPLIED', /leads to more options.*"Courriel"/, 'select', {
      target: '"Partager"',
      option: 'Envoyer',
    });
    await t.select('"Partager"', 'Lien');
    await holds(t, 'lien');
    await t.click('"Partager"');
    await check(t, '"Public"');
    await holds(t, 'public');
  },
  async 'takes no words beside a dropdown, or inside a longer label, for its choice'(t) {
    await t.open(`<div><b>Room 4</b> <button id=b role=combobox onclick="l.hidden = false">Room 42</button></div>
      <ul id=l hidden onclick="this.hidden = true"><li role=option>Room 4</ul>`);
    await t.refused('NOT_APPLIED', /does not show as chosen/, 'select', { target: '#b', option: 'Room 4' });
  },
  async 'asks the list of a dropdown that shows only a code'(t) {
    const dropdown = (
      mark,
    ) => `<button id=b role=combobox onclick="l.hidden = false" onkeydown="l.hidden = true">–</button>
      <ul id=l hidden onclick="this.hidden = true; b.textContent = 'SE'; ${mark}"><li role=option>Sverige</ul>`;
    await t.open(dropdown('event.target.ariaSelected = true'));
    await t.select('#b', 'Sverige');
    await t.open(dropdown(''));
    await t.refused('OUTCOME_UNKNOWN', /outcome unknown/, 'select', { target: '#b', option: 'Sverige' });
  },
  async 'checks a drawn switch'(t) {
    await open(t, 'switch');
    await check(t, '"Alarm"');
    await holds(t, true);
  },
  async 'follows a checkbox through a reload, and out of a list'(t) {
    const filter = (keeps) =>
      t.serve(
        ({ url }) => `<form><label><input name=on type=checkbox onchange="this.form.submit()"
      ${keeps && url.search ? 'checked' : ''}> In stock</label></form>`,
      );
    await t.perform('navigate', { url: filter(true) });
    assert.match(await check(t, 'input'), /^Checked/);
    await t.perform('navigate', { url: filter(false) });
    await t.refused('NOT_APPLIED', /it is unchecked/, 'check', { target: 'input' });
    await t.open(`<ul>${'<li><input type=checkbox> <span>Task</span>'.repeat(2)}</ul><script>
      const [first, second] = document.querySelectorAll('span'); first.textContent = 'Feed cat'; second.textContent = 'Mow lawn';
      onchange = ({ target }) => setTimeout(() => { target.checked = false; first.textContent = second.textContent; second.parentNode.remove() })</script>`);
    await t.refused('OUTCOME_UNKNOWN', /Feed cat/, 'check', { target: 'li:first-child input' });
    await t.open('<p><label><input type=checkbox onchange="this.closest(`p`).remove()"> Feed cat</label></p>');
    assert.match(await check(t, 'input'), /^Checked/);
  },
  async 'says that a check waits for its confirm'(t) {
    await t.open(`<input type=checkbox onclick="return confirm('Make it public?')">`);
    assert.match(await check(t, 'input'), /depends on the answer[\s\S]*Make it public/);
    await t.do('dialog', { response: 'dismiss' });
  },
  async 'takes no class name for proof of a state'(t) {
    await t.open(
      `<div id=s class=ui-switch style="width:40px;height:20px" onclick="report(this.classList.toggle('is-on'))"></div>`,
    );
    await t.refused('OUTCOME_UNKNOWN', /now has the class "is-on"/, 'check', { target: '#s' });
    await t.refused('NOT_APPLIED', /was not clicked/, 'check', { target: '#s' });
    t.happened('true');
  },
};
