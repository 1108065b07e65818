import assert from 'node:assert/strict';
import { button } from '../user.js';

const countFrom = (first, length) => Array.from({ length }, (_, index) => first + index).join(' ');

/** A date field that keeps what `parse` makes of its text, when it is left or only on Enter. */
const datePicker = (parse, commitsOnBlur, cells = countFrom(1, 28)) => `<input id=i aria-label=Day>
  <div id=c hidden style="position:absolute;width:200px;height:150px">${cells.replace(/\S+/g, '<span>$&</span>')}</div><script>
  let kept = '';
  const commit = () => { kept = (${parse})(i.value) ?? kept };
  const close = () => { i.value = kept; c.hidden = true };
  i.onfocus = i.oninput = () => { c.hidden = false };
  i.onblur = () => { if (${commitsOnBlur}) commit(); close() };
  i.onkeydown = ({ key }) => { if (key === 'Enter' && (${parse})(i.value)) { commit(); close() } };
  </script>`;

export const controls = {
  async 'names the row that holds an element, and never a sibling'(t) {
    const hand = 'style="cursor:pointer"';
    await t.open(`<table><thead><tr><th ${hand}>Name<th ${hand}>Salary</thead><tr><td>Ada<td ${hand}>Raise</table>
      <div class=menu><div ${hand}>Lisbon</div><div ${hand}>Toronto</div></div>
      <div class=menu><div ${hand}>Small</div><div ${hand}>Large</div></div>`);
    assert.match(await t.click('"Salary"'), /"Salary"\]\./);
    assert.match(await t.click('"Toronto"'), /"Toronto"\]\./);
    assert.match(await t.click('"Raise"'), /"Raise"\] in "Ada"\./);
  },
  async 'clicks a caption that lies under its own clear checkbox'(t) {
    await t.open(`<nav style="position:relative;cursor:pointer;width:80px">
      <input type=checkbox role=button aria-labelledby=l onchange="report('opened')"
        style="position:absolute;inset:0;margin:0;width:100%;height:100%;opacity:0"><label id=l><span>More</span></label></nav>`);
    assert.equal(t.body(), '[e button "More"]');
    await t.click('text=More');
    t.happened('opened');
  },
  async 'gives the ref of a control that covers the target'(t) {
    await t.open(`${button('Under')}${button('Over', 'style="position:fixed;inset:0;width:100%"')}`);
    await t.refused('NOT_OPERABLE', new RegExp(`In the way: \\[${t.ref('Over')} button "Over"`), 'click', {
      target: t.ref('Under'),
    });
  },
  async 'shows a restyled checkbox or radio once'(t) {
    await t.open(`<p><input id=c type=checkbox style="position:absolute;opacity:0"><span
      style="display:inline-block;width:20px;height:20px;cursor:pointer"></span><label for=c>Hidden files</label></p>
      <label role=radio aria-checked=false onclick="this.ariaChecked = true"><input type=radio>Plain (<a href=#p>Preview</a>)</label>`);
    assert.equal(t.body(), '[e checkbox "Hidden files"]\n[e radio "Plain (Preview)"] [e link "Preview"]');
    assert.match(await t.do('check', { target: 'text=Plain' }), /^Checked \[e\d+ radio/);
  },
  async 'does not take the page itself for a pane'(t) {
    await t.open(
      '<style>html, body { height: 100% } body { overflow-y: scroll }</style><p style="height:3000px">Top</p>End',
    );
    assert.equal(t.body(), 'Top\nEnd');
  },
  async 'gives the order of a column, a blank choice and the place of a radio'(t) {
    const star = (at) =>
      `<span role=radio aria-posinset=${at} aria-setsize=2><svg aria-label=star width=9 height=9></svg><svg aria-label=star width=9 height=9></svg></span>`;
    await t.open(`<table><tr><th aria-sort=ascending><button>Name</button><th aria-sort=descending>Age</table>
      <p><select aria-label=Kind><option><option>Big</select></p>${star(1)}${star(2)}`);
    assert.deepEqual(t.body().split('\n'), [
      '[e button "Name" sorted ascending] | Age (sorted descending)',
      '[e combobox "Kind" ="" options: "", Big]',
      '[e radio "star" 1 of 2] [e radio "star" 2 of 2]',
    ]);
  },
  async 'finds a name that says something, and says it once'(t) {
    await t.open(`<p><input accesskey=f title="[F]" placeholder=Search></p>
      <p><img src=/icons/trash_16.png width=16 height=16 onclick="report('bin')"></p>
      <p><button><svg aria-label=delete width=9 height=9></svg> Delete</button> <button>Bora Bora</button></p>
      <ul role=tree><li role=treeitem>Fruit<ul role=group><li role=treeitem>Pear</ul></ul>
      <pre contenteditable aria-label=Query><a href=#help>select</a> 1</pre>`);
    assert.deepEqual(t.body().split('\n'), [
      '[e textbox "Search"]',
      '[e img (trash)]',
      '[e button "Delete"] [e button "Bora Bora"]',
      '[e treeitem "Fruit"]',
      '[e treeitem "Pear"]',
      '[e textbox "Query" ="select 1"]',
    ]);
  },
  async 'says what a field with a calendar settled on'(t) {
    await t.open(datePicker(`(text) => text === '2027-05-06' ? '6 May 2027' : undefined`, true));
    assert.match(await t.type('#i', '2027-05-06'), /It reads "6 May 2027"/);
    for (const submit of [false, true])
      await t.refused('NOT_APPLIED', /"6 May 2027", as before. It dropped/, 'type', {
        target: '#i',
        text: '7/5',
        submit,
      });
  },
  async 'does not call a date typed that only Enter would keep'(t) {
    await t.open(datePicker('(text) => text', false));
    await t.refused('NOT_APPLIED', /use submit/, 'type', { target: '#i', text: '2027-05-06' });
    await t.type('#i', '2027-05-06', { submit: true });
    assert.equal(await t.js('i.blur(), i.value'), '2027-05-06');
  },
  async 'knows a picker of months, quarters or years, and leaves suggestions open'(t) {
    const english = '2027 Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec';
    const french = 'janvier février mars avril mai juin juillet août septembre';
    for (const cells of [english, french, '2027 Q1 Q2 Q3 Q4', `2020-2029 ${countFrom(2019, 12)}`]) {
      await t.open(
        `${datePicker('(text) => text', false, cells)}<script>document.documentElement.lang = 'fr-CA'</script>`,
      );
      await t.refused('NOT_APPLIED', /use submit/, 'type', { target: '#i', text: '2027' });
    }
    await t.open(datePicker('(text) => text', false, 'Budget-2027 May-2027 Plan-2028'));
    await t.type('#i', '2027');
    assert.equal(await t.js('c.hidden'), false);
  },
};
