// Tiptap, which brings no toolbar. Saving reports the editor's model.
import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';

const main = document.querySelector('main');
main.innerHTML = '<button id="bold">Bold</button><div></div><button id="save">Save</button>';
const editor = new Editor({ element: main.querySelector('div'), extensions: [StarterKit], content: '<h2>Draft</h2><p>Old <em>text</em></p>' });
const bold = document.querySelector('#bold');
bold.onclick = () => editor.chain().focus().toggleBold().run();
editor.on('transaction', () => (bold.ariaPressed = editor.isActive('bold')));
document.querySelector('#save').onclick = () => report(editor.getHTML());
