import CodeMirror from 'codemirror5';
import 'codemirror5/lib/codemirror.css';
import 'codemirror5/mode/javascript/javascript.js';
import { code } from './code.js';
import { onSave } from './save.js';

const editor = CodeMirror(document.querySelector('#editor'), { value: code, mode: 'javascript', lineNumbers: true });
editor.setSize(null, '100%');
onSave(() => editor.getValue());
