import { javascript } from '@codemirror/lang-javascript';
import { EditorView, basicSetup } from 'codemirror';
import { code } from './code.js';
import { onSave } from './save.js';

const editor = new EditorView({
  parent: document.querySelector('#editor'),
  doc: code,
  extensions: [basicSetup, javascript(), EditorView.theme({ '&': { height: '100%' } })],
});
onSave(() => editor.state.doc.toString());
