import { EditorState } from '@codemirror/state';
import { Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { basicSetup, EditorView } from 'codemirror';
import Quill from 'quill';
import 'quill/dist/quill.core.css';
import { LONG_FILE } from './long-file.js';

const root = document.querySelector('#root');

function codeMirror(...more) {
  const extensions = [basicSetup, EditorView.theme({ '&': { height: '180px' } }), more];
  const view = new EditorView({ doc: LONG_FILE, parent: root, extensions });
  return () => view.state.doc.toString();
}

/** Each gives a function that reads the editor's own state. */
const WIDGETS = {
  codeMirror,
  lockedCodeMirror: () => codeMirror(EditorState.readOnly.of(true)),
  quill() {
    const quill = new Quill(root);
    quill.clipboard.dangerouslyPasteHTML('<h2>Menü</h2><p>Soup on <b>Monday</b> and <i>pie</i> later.</p><p>Tea</p>');
    return () => quill.getSemanticHTML().replaceAll('&nbsp;', ' ');
  },
  terminal() {
    const terminal = new Terminal({ rows: 6 });
    let received = '';
    terminal.open(root);
    terminal.write('$ ');
    terminal.onData((data) => {
      // After the first line it asks for a password, which it does not echo.
      if (!received.includes('\r')) terminal.write(data);
      received += data;
    });
    return () => received;
  },
};

window.state = WIDGETS[root.dataset.widget]();
