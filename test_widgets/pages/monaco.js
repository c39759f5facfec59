// Monaco takes keys through an EditContext, or with `editContext: false` through a hidden text area.
export default async function mount(root, { text = '', ...options }) {
  const loader = Object.assign(document.createElement('script'), { src: '/monaco/vs/loader.js' });
  await new Promise((onload) => document.head.append(Object.assign(loader, { onload })));
  window.require.config({ paths: { vs: '/monaco/vs' } });
  await new Promise((resolve) => window.require(['vs/editor/editor.main'], resolve));
  root.style.height = '300px';
  const settings = { value: text, language: 'python', ariaLabel: 'Source', ...options };
  const editor = window.monaco.editor.create(root, settings);
  return () => editor.getValue();
}
