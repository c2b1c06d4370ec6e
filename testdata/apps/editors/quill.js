import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import { handbook } from './handbook.js';
import { onSave } from './save.js';

const editor = new Quill('#editor', {
  theme: 'snow',
  modules: {
    toolbar: [[{ header: [1, 2, false] }], ['bold', 'italic', 'underline', 'link'], [{ color: [] }, { align: [] }],
      [{ list: 'ordered' }, { list: 'bullet' }, 'blockquote', 'code-block'], ['clean']],
  },
});
editor.setContents(editor.clipboard.convert({ html: handbook }));
onSave(() => editor.getText(), () => editor.getSemanticHTML().replaceAll('&nbsp;', ' '));
