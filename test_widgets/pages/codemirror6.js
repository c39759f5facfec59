import { javascript } from '@codemirror/lang-javascript';
import { basicSetup, EditorView } from 'codemirror';

export default function mount(parent, { text = '' }) {
  const extensions = [
    basicSetup,
    javascript(),
    EditorView.contentAttributes.of({ 'aria-label': 'Source' }),
    EditorView.theme({ '&': { height: '300px' } }),
  ];
  const view = new EditorView({ parent, doc: text, extensions });
  return () => view.state.doc.toString();
}
