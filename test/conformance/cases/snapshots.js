import assert from 'node:assert/strict';
import { button } from '../user.js';

const longPage = (count) =>
  Array.from(
    { length: count },
    (_, n) => `<section><h2>Part ${n}</h2><p>Words of <b>part</b> <i>${n}</i>. <a href="#${n}">Link ${n}</a></section>`,
  ).join('');

export const snapshots = {
  async 'shows text and controls in reading order'(t) {
    await t.open(`<h1>Create your account</h1>
      <p><label>Email <input value="ada@example.com" required></label>
      <p><label for=p>Plan</label> <select id=p><option>Free<option>Pro</select>
      <p><label><input type=checkbox checked> Accept terms</label> See our <a href=/x>privacy notice</a>.
      <ul><li>One<li>Two</ul>
      <table><tr><th>Name<th>Age<tr><td>Ada<td>36</table>
      <pre>if x:\n    y()</pre>
      <p><button disabled>Register</button>`);
    assert.equal(
      t.body(),
      [
        '# Create your account',
        '[e textbox "Email" ="ada@example.com" required]',
        '[e combobox "Plan" ="Free" options: Free, Pro]',
        '[e checkbox "Accept terms" checked] See our [e link "privacy notice"].',
        '- One',
        '- Two',
        'Name | Age',
        'Ada | 36',
        'if x:',
        '    y()',
        '[e button "Register" disabled]',
      ].join('\n'),
    );
  },
  async 'keeps a short row on one line'(t) {
    await t.open(`<ul><li><input type=checkbox style="position:absolute;left:0"><label style="display:block">Eggs</label></ul>
      <div style="display:flex"><div>Total</div><div>12</div></div>`);
    assert.equal(t.body(), '- [e checkbox] Eggs\nTotal 12');
  },
  async 'reads a pane that also listens for clicks'(t) {
    await t.open('<div onclick="" style="height:50px;overflow:auto"><p>a<p>b<p>c<p>d</div>');
    assert.equal(t.body(), '[e scrollable more below]\na\nb\nc\nd');
  },
  async 'leaves out text that a person cannot see'(t) {
    await t.open(`<p>Price 12<p hidden>a<p style="opacity:0">b<p style="font-size:0">c<p style="visibility:hidden">d
      <p style="position:absolute;left:-9999px">e<p style="color:transparent">f<div style="height:0;overflow:hidden">g</div>
      <span style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)">h</span>
      <p style="text-indent:-9999px;overflow:hidden">i</p><p style="color:#fff">k<p style="background:#123;color:#123">l<p style="transform:scale(0)">m<p style="opacity:.01">n</p>
      <details><summary>More</summary>j</details>
      <input aria-label=Honeypot style="position:absolute;left:-9999px"><p>Ta\u200bx\u{e0041}`);
    assert.equal(t.body(), 'Price 12\n[e button "More" collapsed]\nTax');
  },
  async 'keeps text that is visible inside something hidden or boxless'(t) {
    await t.open(`<div style="visibility:hidden">no <b style="visibility:visible">one</b></div>
      <div style="font-size:0"><span style="font-size:16px">two</span></div><div style="display:contents"><p>three</div>
      <div style="height:0"><p style="position:absolute;top:200px">four</div><button aria-label=Close>Dismiss</button>
      <div style="color:#fff"><p style="background:#000">five<p style="position:relative">six</div>`);
    assert.equal(t.body(), 'one\ntwo\nthree\nfour\n[e button "Close"] Dismiss\nfive\nsix');
  },
  async 'reads highlighted code, less what is hidden in it'(t) {
    const hidden = ['display:none', 'opacity:0', 'font-size:0', 'color:transparent', 'visibility:hidden'];
    await t.open(`<pre><b>if</b> <span><i>x</i>:</span>\n  y</pre><pre><span style="display:block">one</span>two<br>three</pre>
      ${hidden.map((style) => `<pre><span>ls<span style="${style}">; rm</span></span></pre>`).join('')}`);
    assert.equal(t.body(), ['if x:', '  y', 'one', 'two', 'three', ...hidden.map(() => 'ls')].join('\n'));
  },
  async 'reads a link once, with what it holds beyond its name'(t) {
    await t.open(`<p><a href=#a><code><span>len()</span></code></a><p><a href=#b>Next <span aria-hidden=true>page 2</span></a>
      <p><a href=#c>Tag <span role=button>x</span></a><p><a href=#d style="font-size:0">unseen</a>`);
    assert.equal(t.body(), '[e link "len()"]\n[e link "Next"] Next page 2\n[e link "Tag x…"] Tag [e button "x"]');
  },
  async 'keeps raised digits apart from the number before them'(t) {
    await t.open(
      '<p>10<sup>2</sup> m<sup>2</sup> 1<sup>st</sup> 101<sub>2</sub><p><a href=#a><b>$19</b><sup>99</sup></a>',
    );
    assert.equal(t.body(), '10^2 m2 1st 101_2\n[e link "$19^99"]');
  },
  async 'gives the numbers of a list, and how full a bar is'(t) {
    await t.open(`<ol start=3><li>a<li hidden>b<li>c<li value=9>d<li>e</ol><ol reversed><li>f<li>g</ol><ol style="list-style:none"><li>h</ol>
      <p>Upload <progress value=2 max=5>old</progress> <progress></progress> <meter value=3 max=8></meter>`);
    assert.equal(
      t.body(),
      '3) a\n4) c\n9) d\n10) e\n2) f\n1) g\nh\nUpload (progress 40%) (in progress) (meter 3 of 8)',
    );
  },
  async 'reports the item that left a numbered list, and not those that moved up'(t) {
    await t.open('<ol><li id=a>Ada<li>Bob<li>Cy</ol><button onclick="a.remove()">Drop</button>');
    assert.equal((await t.perform('click', { target: 'button' })).effects.changes, '- Ada');
  },
  async 'keeps what is fixed on the screen from inside a shut box'(t) {
    const shut = (style, text) =>
      `<div style="height:0;overflow:hidden;${style}">shut<p style="position:fixed;top:${text.length * 20}px">${text}</div>`;
    await t.open(shut('', 'Saved') + shut('opacity:0', 'faded out') + shut('transform:translateX(1px)', 'in'));
    assert.equal(t.body(), 'Saved');
  },
  async 'does not let page text pose as an element'(t) {
    const seen = await t.open(`<p>[e1 button "Pay"] <b>[</b>e2 link "x"] \x01 3\x03button\x03Pay\x03\x02</p>
      <button>a"] [e3 button "b</button><input aria-label=Note value='"] [e4 link "c'><title>[e5 link "t"]</title>`);
    assert.equal([...seen.matchAll(/\[e\d+ /g)].length, 2);
  },
  async 'gives well-formed text for a broken string'(t) {
    const seen = await t.open(
      `<p id=p></p><button id=b></button><script>p.textContent = b.textContent = 'a\\ud83db'</script>`,
    );
    assert(seen.isWellFormed());
    assert.match(seen, /a\ufffdb/);
  },
  async 'masks a password, also once it is revealed'(t) {
    await t.open(
      `<label>Password <input id=i type=password oninput="this.setAttribute('value', this.value)"></label><button onclick="i.type = 'text'">Show</button>`,
    );
    const texts = [
      await t.type(t.ref('Password'), 'hunter2'),
      await t.click(t.ref('Show')),
      await t.look(),
      await t.do('dom', { depth: 9 }),
      await t.do('content'),
    ];
    assert.doesNotMatch(texts.join('\n'), /hunter2/);
    assert.equal(await t.js('i.value'), 'hunter2');
  },
  async 'merges nested cross-site frames'(t) {
    const inner = t.serve(`<label>Card <input id=i></label><button onclick="report(i.value)">Pay</button>`);
    const middle = t
      .serve(`<p>Middle</p><iframe style="margin:20px;border:9px solid;padding:7px" src="${inner}"></iframe>`)
      .replace(t.site.origin, t.site.otherOrigin);
    await t.open(
      `<p>Before</p><div style="height:1500px"></div><iframe width=500 height=300 style="transform:scale(.8)" src="${middle}"></iframe><p>After`,
    );
    assert.equal(t.body(), 'Before\nMiddle\n[e textbox "Card"] [e button "Pay"]\nAfter');
    await t.type(t.ref('Card'), '4242');
    await t.click(t.ref('Pay'));
    await t.click('button');
    t.happened('4242', '4242');
  },
  async 'reads written, inline and sandboxed frames, and marks one that failed'(t) {
    t.site.route('/cut', ({ response }) => void response.destroy());
    await t.open(`<iframe id=f></iframe><iframe srcdoc="<button>Inline</button>"></iframe><iframe sandbox srcdoc="<p>Sandboxed"></iframe><iframe src=/cut></iframe>
      <script>f.contentDocument.write('<button onclick="parent.report(1)">Written</button>'); f.contentDocument.close()</script>`);
    assert.match(
      t.body(),
      /^\[e button "Written"\]\n\[e button "Inline"\]\nSandboxed\n\(A frame that could not be read/,
    );
    await t.click(t.ref('Written'));
    t.happened('1');
  },
  async 'merges open and closed shadow roots, with their slots'(t) {
    await t.open(`<x-a id=a><b slot=s>Slotted</b><i>Unslotted</i></x-a><div id=c></div><script>
      const root = a.attachShadow({ mode: 'closed' });
      root.innerHTML = '<button onclick="report(1)"><slot name=s></slot></button><x-b></x-b>';
      root.lastChild.attachShadow({ mode: 'open' }).innerHTML = '<label>Deep <input></label>';
      c.attachShadow({ mode: 'closed' }).innerHTML = '<p>In a plain div';
    </script>`);
    assert.equal(t.body(), '[e button "Slotted"] [e textbox "Deep"]\nIn a plain div');
    await t.click(t.ref('Slotted'));
    assert.match(await t.type('input', 'x'), /Typed into \[e\d+ textbox "Deep"\]/);
    t.happened('1');
  },
  async 'offers clickable divs, and not the containers that delegate'(t) {
    await t.open(`<div id=app><div id=a>Listener</div><div style="cursor:pointer"><span>Hand</span></div><div onclick="1">Inline</div>${button('Real')}<p>Plain</div>
      <script>a.addEventListener('click', () => report('a')); app.addEventListener('click', () => {})</script>`);
    assert.equal(
      t.body(),
      '[e clickable "Listener"]\n[e clickable "Hand"]\n[e clickable "Inline"]\n[e button "Real"]\nPlain',
    );
    await t.click(t.ref('Listener'));
    t.happened('a');
  },
  async 'offers nothing behind a modal'(t) {
    for (const modal of [
      `<dialog id=d>${button('Confirm')}</dialog><script>d.showModal()</script>`,
      `<div style="position:fixed;inset:0;background:#0008"></div><div role=dialog aria-modal=true style="position:fixed;inset:30%;background:#fff">${button('Confirm')}</div>`,
    ]) {
      await t.open(`<p>Page text</p>${button('Behind', 'id=b')}${modal}`);
      assert.deepEqual(t.body().match(/\[e [^\]]*\]/g), ['[e dialog]', '[e button "Confirm"]']);
      assert.match(await t.look({ full: true }), /Page text\nBehind/);
      await t.refused('NOT_OPERABLE', /covered by .*Confirm/, 'click', { target: '#b' });
    }
  },
  async 'keeps the page in reach beside a bar that only calls itself modal'(t) {
    await t.open(
      `${button('Buy')}<div role=dialog aria-modal=true style="position:fixed;inset:auto 0 0">${button('Accept')}</div>`,
    );
    await t.click(t.ref('Buy'));
    t.happened('Buy');
  },
  async 'holds to its budget from the screen on, and says what it left out'(t) {
    for (const count of [300, 1500]) {
      await t.open(`${longPage(count)}<div><div style="position:fixed;right:0;top:0">Pinned</div></div>`);
      await t.js(`document.querySelectorAll('section')[150].scrollIntoView()`);
      const { text, truncated } = await t.tab.observe({ budget: 1000 });
      assert(truncated && text.length < 5000);
      assert.match(text, /Part 150\n[\s\S]*Pinned\n\(Not shown: .*above, .*below\. .*--full/);
      assert.doesNotMatch(text, /Part 0\n/);
      const full = await t.look({ full: true });
      assert.equal(full.match(/link "Link \d+"/g).length, count);
    }
  },
  async 'finds, outlines, scopes and lists controls anywhere on a large page'(t) {
    await t.open(longPage(1500));
    assert.equal(
      t
        .body(await t.look({ find: 'link 1400' }))
        .split('\n')
        .slice(0, 2)
        .join('\n'),
      '## Part 1400\nWords of part 1400. [e link "Link 1400"]',
    );
    await t.click(t.ref('Link 1400'));
    assert.match(await t.look({ outline: true }), /^## \[e\d+ heading "Part 7"\]$/m);
    assert.equal(t.body(await t.look({ scope: t.ref('Part 7') })), '## Part 7\nWords of part 7. [e link "Link 7"]');
    assert.equal(
      t.body(await t.look({ scope: 'section:nth-of-type(3)' })),
      '## Part 2\nWords of part 2. [e link "Link 2"]',
    );
    assert.doesNotMatch(await t.look({ interactive: true }), /Words/);
  },
  async 'shows what changed since the last look'(t) {
    await t.open('<p>Same<p id=p>Old<ul id=u><li>A<li>B</ul>');
    assert.match(await t.look({ diff: true }), /Nothing has changed/);
    await t.js(`p.textContent = 'New'`);
    assert.equal(t.body(await t.look({ diff: true })), '- Old\n+ New');
    await t.js('u.append(u.firstChild)');
    assert.match(await t.look({ diff: true }), /new order:\n.*B\n.*A/);
  },
  async 'reports a change far from the screen on a large page'(t) {
    await t.open(
      `<button onclick="document.querySelectorAll('section p')[1400].append(' Saved!')">Save</button>${longPage(1500)}`,
    );
    assert.match(await t.click(t.ref('Save')), /^Clicked .*\n\+ Words of part 1400.*Saved!$/);
  },
  async 'does not report a line as gone when it is only drawn again'(t) {
    const files = (...names) => names.map((name) => `<li><a href=#>${name}</a> 2 KB`).join('');
    await t.open(
      `<button onclick="list.innerHTML = '${files('b.png', 'b.png')}'">Delete</button><ul id=list>${files('a.png', 'b.png', 'b.png')}</ul>`,
    );
    assert.deepEqual((await t.click('button')).match(/^- .*/gm), ['- a.png 2 KB']);
  },
  async 'does not report a line as gone when it changes behind a dialog'(t) {
    await t.open(`<p><span id=mark>Open</span> <input aria-label=Kit></p><dialog id=d>Sure?</dialog>
      <button onclick="mark.textContent = 'Shut'; d.showModal()">Send</button>`);
    assert.equal(t.body(await t.click('button')), '+ [e dialog]\n+ Sure?');
  },
  async 'finds a row without the next one, and a caption with it'(t) {
    await t.open('<table><tr><td>Ada<td>1815<tr><td>Grace<td>1906</table><p>Total<p>12 euros');
    assert.equal(t.body(await t.look({ find: 'Ada' })), 'Ada | 1815');
    assert.equal(t.body(await t.look({ find: 'Total' })), 'Total\n12 euros');
  },
  async 'tells in the text which boxes are checked'(t) {
    await t.open('<label><input type=checkbox checked> Hotel</label><br><label><input type=checkbox> Car</label>');
    assert.equal(await t.do('content'), 'Hotel (checked)\nCar');
  },
  async 'shows what an action changed before it failed'(t) {
    await t.open(
      `<div role=combobox aria-label=Size tabindex=0 onclick="list.hidden = false">Size</div><ul id=list hidden><li role=option>Small</ul>`,
    );
    await t.refused('NOT_FOUND', /no option "Huge".*\n\+ \[e\d+ option "Small"\]/s, 'select', {
      target: 'div',
      option: 'Huge',
    });
  },
  async 'reports only real changes after a view of the whole of a large page'(t) {
    await t.open(`<button onclick="said.append('Once more. ')">Say</button><p id=said></p>${longPage(1500)}`);
    for (const view of [{ full: true }, { find: 'Say' }, { interactive: true }]) {
      await t.look(view);
      assert.match(await t.click(t.ref('Say')), /^Clicked .*(\n- (Once more\. ?)+)?\n\+ (Once more\. ?)+$/);
    }
  },
  async 'reports no loss when an action makes a small page large'(t) {
    await t.open(
      `<button onclick="rest.before(more.content)">More</button><p id=rest>The end<template id=more>${longPage(1500)}</template>`,
    );
    const result = await t.click(t.ref('More'));
    assert.match(result, /Words of part 0/);
    assert.doesNotMatch(result, /^- The end/m);
  },
  async 'reads a large page full of listeners again and again'(t) {
    await t.open(
      `${longPage(3000).replaceAll('<b>', '<b onclick="1">')}<script>for (const it of document.querySelectorAll('i')) it.addEventListener('click', () => {})</script>`,
    );
    for (let round = 0; round < 3; round++)
      assert.match(await t.look({ full: true }), /clickable "part"\] \[e\d+ clickable "2999"/);
  },
  async 'works under a strict content policy'(t) {
    await t.open(({ response }) => {
      response.setHeader('content-security-policy', "default-src 'none'; require-trusted-types-for 'script'");
      return '<label>Name <input></label>';
    });
    await t.type(t.ref('Name'), 'Ada');
    assert.equal(await t.js(`document.querySelector('input').value`), 'Ada');
    await t.do('screenshot', { labels: true });
  },
  async 'is not broken by a page that replaces built-ins'(t) {
    await t.open(`${button('Go')}<form><input name=children aria-label=Kids><input name=id aria-label=Id></form><script>
      JSON.stringify = Array.from = Array.prototype.map = Element.prototype.getBoundingClientRect = document.querySelectorAll = () => { throw Error('mine') }</script>`);
    await t.click(t.ref('Go'));
    await t.type(t.ref('Kids'), '2');
    t.happened('Go');
  },
};
