import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import 'prosemirror-view/style/prosemirror.css';

export default function mount(root, { text = '' }) {
  const paragraphs = text
    .split('\n')
    .map((line) => schema.node('paragraph', null, line ? schema.text(line) : []));
  const state = EditorState.create({
    doc: schema.node('doc', null, paragraphs),
    plugins: [keymap(baseKeymap)],
  });
  const view = new EditorView(root, { state, attributes: { 'aria-label': 'Note' } });
  return () => view.state.doc.textBetween(0, view.state.doc.content.size, '\n', '\n');
}
