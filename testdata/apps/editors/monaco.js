import { code } from './code.js';
import { onSave } from './save.js';

// The page has chosen the version, by which loader it included.
window.require(['vs/editor/editor.main'], () => {
  const editor = window.monaco.editor.create(document.querySelector('#editor'), { value: code, language: 'javascript', automaticLayout: true });
  onSave(() => editor.getValue());
});
