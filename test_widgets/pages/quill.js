import Quill from 'quill';
import 'quill/dist/quill.snow.css';

export default function mount(root, { text = '' }) {
  const quill = new Quill(root.appendChild(document.createElement('div')), { theme: 'snow' });
  quill.root.ariaLabel = 'Note';
  quill.setText(text);
  // Quill ends every document with a line break of its own.
  return () => quill.getText().slice(0, -1);
}
