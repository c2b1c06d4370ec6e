import { exampleSetup } from 'prosemirror-example-setup';
import 'prosemirror-menu/style/menu.css';
import { DOMParser, DOMSerializer, Schema } from 'prosemirror-model';
import { schema as basic } from 'prosemirror-schema-basic';
import { addListNodes } from 'prosemirror-schema-list';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import 'prosemirror-view/style/prosemirror.css';
import { handbook } from './handbook.js';
import { onSave } from './save.js';

const schema = new Schema({ nodes: addListNodes(basic.spec.nodes, 'paragraph block*', 'block'), marks: basic.spec.marks });
const doc = DOMParser.fromSchema(schema).parse(Object.assign(document.createElement('div'), { innerHTML: handbook }));
const editor = new EditorView(document.querySelector('#editor'), { state: EditorState.create({ doc, plugins: exampleSetup({ schema }) }) });
onSave(
  () => editor.state.doc.textBetween(0, editor.state.doc.content.size, '\n'),
  () => DOMSerializer.fromSchema(schema).serializeFragment(editor.state.doc.content, {}, document.createElement('div')).innerHTML,
);
