import ace from 'ace-builds';
import 'ace-builds/src-noconflict/mode-javascript.js';

export default function mount(root, { text = '', ...options }) {
  root.style.height = '300px';
  const settings = { mode: 'ace/mode/javascript', useWorker: false, textInputAriaLabel: 'Source' };
  const editor = ace.edit(root, { value: text, ...settings, ...options });
  return () => editor.getValue();
}
