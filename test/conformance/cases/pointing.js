import assert from 'node:assert/strict';
import { openWidget } from '../libraries.js';
import { button } from '../user.js';

const open = (t, widget) => openWidget(t, 'pointing.jsx', widget);
const order = async (t) => (await t.js('state()')).join(' ');
const PAD = `<body style="margin:0"><canvas id=pad width=400 height=300 style="margin:40px"></canvas><script>seen = [];
  for (const type of ['pointerdown', 'pointermove', 'pointerup', 'wheel']) pad.addEventListener(type, (e) => {
    e.preventDefault();
    seen.push([type, Math.round(e.offsetX), Math.round(e.offsetY), e.shiftKey && 'shift', e.ctrlKey && 'control', e.deltaY].filter(Boolean).join(' ')) });
  onkeydown = onkeyup = (e) => seen.push(e.type + ' ' + e.code)</script>`;

async function sawInOrder(t, ...expected) {
  const seen = await t.js('seen.splice(0)');
  assert.deepEqual([...new Set(seen.filter((each) => expected.includes(each)))], expected, seen.join('\n'));
}

export const pointing = {
  async 'sorts a SortableJS list with HTML drag and drop, down and up'(t) {
    await open(t, 'sortable');
    await t.do('drag', { from: 'text=Porto', to: 'text=Faro' });
    assert.equal(await order(t), 'Braga Évora Faro Porto Tomar');
    await t.do('drag', { from: 'text=Tomar', to: 'text=Braga' });
    assert.equal(await order(t), 'Tomar Braga Évora Faro Porto');
    await open(t, 'locked');
    await t.refused('NOT_APPLIED', /Nothing moved/, 'drag', { from: 'text=Porto', to: 'text=Faro' });
  },
  async 'sorts a SortableJS list by its handle, and by nothing else'(t) {
    await open(t, 'handle');
    await t.refused('NOT_APPLIED', /by its handle/, 'drag', { from: 'text=Braga', to: 'text=Tomar' });
    await t.do('drag', { from: '[data-id=Braga] b', to: 'text=Tomar' });
    assert.equal(await order(t), 'Porto Évora Faro Tomar Braga');
  },
  async 'sorts a dnd kit row that wants the button held first'(t) {
    await open(t, 'chips');
    await t.do('drag', { from: t.ref('Faro'), to: t.ref('Braga') });
    assert.equal(await order(t), 'Porto Faro Braga Évora Tomar');
  },
  async 'drops on a dnd kit zone, and fails on one that is disabled'(t) {
    await open(t, 'shelves');
    await t.refused('NOT_APPLIED', /Nothing moved/, 'drag', { from: 'button', to: '#gesperrt' });
    await t.do('drag', { from: 'button', to: '#unten' });
    assert.equal(await t.js('state()'), 'unten');
  },
  async 'drags along a path and by an offset, with keys held'(t) {
    await t.open(PAD);
    await t.do('drag', {
      from: '#pad',
      start: '10,15',
      via: ['90,200', '300,20'],
      end: '350,250',
      modifiers: ['Shift'],
    });
    const stroke = ['pointerdown 10 15', 'pointermove 90 200', 'pointermove 300 20', 'pointerup 350 250'];
    await sawInOrder(t, 'keydown ShiftLeft', ...stroke.map((each) => `${each} shift`), 'keyup ShiftLeft');
    await t.do('drag', { from: '#pad', by: '-60,35', modifiers: ['Space'] });
    await sawInOrder(t, 'keydown Space', 'pointerdown 200 150', 'pointerup 140 185', 'keyup Space');
    await t.refused('INVALID_INPUT', /outside the viewport/, 'drag', { from: '#pad', by: '9000,0' });
    await t.refused('INVALID_INPUT', /second target, a position or an offset/, 'drag', { from: '#pad' });
    assert.deepEqual(await t.js('seen'), []);
  },
  async 'hovers and turns the wheel at a position'(t) {
    await t.open(PAD);
    await t.do('hover', { target: '#pad', x: 7, y: 9 });
    await t.do('hover', { x: 60, y: 70 });
    await t.do('wheel', { direction: 'up', target: '#pad', x: 30, y: 50, modifiers: ['Control'] });
    await sawInOrder(t, 'pointermove 7 9', 'pointermove 20 30', 'wheel 30 50 control -120');
  },
  async 'holds a press'(t) {
    await t.open(
      `<button onmousedown="since = Date.now()" onmouseup="report(Date.now() - since >= 390)">Record</button>`,
    );
    await t.click('button', { hold: 400 });
    t.happened('true');
  },
  async 'does not call a press a click when the release goes elsewhere'(t) {
    await t.open(`<div id=a onmousedown="this.style.marginTop = '200px'" onclick="report('a')">Runs off</div>
      <div id=w onmousedown="this.innerHTML = this.innerHTML"><button onclick="report('b')">Drawn anew</button></div>
      <div id=c onmousedown="this.outerHTML = '<p>Chosen'">Acts on the press</div>`);
    await t.refused('OUTCOME_UNKNOWN', /moved away before the release/, 'click', { target: '#a' });
    assert.doesNotMatch(await t.click('button').catch(String), /Clicked/);
    assert.match(await t.click('#c'), /^Pressed .*\+ Chosen/s);
    t.happened();
  },
  async 'gets past a Tippy tooltip that covers the next button'(t) {
    await open(t, 'tips');
    assert.match(await t.do('hover', { target: t.ref('Guardar') }), /Uma explicação/);
    await t.click(t.ref('Enviar'));
    t.happened('Enviar');
  },
  async 'does not click the line around a covered radio'(t) {
    await t.open(`<div onclick="report(event.target.localName)"><label><input type=radio> Weekly</label></div>
      <aside style="position:fixed;top:0;left:0;width:200px;height:90px;background:tan">Notice</aside>`);
    await t.refused('NOT_OPERABLE', /covered by aside/, 'click', { target: 'input' });
    t.happened();
  },
  async 'clicks thin lines and curves'(t) {
    await t.open(`<svg width=500 height=300 fill=none stroke=black onclick="report(event.target.id)"><line id=upright x1=20 x2=20 y1=9 y2=200 stroke-width=2 />
      <g transform="rotate(8)"><path id=curve d="M80 20 C400 0 60 300 470 190" stroke-width=2 /></g></svg>`);
    await t.click('#upright');
    await t.click('#curve');
    t.happened('upright', 'curve');
  },
  async 'clicks in frames that are turned or mirrored'(t) {
    const inner = t.serve(`${button('Near')}<p style="margin:60px 0 0 150px">${button('Far')}`);
    for (const style of ['transform:rotate(35deg)', 'scale:-1 1', 'rotate:90deg;zoom:.8']) {
      await t.open(`<div style="margin:150px;width:320px;${style}"><iframe src="${inner}"></iframe></div>`);
      await t.click(t.ref('Near'));
      await t.click(t.ref('Far'));
      t.happened('Near', 'Far');
    }
  },
};
