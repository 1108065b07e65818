import { editor } from 'monaco-editor/editor/editor.api.js';
import { LONG_FILE } from './long-file.js';

const root = document.querySelector('#root');
root.style.height = '180px';
window.MonacoEnvironment = { getWorker: () => new Worker(URL.createObjectURL(new Blob(['']))) };

// Where the browser has EditContext, Monaco takes its keys through that, and otherwise through a text area.
const monaco = editor.create(root, { value: LONG_FILE, editContext: root.dataset.widget === 'editContext' });
window.state = () => monaco.getValue();
