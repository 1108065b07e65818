import assert from 'node:assert/strict';
import { button } from '../user.js';

export const clicking = {
  async 'names what covers the target, in its own frame or an outer one'(t) {
    const cover = `<div id=consent style="position:fixed;inset:0;background:#0008" onclick="report('cover')"><p>We use cookies</div>`;
    for (const html of [button('Buy'), `<iframe src="${t.serve(button('Buy'))}"></iframe>`]) {
      await t.open(html + cover);
      await t.refused('NOT_OPERABLE', /covered by div#consent "We use cookies"/, 'click', { target: t.ref('Buy') });
    }
    t.happened();
  },
  async 'refuses what is disabled'(t) {
    await t.open(
      `${button('A', 'disabled')}${button('B', 'aria-disabled=true')}<fieldset disabled>${button('C')}</fieldset>`,
    );
    for (const name of 'ABC') await t.refused('NOT_OPERABLE', /disabled/, 'click', { target: t.ref(name) });
    t.happened();
  },
  async 'waits for a target to appear, be enabled and be uncovered'(t) {
    await t.open(`<div id=w></div><div id=c style="position:fixed;inset:0"></div>`);
    await t.js(
      `setTimeout(() => { w.innerHTML = ${JSON.stringify(button('Buy', 'id=b disabled'))}; setTimeout(() => (b.disabled = false), 100); setTimeout(() => c.remove(), 200) }, 600); 0`,
    );
    await t.click('#b');
    t.happened('Buy');
  },
  async 'scrolls past sticky bars, and inside panes'(t) {
    const gap = '<div style="height:3000px"></div>';
    for (const html of [
      `<div style="position:fixed;inset:0 0 auto;height:65vh;background:#eee"></div>${gap}${button('Buy')}${gap}`,
      `<div style="position:fixed;inset:auto 0 0;height:65vh;background:#eee"></div>${gap}${button('Buy')}${gap}`,
      `<style>*{scroll-behavior:smooth}</style>${gap}<div style="height:100px;width:200px;overflow:auto">${gap}<div style="margin-left:900px">${button('Buy')}</div></div>`,
    ]) {
      await t.open(html);
      await t.click('button');
      t.happened('Buy');
    }
  },
  async 'picks a point that is on an oddly shaped target'(t) {
    await t.open(`<p style="width:200px;line-height:60px">Some words before <a href=# onclick="report('wrapped')">a link that</a>
      <div style="position:relative">${button('Half', 'style="width:200px;height:60px"')}<div style="position:absolute;inset:0 auto 0 40px;width:300px"></div></div>
      <div id=card style="cursor:pointer;display:grid;place-items:center;width:200px;height:90px" onclick="report(event.target.localName)"><button>Inner</button></div>
      <svg width=100 height=100><circle id=ring cx=50 cy=50 r=40 fill=none stroke=red stroke-width=16 onclick="report('ring')"/></svg>`);
    for (const target of ['a', t.ref('Half'), '#card', '#ring']) await t.click(target);
    t.happened('wrapped', 'Half', 'div', 'ring');
  },
  async 'waits for a moving target'(t) {
    await t.open(`<style>@keyframes in { from { translate: 600px } }</style>${button('Buy', 'id=b')}`);
    await t.js(`b.style.animation = 'in 1.2s linear'; b.onclick = () => report(getComputedStyle(b).translate); 0`);
    await t.click('#b');
    t.happened('none');
  },
  async 'keeps a click from what slips under the mouse'(t) {
    await t.open(
      `<div id=w onpointerover="this.onpointerover = null; this.prepend(this.lastChild)">${button('Keep', 'style="width:99px"')}${button('Erase', 'style="width:99px"')}</div>`,
    );
    await t.click(t.ref('Keep'));
    t.happened('Keep');
  },
  async 'clicks a button that a blur pushes away'(t) {
    await t.open(
      `<input aria-label=Name onblur="e.hidden = false"><p id=e hidden style="height:90px">Check this</p><div>${button('Save')}</div>`,
    );
    await t.type(t.ref('Name'), 'x');
    await t.click(t.ref('Save'));
    t.happened('Save');
  },
  async 'double-clicks, right-clicks and holds modifiers'(t) {
    await t.open(
      `<button ondblclick="report('double')" oncontextmenu="report('right'); return false" onclick="event.shiftKey && report('shift ' + event.isTrusted)">B</button>`,
    );
    await t.click('button', { double: true });
    await t.click('button', { right: true });
    await t.click('button', { modifiers: ['Shift'] });
    t.happened('double', 'right', 'shift true');
  },
  async 'clicks a position, in the pixels of a screenshot'(t) {
    await t.open(
      `<body style="margin:0"><canvas style="margin:50px" onclick="report([event.offsetX, event.offsetY])"></canvas><div style="zoom:2;transform:scale(1.5);transform-origin:0 0">${button('Zoomed')}</div>`,
    );
    await t.do('click', { x: 70, y: 80 });
    await t.click('canvas', { x: 5, y: 6 });
    await t.click(t.ref('Zoomed'));
    t.happened('20,30', '5,6', 'Zoomed');
    await t.refused('INVALID_INPUT', /outside the viewport/, 'click', { x: 5000, y: 1 });
    const png = Buffer.from((await t.perform('screenshot')).data.base64, 'base64');
    assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], await t.js('[innerWidth, innerHeight]'));
  },
  async 'says when a click changed nothing'(t) {
    await t.open('<button>Dead</button>');
    assert.match(await t.click('button'), /Nothing on the page changed/);
  },
  async 'shows what a hover reveals'(t) {
    await t.open(
      `<style>li a { display: none } li:hover a { display: inline }</style><p style="height:200px"><ul><li id=m>Menu <a href=# onclick="report('item')">Item</a></ul>`,
    );
    assert.match(await t.do('hover', { target: '#m' }), /\+ .*\[e\d+ link "Item"\]/);
    await t.click('text=Item');
    t.happened('item');
  },
  async 'checks styled inputs, and reads them back'(t) {
    await t.open(`<input id=a type=checkbox hidden><label for=a>Hidden <a href=/nowhere>terms of use and more</a></label>
      <label><input id=b type=checkbox style="position:absolute;opacity:0;z-index:-1"><span style="background:#ddd">Behind</span></label>
      <span role=switch aria-checked=false onclick="this.ariaChecked = this.ariaChecked !== 'true'">Switch</span>
      <label><input type=checkbox onclick="return false"> Stuck</label><label><input type=radio checked> Only</label>`);
    for (const target of ['#a', t.ref('Behind'), t.ref('Switch')])
      assert.match(await t.do('check', { target }), /^Checked [^\n]*$/);
    assert.match(await t.do('check', { target: '#a' }), /already checked/);
    await t.do('uncheck', { target: '#b' });
    assert.deepEqual(await t.js(`[a.checked, b.checked, document.querySelector('[role]').ariaChecked]`), [
      true,
      false,
      'true',
    ]);
    await t.refused('NOT_APPLIED', /it is unchecked/, 'check', { target: t.ref('Stuck') });
    await t.refused('NOT_APPLIED', /cannot be unchecked/, 'uncheck', { target: t.ref('Only') });
    await t.refused('NOT_APPLIED', /not a checkbox/, 'check', { target: 'a' });
  },
  async 'drags with HTML drag and drop'(t) {
    await t.open(`<div id=a draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div><p id=n>Nowhere</p><div style="height:1500px"></div>
      <div id=b style="height:80px" ondragover="return false" ondrop="report(event.dataTransfer.getData('text')); return false">Done</div>`);
    await t.refused('NOT_APPLIED', /ignored the drag/, 'drag', { from: '#a', to: '#n' });
    await t.do('drag', { from: t.ref('Card'), to: '#b' });
    t.happened('card');
    // A page may act on a drop without cancelling the event.
    await t.js(`void (b.ondrop = () => void report('uncancelled'))`);
    await t.do('drag', { from: '#a', to: '#b' });
    t.happened('uncancelled');
  },
  async 'drags with the pointer'(t) {
    await t.open(`<div id=a style="user-select:none">Card</div><div id=b style="margin-top:200px;height:80px">Done</div><script>let held, moves = 0;
      a.onpointerdown = () => (held = true); onpointermove = () => held && moves++; b.onpointerup = () => moves > 2 && b.append(a)</script>`);
    await t.do('drag', { from: '#a', to: '#b' });
    assert.equal(await t.js('a.parentNode.id'), 'b');
  },
  async 'scrolls the pane that a person would, and says how far and what is left'(t) {
    const rows = Array.from({ length: 200 }, (_, n) => `<p>Row ${n}`).join('');
    await t.open(
      `<body style="margin:0;overflow:hidden;display:flex"><nav id=n style="width:150px;height:400px;overflow:auto">${rows}</nav><main id=m style="flex:1;height:100vh;overflow:auto">${rows}</main>`,
    );
    assert.match(t.seen, /\[e\d+ scrollable more below\]/);
    const { data, message } = await t.perform('scroll', { direction: 'down' });
    assert.deepEqual(await t.js('[n.scrollTop, Math.round(m.scrollTop)]'), [0, data.moved]);
    assert.match(message, /^Scrolled down \d+ px\. There is \d+ px more\.$/);
    assert.match(
      await t.do('scroll', { direction: 'bottom', target: '#n' }),
      /That is the end\.\nOn screen now:[\s\S]*Row 199/,
    );
    assert.match(await t.do('scroll', { direction: 'down', target: '#n' }), /^Did not scroll/);
  },
  async 'scrolls a frame that fills the page, and reports a feed that grew'(t) {
    const feed = t.serve(
      `<div id=f style="height:2000px"></div><script>onscroll = () => (f.style.height = '9000px')</script>`,
    );
    await t.open(
      `<body style="margin:0"><iframe src="${feed}" style="display:block;border:0;width:100%;height:100vh"></iframe>`,
    );
    const { data } = await t.perform('scroll', { direction: 'bottom' });
    assert(data.moved > 1000 && data.more);
  },
  async 'refuses the label of a disabled field'(t) {
    await t.open(
      '<fieldset disabled><label id=a>Name <input></label><label id=b><input type=checkbox> Gift</label></fieldset>',
    );
    await t.refused('NOT_OPERABLE', /is disabled/, 'type', { target: '#a', text: 'Ada' });
    await t.refused('NOT_OPERABLE', /is disabled/, 'click', { target: '#b' });
  },
  async 'unchecks a box that is mixed'(t) {
    await t.open('<input id=all type=checkbox><script>all.indeterminate = true</script>');
    await t.do('uncheck', { target: '#all' });
    assert.deepEqual(await t.js('[all.checked, all.indeterminate]'), [false, false]);
  },
  async 'checks a box that sends its frame to another page'(t) {
    const form = t.serve(
      `<form action="${t.serve('<p>Filtered')}"><input type=checkbox aria-label=New onchange="form.submit()"></form>`,
    );
    await t.open(`<iframe src="${form}"></iframe>`);
    assert.match(await t.do('check', { target: t.ref('New') }), /Filtered/);
  },
  async 'says why the browser did not send a form'(t) {
    await t.open(`<form onsubmit="report('sent'); return false"><input id=m aria-label=Mail type=email required>
      <input id=k name=token required hidden><button>Send</button></form>`);
    assert.match(await t.click('button'), /form was not sent, because of the field "Mail": \w/);
    assert.match(
      await t.type('#m', 'ada@example.com', { submit: true }),
      /not sent, because of the hidden field "token"/,
    );
    t.happened();
    await t.js(
      'm.form.noValidate = true; m.form.addEventListener("submit", () => setTimeout(() => k.checkValidity())); 0',
    );
    assert.doesNotMatch(await t.click('button'), /not sent/);
    t.happened('sent');
  },
};
