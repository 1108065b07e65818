import assert from 'node:assert/strict';

const field = (attributes, tag = 'input') => `<label>Field <${tag} id=i ${attributes}></${tag}></label>`;

async function typed(t, html, text) {
  await t.open(html);
  await t.type('#i', text);
  return t.js('i.value ?? i.innerText.trim()');
}

export const typing = {
  async 'says so when a written line break went in as two characters'(t) {
    await t.open(field('', 'textarea'));
    assert.match(await t.type('#i', 'one\\ntwo'), /went in as a backslash/);
    assert.doesNotMatch(await t.type('#i', 'one\ntwo'), /backslash/);
  },
  async 'replaces the content, with trusted events'(t) {
    assert.equal(
      await typed(t, field('value=old oninput="report(event.isTrusted)"'), 'Grüße 東京 🇵🇹'),
      'Grüße 東京 🇵🇹',
    );
    t.happened('true');
    assert.equal(await typed(t, field('value=old'), ''), '');
    assert.equal(await typed(t, field('type=email value=a@b.co'), 'c@d.co'), 'c@d.co');
    assert.equal(await typed(t, field('type=number value=3'), '-4.5'), '-4.5');
    assert.equal(await typed(t, field('', 'textarea'), 'one\n  two'), 'one\n  two');
    assert.equal(await typed(t, '<div id=i contenteditable><p>old <b>text</b></div>', 'new'), 'new');
    assert.equal(await typed(t, field('readonly onfocus="this.readOnly = false"'), 'x'), 'x');
  },
  async 'sets dates, times, colours and sliders'(t) {
    for (const [type, text] of Object.entries({
      date: '2027-05-06',
      time: '14:30',
      'datetime-local': '2027-05-06T14:30',
      color: '#ff8800',
      range: '70',
    })) {
      assert.equal(await typed(t, field(`type=${type} onchange="report(this.value)"`), text), text);
      t.happened(text);
    }
    await t.open(`<div id=i role=slider tabindex=0 aria-label=Volume aria-valuenow=5 style="height:20px"
      onkeydown="this.ariaValueNow = Math.min(9, +this.ariaValueNow + ({ ArrowRight: 1, ArrowLeft: -1 }[event.key] ?? 0))"></div>`);
    await t.type('#i', '2');
    assert.equal(await t.js('i.ariaValueNow'), '2');
    await t.refused('NOT_APPLIED', /holds "2", as before. It made "9"/, 'type', { target: '#i', text: '12' });
  },
  async 'refuses text that the field cannot hold, and leaves the field as it was'(t) {
    for (const [attributes, text, code, cause] of [
      ['readonly', 'new', 'NOT_OPERABLE', /read-only/],
      ['disabled', 'new', 'NOT_OPERABLE', /disabled/],
      ['maxlength=3', 'abcdef', 'NOT_APPLIED', /at most 3/],
      ['type=number', 'abc', 'NOT_APPLIED', /takes a number/],
      ['type=range', '500', 'NOT_APPLIED', /from 0 to 100/],
      ['', 'a\nb', 'NOT_APPLIED', /single line/],
      ['type=checkbox', 'on', 'NOT_APPLIED', /Use check/],
    ]) {
      await t.open(field(`value=7 ${attributes}`));
      await t.refused(code, cause, 'type', { target: '#i', text });
      assert.equal(await t.js('i.value'), '7');
    }
    await t.open(field('type=date'));
    await t.refused('NOT_APPLIED', /such as 2027-05-06/, 'type', { target: '#i', text: '06/05/2027' });
  },
  async 'fails when the page alters the text, now or after a render'(t) {
    for (const [handler, text] of [
      ["this.value = this.value.replace(/\\D/g, '')", '12.5'],
      ['this.value = this.value.slice(0, 3)', 'abcdef'],
      ["setTimeout(() => (this.value = ''), 100)", 'abc'],
    ]) {
      await t.open(field(`oninput="${handler}"`));
      await t.refused('NOT_APPLIED', /did not take the text: it holds "/, 'type', { target: '#i', text });
    }
  },
  async "allows for the page's own formatting, and reports it"(t) {
    await t.open(field(`oninput="this.value = this.value.replace(/\\D/g, '').replace(/(\\d{4})(?=\\d)/g, '$1 ')"`));
    assert.match(await t.type('#i', '4242424242424242'), /It reads "4242 4242 4242 4242"/);
    await t.open(field('type=email'));
    assert.match(await t.type('#i', 'nobody'), /finds it invalid/);
  },
  async 'types key by key where the page goes by keys'(t) {
    const mask = (listen) => `${field('')}<script>let digits = '';
      const show = () => (i.value = digits.replace(/^(\\d{3})(\\d+)/, '$1-$2'));
      ${listen}.addEventListener('keydown', (e) => {
        if (/^\\d$/.test(e.key)) digits += e.key; else if (e.key === 'Backspace') digits = digits.slice(0, -1); else return;
        e.preventDefault(); show();
      });
      i.oninput = show</script>`;
    for (const listen of ['i', 'document']) {
      assert.equal(await typed(t, mask(listen), '5550142'), '555-0142');
      await t.type('#i', '1234');
      assert.equal(await t.js('i.value'), '123-4');
    }
  },
  async 'fills split code boxes'(t) {
    const boxes = '<input maxlength=1 size=1>'.repeat(4);
    for (const advance of ['', 'setTimeout(() => event.target.nextSibling?.focus())']) {
      await t.open(`<div id=w oninput="${advance}">${boxes}</div>`);
      await t.type('input:first-child', '7315');
      assert.equal(await t.js(`[...w.children].map((box) => box.value).join()`), '7,3,1,5');
    }
  },
  async 'submits with Enter'(t) {
    await t.open(
      `<form action="${t.serve(({ url }) => `<h1>Found ${url.searchParams.get('q')}</h1>`)}">${field('name=q')}</form>`,
    );
    assert.match(await t.type('#i', 'cats', { submit: true }), /pressed Enter[\s\S]*# Found cats/);
  },
  async 'presses keys and edit chords'(t) {
    await t.open(
      `${field('value=hello')}<input id=j onkeydown="event.key.length === 1 && report([event.key, event.code, event.keyCode, event.ctrlKey])">`,
    );
    await t.do('press', { key: 'ControlOrMeta+A', target: '#i' });
    await t.do('press', { key: 'backspace' });
    await t.do('press', { key: 'Shift+x' });
    assert.equal(await t.js('i.value'), 'X');
    await t.do('press', { key: 'Tab' });
    await t.do('press', { key: 'ctrl+m' });
    t.happened('m,KeyM,77,true');
    await t.refused('INVALID_INPUT', /Unknown key: Entr/, 'press', { key: 'Entr' });
  },
  async 'types a secret only on the sites that were named'(t) {
    const foreign = t.serve(field('')).replace(t.site.origin, t.site.otherOrigin);
    await t.open(`<label>Own <input></label><iframe src="${foreign}"></iframe>`);
    const call = { typeOnlyOn: ['127.0.0.1'] };
    await t.refused('NOT_ALLOWED', /is on http:\/\/localhost/, 'type', { target: t.ref('Field'), text: 'key' }, call);
    await t.do('type', { target: t.ref('Own'), text: 'key' }, call);
    assert.match(t.body(await t.look()), /"Own" ="key"\]\n\[e textbox "Field"\]/);
  },
  async 'selects native options by text or value'(t) {
    await t.open(`<select id=s aria-label=Plan onchange="report(this.value)"><option>Free<option value=b>Business<option disabled>Old</select>
      <select id=m multiple><option selected>A<option>B<option>C</select><select id=r onchange="this.value = 'X'"><option>X<option>Y</select>`);
    assert.match(await t.select('#s', 'business'), /^Selected "Business" in [^\n]*$/);
    await t.select('#s', 'Free');
    await t.select('#s', 'b');
    t.happened('b', 'Free', 'b');
    await t.select('#m', ['B', 'C']);
    assert.equal(await t.js('[...m.selectedOptions].map((it) => it.text).join()'), 'B,C');
    await t.refused('NOT_FOUND', /offers "Free", "Business"/, 'select', { target: '#s', option: 'Bus' });
    await t.refused('NOT_APPLIED', /disabled/, 'select', { target: '#s', option: 'Old' });
    await t.refused('NOT_APPLIED', /back to "X"/, 'select', { target: '#r', option: 'Y' });
  },
  async 'selects from custom dropdowns, with and without roles'(t) {
    for (const role of ['role=option', '']) {
      await t.open(`<p>California</p><div id=b style="cursor:pointer">Choose</div><ul id=l hidden></ul><script>
        b.onclick = () => setTimeout(() => { l.innerHTML = '<li ${role}>Baja California<li ${role}>California'; l.hidden = false }, 80);
        l.onclick = (e) => { report((b.textContent = e.target.textContent)); l.hidden = true }</script>`);
      await t.select('#b', 'California');
      t.happened('California');
    }
  },
  async 'selects from an autocomplete that asks a server'(t) {
    t.site.route(
      '/towns',
      ({ url, response }) =>
        void response.end(['Lisbon', 'Lisburn', 'Porto'].filter((it) => it.startsWith(url.search.slice(1, 4))).join()),
    );
    await t.open(`<input id=i role=combobox aria-label=Town aria-controls=l><ul id=l role=listbox></ul><script>let timer;
      i.oninput = () => { clearTimeout(timer); timer = setTimeout(async () => {
        const towns = i.value ? (await (await fetch('/towns?' + i.value)).text()).split(',').filter(Boolean) : [];
        l.innerHTML = towns.map((town) => '<li role=option>' + town).join('') }, 150) };
      l.onclick = (e) => { report((i.value = e.target.textContent)); l.innerHTML = '' }</script>`);
    await t.refused('NOT_FOUND', /offers "Lisbon", "Lisburn"/, 'select', { target: '#i', option: 'Lis' });
    assert.equal(await t.js('i.value'), '');
    await t.select('#i', 'Lisburn');
    t.happened('Lisburn');
  },
  async 'fails when a dropdown ignores the pick'(t) {
    await t.open(
      `<button role=combobox aria-label=Size onclick="l.hidden = false">Choose</button><ul id=l hidden onclick="this.hidden = true"><li role=option>Large</ul>`,
    );
    await t.refused('NOT_APPLIED', /does not show as chosen/, 'select', { target: 'button', option: 'Large' });
  },
  async 'does not wipe an editor for the sake of one paragraph'(t) {
    await t.open(
      '<div id=a contenteditable><h2>Title</h2><p>Body</p></div><div id=b contenteditable><p><br></p></div>',
    );
    await t.refused('NOT_APPLIED', /only a part of an editor/, 'type', { target: '#a p', text: 'New' });
    assert.match(await t.type('#b p', 'New'), /^Typed into/);
    assert.deepEqual(await t.js('[a.textContent, b.textContent]'), ['TitleBody', 'New']);
  },
  async 'does not type again once the page has moved the focus to another field'(t) {
    await t.open('<input id=a oninput="b.value += value; value = \'\'; b.focus()"><input id=b>');
    await t.refused('NOT_APPLIED', /moved the focus/, 'type', { target: '#a', text: 'abc' });
    assert.equal(await t.js('b.value'), 'abc');
  },
  async 'allows for a change of character width'(t) {
    await t.open(`<input oninput="value = value.normalize('NFKC')">`);
    assert.match(await t.type('input', '０９０ｶﾞ'), /It reads "090ガ"/);
  },
  async 'moves a slider that runs from right to left'(t) {
    await t.open(`<div id=s dir=rtl role=slider tabindex=0 aria-valuenow=0
      onkeydown="this.ariaValueNow = Math.max(0, +this.ariaValueNow + (event.key === 'ArrowLeft' ? 1 : -1))">Level</div>`);
    for (const value of ['4', '2']) {
      await t.type('#s', value);
      assert.equal(await t.js('s.ariaValueNow'), value);
    }
  },
};
