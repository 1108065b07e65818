import assert from 'node:assert/strict';
import { openWidget } from '../libraries.js';
import { LONG_FILE } from '../widgets/long-file.js';

const holds = async (t, expected) => assert.equal(await t.js('state()'), expected);

/** Changes a line that is not drawn, and then tries each other kind of edit. */
const editsALongFile = (file, widget, target) => async (t) => {
  await openWidget(t, file, widget);
  const [phrase, text] = ['größe401 = [n, "401"]', 'size = f({ n })'];
  let expected = LONG_FILE.replace(phrase, text);
  await t.type(target, text, { replace: phrase });
  await holds(t, expected);
  await t.refused('AMBIGUOUS_TARGET', /125 times/, 'type', { target, text: 'x', replace: 'step(n)' });
  await t.refused('NOT_FOUND', /does not hold/, 'type', { target, text: 'x', replace: phrase });
  await t.type(target, '\r\nif (a) {\r\n  b("\r\n}', { append: true });
  expected += '\nif (a) {\n  b("\n}';
  await holds(t, expected);
  await t.do('press', { key: 'ArrowUp' });
  await t.do('press', { key: 'End' });
  for (const part of ['ü', '");']) await t.type(target, part, { atCaret: true });
  await holds(t, expected.replace('b("', 'b("ü");'));
  for (const whole of ['', 'one(\n  [two\n']) {
    await t.type(target, whole);
    await holds(t, whole);
  }
};

export const editors = {
  'edits one line of a long file in CodeMirror': editsALongFile('editors.js', 'codeMirror', '.cm-content'),
  'edits one line of a long file in Monaco': editsALongFile('monaco.js', 'editContext', '.monaco-editor[role=code]'),
  "edits one line of a long file through Monaco's text area": editsALongFile(
    'monaco.js',
    'textArea',
    'textarea.inputarea',
  ),
  async 'fails in a code editor that is locked, and loses nothing'(t) {
    await openWidget(t, 'editors.js', 'lockedCodeMirror');
    await t.refused('NOT_OPERABLE', /read-only/, 'type', { target: '.cm-content', text: 'x' });
    await holds(t, LONG_FILE);
  },
  async 'changes a phrase in Quill, and keeps the formatting'(t) {
    await openWidget(t, 'editors.js', 'quill');
    await t.type('.ql-editor', 'Friday', { replace: 'Monday' });
    await t.type('.ql-editor', '', { replace: ' later' });
    await t.type('.ql-editor', ' at five', { append: true });
    await t.type('.ql-editor', '!', { atCaret: true });
    await holds(t, '<h2>Menü</h2><p>Soup on <strong>Friday</strong> and <em>pie</em>.</p><p>Tea at five!</p>');
  },
  async 'types into xterm.js, and sends no key of its own'(t) {
    await openWidget(t, 'editors.js', 'terminal');
    assert.doesNotMatch(await t.type('.xterm textarea', 'su Öl', { submit: true }), /does not show/);
    assert.match(await t.type('.xterm', 'pw'), /does not show them/);
    await t.refused('NOT_APPLIED', /each line/, 'type', { target: '.xterm', text: 'a\nb' });
    await holds(t, 'su Öl\rpw');
  },
  async 'changes a part of a plain field'(t) {
    await t.open(
      '<textarea id=a>red\n  green</textarea><input id=b type=email value=ada@old.example><input id=c type=password value=pw>',
    );
    await t.type('#a', 'blue', { replace: 'green' });
    await t.type('#a', '\n', { append: true });
    await t.do('press', { key: 'ArrowLeft' });
    await t.type('#a', '!', { atCaret: true });
    await t.type('#b', 'new', { replace: 'old' });
    await t.refused('NOT_APPLIED', /password/, 'type', { target: '#c', text: 'x', replace: 'p' });
    await t.refused('INVALID_INPUT', /only one/, 'type', { target: '#a', text: 'x', append: true, replace: 'red' });
    assert.deepEqual(await t.js('[a.value, b.value, c.value]'), ['red\n  blue!\n', 'ada@new.example', 'pw']);
  },
  async 'fails when an edit costs a space'(t) {
    await t.open(
      `<p id=p contenteditable oninput="this.textContent = this.textContent.replace(/\\s+c/, 'c')">a b c</p>`,
    );
    await t.refused('NOT_APPLIED', /holds "a xc"/, 'type', { target: '#p', text: 'x', replace: 'b' });
  },
  async 'gives each line a block of its own in a block editor'(t) {
    await t.open(`<main><div data-block-id><p contenteditable>Old</p></div></main><script>
      onkeydown = (event) => { if (event.key !== 'Enter') return; event.preventDefault();
        event.target.parentNode.insertAdjacentHTML('afterend', '<div data-block-id><p contenteditable></p></div>');
        event.target.parentNode.nextSibling.firstChild.focus() }</script>`);
    await t.type('p', 'Eins\nZwei');
    assert.deepEqual(await t.js(`[...document.querySelectorAll('p')].map((it) => it.textContent)`), ['Eins', 'Zwei']);
  },
  async 'does not press Enter in a composer that flattens lines'(t) {
    await t.open(`<div id=c contenteditable onkeydown="if (event.key === 'Enter') report('sent')"
      oninput="if (this.firstElementChild) this.textContent = this.textContent"></div>`);
    await t.refused('NOT_APPLIED', /did not take the text: it holds "/, 'type', { target: '#c', text: 'Hi\nall' });
    t.happened();
  },
};
