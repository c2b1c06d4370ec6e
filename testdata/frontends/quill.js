// Quill with its own toolbar. Saving reports the editor's model.
import Quill from 'quill';
import 'quill/dist/quill.snow.css';

const main = document.querySelector('main');
main.innerHTML = '<div><h2>Draft</h2><p>Old <em>text</em></p></div><button id="save">Save</button>';
const quill = new Quill(main.firstChild, { theme: 'snow', placeholder: 'Write a note' });
document.querySelector('#save').onclick = () => report(quill.getSemanticHTML().replaceAll('&nbsp;', ' '));
