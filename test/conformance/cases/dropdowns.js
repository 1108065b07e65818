import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { button } from '../user.js';

const WIDGET = readFileSync(new URL('../widgets/virtual-select.js', import.meta.url), 'utf8');
const TEAMS = [...'ABCDEFGHIJKLMNOPQR'].map((letter) => `Team ${letter}`);

const open = (t, settings = {}, html = '<h1>Form</h1>') =>
  t.open(
    `${html}<script>${WIDGET}; virtualSelect('team', 'Team', ${JSON.stringify(TEAMS)}, ${JSON.stringify(settings)})</script>`,
  );

const PINHOLE = 'position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)';
const BOX = 'position:relative;display:flex;width:200px;height:30px;border:1px solid;cursor:pointer';

export const dropdowns = {
  async 'judges typed text by leaving the field when its list holds only a note'(t) {
    for (const note of ['<li role=option>Nichts gefunden', '<li role=option id=n aria-disabled=true>Kein Ulm']) {
      await t.open(`<input role=combobox aria-label=Ort aria-controls=notes aria-expanded=true oninput="notes.hidden = false"
        onblur="value = ''; notes.hidden = true"><ul id=notes role=listbox hidden>${note}</ul>`);
      await t.refused('NOT_APPLIED', /dropped the text/, 'type', { target: t.ref('Ort'), text: 'Ulm' });
    }
  },
  async 'shows and works a dropdown whose combobox is clear, or is clipped inside its box'(t) {
    const link = 'role=combobox aria-label=Size aria-controls=list';
    for (const inside of [
      `<span ${link} id=shown style="opacity:0;flex:1">&nbsp;</span>`,
      `<div style="${PINHOLE}"><input ${link} readonly style="transform:scale(0)"></div><div id=shown></div>`,
    ]) {
      await t.open(`<div style="${BOX}" onclick="list.hidden = false">${inside}</div><ul id=list role=listbox hidden>
        <li role=option onclick="shown.textContent = 'Large'; shown.style.opacity = 1; list.hidden = true">Large</ul>`);
      assert.equal(t.body(), '[e combobox "Size"]');
      await t.select(t.ref('Size'), 'Large');
      assert.equal(t.body(await t.look()), '[e combobox "Size" ="Large"]');
    }
  },
  async 'shows the hidden inputs of code boxes and a slider, and no trap for bots'(t) {
    const boxes = '<span style="flex:1;border:1px solid"></span>'.repeat(4);
    await t.open(`<div style="${BOX};cursor:auto">${boxes}<input aria-hidden=true tabindex=-1 style="opacity:0;width:9px">
        <input aria-label=Code autocomplete=one-time-code
        style="${PINHOLE};opacity:0;pointer-events:none" oninput="if (value.length === 4) report(value)"></div>
      <div style="${BOX};cursor:auto">${boxes}<input aria-label=PIN
        style="position:absolute;width:100%;height:100%;box-sizing:border-box;opacity:0"></div>
      <div style="${BOX};cursor:auto"><div style="${PINHOLE}"><input type=range aria-label=Level></div></div>
      <div><input aria-label=Trap style="position:absolute;opacity:0"></div>
      <div style="height:0;overflow:hidden"><input type=range aria-label=Folded></div>`);
    assert.equal(t.body(), '[e textbox "Code"]\n[e textbox "PIN"]\n[e slider "Level" ="50"]');
    await t.type(t.ref('Code'), '4711');
    t.happened('4711');
  },
  async 'runs a command of a menu whose rows have no role'(t) {
    await t.open(`<button aria-haspopup=menu onclick="rows.hidden = false">More</button>
      <div id=rows hidden><div onclick="report('archived'); rows.hidden = true">Archive</div></div>`);
    await t.select(t.ref('More'), 'Archive');
    t.happened('archived');
  },
  async 'does not take tags with the role of options for the open list'(t) {
    await t.open(`<div style="display:flex"><div id=tags role=listbox></div>
      <input role=combobox aria-label=Stops onclick="window.list.hidden = false"></div>
      <ul id=list role=listbox hidden style="margin-top:200px"><li role=option>Ulm<li role=option>Graz</ul>
      <script>list.onclick = ({ target }) => { report(target.textContent); tags.append(target); list.hidden = true }</script>`);
    const ref = t.ref('Stops');
    await t.select(ref, ['Ulm', 'Graz']);
    t.happened('Ulm', 'Graz');
  },
  async 'reads rows that are sliding into a new order in that order'(t) {
    for (const place of ['transform = "translateY(" + y + "px)"', 'top = y + "px"']) {
      await t.open(`<style>p { position: absolute; transition: all 600s }</style><div><p id=a>Ulm<p id=b>Graz</div>
        <script>function put(row, y) { row.style.${place} }; put(a, 0); put(b, 40)</script>`);
      await t.js('put(a, 40); put(b, 0)');
      assert.equal(t.body(await t.look()), 'Graz\nUlm');
    }
  },
  async 'gives a ref to a list that is a field of its own'(t) {
    await t.open(`<div role=listbox aria-label=Town><div role=option onclick="ariaSelected = true">Ulm</div></div>`);
    await t.select(t.ref('Town'), 'Ulm');
    assert.equal(t.body(await t.look()), '[e listbox "Town"]\n[e option "Ulm" selected]');
  },
  async 'reads a custom dropdown as one control, whose ref outlasts each choice'(t) {
    await open(t);
    assert.equal(t.body(), '# Form\n[e combobox "Team" hint "Choose"]');
    const ref = t.ref('Team');
    for (const option of ['Team P', 'Team B']) {
      await t.select(ref, option);
      assert.equal((await t.look()).split('\n').at(-1), `[${ref} combobox "Team" ="${option}"]`);
    }
    t.happened('Team P', 'Team B');
  },
  async 'takes no words beside a dropdown for its value'(t) {
    await t.open('<div style="border:1px solid">Alice <input role=combobox aria-label=Role style="border:0"></div>');
    assert.equal(t.body(), 'Alice [e combobox "Role"]');
  },
  async 'keeps a dropdown that is labelled by its own value under one name'(t) {
    await t.open('<b id=l>Size</b> <span role=combobox aria-labelledby="l v"><span id=v>Small</span></span>');
    const ref = t.ref('Size');
    await t.js('v.textContent = "Large"');
    assert.match(await t.look(), new RegExp(`${ref} combobox "Size" ="Large"`));
  },
  async 'adds to a dropdown that takes several, and takes nothing out'(t) {
    await open(t, { several: true, filters: true });
    const ref = t.ref('Team');
    await t.select(ref, ['Team A', 'Team Q']);
    await t.select(ref, 'Team A');
    await t.refused('NOT_FOUND', /no option/, 'select', { target: ref, option: 'Nobody' });
    t.happened('Team A', 'Team A+Team Q');
    assert.equal(t.body(await t.look()), '# Form\n[e combobox "Team" ="Team A, Team Q"]');
  },
  async 'lists every option of a virtual list, and leaves it shut and unfiltered'(t) {
    for (const filters of [false, true]) {
      const before = await open(t, { filters });
      const all = new RegExp(`It offers ${TEAMS.map((team) => `"${team}"`).join(', ')}\\.$`);
      await t.refused('NOT_FOUND', all, 'select', { target: t.ref('Team'), option: 'Nobody' });
      assert.equal(await t.look(), before);
    }
  },
  async 'keeps the choice of an autocomplete that has no such option'(t) {
    await t.open(`<input id=i type=search role=combobox aria-label=Town value=Oslo onclick="l.hidden = false"
      oninput="if (!value) report('dropped')"><ul id=l hidden><li role=option>Oslo</ul>
      <script>i.onkeydown = (event) => { if (event.key === 'Escape') { event.preventDefault(); l.hidden = true } }</script>`);
    await t.refused('NOT_FOUND', /Only a part/, 'select', { target: '#i', option: 'Rome' });
    assert.deepEqual(await t.js('[i.value, l.hidden]'), ['Oslo', true]);
    t.happened();
  },
  async 'reads tags as a value, and a prompt as none'(t) {
    await t.open(`<div style="border:1px solid"><span style="background:#eee"><span>Oslo</span><i>×</i></span>
      <input role=combobox aria-label=Towns style="border:0"></div>
      <button role=combobox aria-label=Size data-placeholder>Pick</button>`);
    assert.match(t.body(), /"Towns" ="Oslo"\][^O]*"Size" hint "Pick"/);
  },
  async 'chooses in a select that lies under the dropdown drawn for it'(t) {
    await t.open(`<label for=s>Towns</label><select id=s multiple onchange="report(value)"
      style="position:absolute;width:1px;height:1px;border:0;padding:0;clip-path:inset(50%)"><option>Oslo</select><span
      role=combobox style="position:relative;display:inline-block;width:200px;height:30px"></span>`);
    await t.select('#s', 'Oslo');
    t.happened('Oslo');
  },
  async 'says so when it could read only a part of a list'(t) {
    await open(t, { frozen: true });
    await t.refused('NOT_FOUND', /Only a part of its list/, 'select', { target: t.ref('Team'), option: 'Team R' });
  },
  async 'shows the rows of an open list as options, and follows the arrow keys and the wheel'(t) {
    await open(t);
    const ref = t.ref('Team');
    await t.click(ref);
    assert.deepEqual(
      t
        .body(await t.look())
        .split('\n')
        .slice(2),
      ['[e scrollable more below, partly drawn]', ...TEAMS.slice(0, 6).map((team) => `[e option "${team}"]`)],
    );
    assert.match(await t.do('press', { key: 'ArrowDown' }), /highlighted "Team B"/);
    assert.match(await t.do('scroll', { direction: 'down', target: 'option "Team B"' }), /Scrolled down[\s\S]*Team H/);
    assert.match(await t.do('scroll', { direction: 'down', target: ref }), /Scrolled down[\s\S]*Team M/);
    assert.match(await t.click('option "Team K"'), /^Clicked \[e\d+ option "Team K"\]\./);
    t.happened('Team K');
  },
  async 'turns the wheel over a box that clips its content, and scrolls the page if the box ignores it'(t) {
    const box = (id) => `<div id=${id} style="height:100px;overflow:hidden"><p style="height:900px">${id}</p></div>`;
    await t.open(`${box('moves')}${box('stays')}<div style="height:3000px"></div>
      <script>moves.onwheel = (event) => { event.preventDefault(); moves.scrollTop += event.deltaY }</script>`);
    assert.equal(t.body(), '[e scrollable more below]\nmoves\nstays');
    await t.do('scroll', { direction: 'down', target: '#moves p', pixels: 60 });
    await t.do('scroll', { direction: 'down', target: '#stays p', pixels: 50 });
    assert.deepEqual(await t.js('[moves.scrollTop, stays.scrollTop, scrollY]'), [60, 0, 50]);
  },
  async 'knows a modal whatever floats over it'(t) {
    await open(
      t,
      {},
      `<p>Team B</p>${button('Behind')}<div style="position:fixed;inset:0;background:#0008"></div>
      <div role=dialog aria-labelledby=h style="position:fixed;inset:calc(50% - 90px) calc(50% - 150px);background:#fff"><div id=h>Edit Ada</div></div>`,
    );
    const dialog = t.ref('Edit Ada');
    assert.equal(t.body(await t.look({ scope: dialog })), '[e dialog "Edit Ada"]\n[e combobox "Team" hint "Choose"]');
    assert.doesNotMatch(await t.click('"Team"'), /closed|Behind/);
    await t.click('text=Team B');
    t.happened('Team B');
    await t.js(`document.body.insertAdjacentHTML('beforeend', '<div style="position:fixed;inset:0"></div>')`);
    assert.match(await t.look(), /dialog "Edit Ada"/);
    assert.doesNotMatch(t.seen, /Behind/);
  },
  async 'takes no other option for the one whose name it contains'(t) {
    await t.open(`<div><button id=b role=combobox onclick="l.hidden = false">Female</button></div>
      <ul id=l hidden onclick="hidden = true"><li role=option>Female<li role=option>Male</ul>`);
    await t.refused('NOT_APPLIED', /does not show as chosen/, 'select', { target: '#b', option: 'Male' });
    await t.select('#b', 'Female');
  },
  async 'closes a list that takes several, and not the dialog around it'(t) {
    const dialog = `<div role=dialog style="height:300px" onkeydown="if (event.key === 'Escape') report('closed')"></div>`;
    for (const html of ['<h1>Form</h1>', dialog]) {
      await open(t, { several: true }, html);
      await t.select(t.ref('Team'), ['Team A', 'Team B']);
      assert.equal(await t.js('team.ariaExpanded'), 'false');
      t.happened('Team A', 'Team A+Team B');
    }
  },
  async 'leaves a list open while its choice waits to be applied, and says so'(t) {
    await t.open(`<button id=b onclick="l.hidden = false" onkeydown="report('cancelled')">Towns</button>
      <div id=l hidden role=listbox aria-multiselectable=true><p role=option onclick="this.ariaSelected = true">Oslo</p>${button('Apply')}</div>`);
    assert.match(await t.select('#b', 'Oslo'), /still open/);
    t.happened();
  },
};
