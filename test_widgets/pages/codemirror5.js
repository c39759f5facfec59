import CodeMirror from 'codemirror5';
import 'codemirror5/addon/edit/closebrackets.js';
import 'codemirror5/lib/codemirror.css';
import 'codemirror5/mode/javascript/javascript.js';

export default function mount(root, { text = '', ...options }) {
  const settings = { lineNumbers: true, autoCloseBrackets: true, screenReaderLabel: 'Source' };
  const editor = CodeMirror(root, { value: text, ...settings, ...options });
  return () => editor.getValue();
}
