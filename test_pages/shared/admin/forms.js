// Form fields and modal forms. A field is `{ key, label }`, and may have `value`, `optional`, an input `type`
// (or `textarea`), and `options` with the `blank` wording for no choice.
import { html, show } from '/shared/kit.js';
import words from './words.js';

function control(id, { key, type = 'text', value = '', options, blank, optional }) {
  const attributes = html`id="${id}" name="${key}" ${optional ? '' : 'required'}`;
  if (options)
    return html`<select ${attributes}>
      ${blank || !value ? html`<option value="">${blank ?? words.choose}</option>` : ''}
      ${options.map((option) => html`<option ${option === value ? 'selected' : ''}>${option}</option>`)}
    </select>`;
  if (type === 'textarea') return html`<textarea ${attributes}>${value}</textarea>`;
  return html`<input
    ${attributes}
    type="${type}"
    value="${value}"
    autocomplete="off"
    ${type === 'number' ? html`step="any"` : ''}
  />`;
}

/** `form` keeps the ids apart when two forms on a page have the same field. */
export const formFields = (form, fields) =>
  fields.map((field) => {
    const id = `${form}-${field.key}`;
    return html`<div class="field"><label for="${id}">${field.label}</label>${control(id, field)}</div>`;
  });

/** The same fields, filled in from a record. */
export const filledFrom = (record, fields) => fields.map((field) => ({ ...field, value: record[field.key] }));

export function readForm(form) {
  const controls = [...form.elements].filter(({ name }) => name);
  return Object.fromEntries(
    controls.map(({ name, type, value }) => [
      name,
      type === 'number' && value ? Number(value) : value.trim(),
    ]),
  );
}

/** Calls `handle(values)` when the form is sent. A second click while it works sends nothing. */
export function onSend(form, handle) {
  let isSending = false;
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    try {
      await handle(readForm(form));
    } finally {
      isSending = false;
    }
  });
}

/** Opens a modal form. `validate(values)` may return a message, which keeps the form open. */
export function openDialog({ title, text, fields = [], confirm = words.apply, validate, submit }) {
  const dialog = document.body.appendChild(document.createElement('dialog'));
  dialog.setAttribute('aria-labelledby', 'dialog-title');
  show(
    dialog,
    html`<form class="stack">
      <h2 id="dialog-title">${title}</h2>
      ${text ? html`<p class="muted">${text}</p>` : ''} ${formFields('dialog', fields)}
      <p class="error" role="alert" hidden></p>
      <div class="row">
        <button type="button" class="push">${words.cancel}</button>
        <button class="primary">${confirm}</button>
      </div>
    </form>`,
  );
  dialog.addEventListener('close', () => dialog.remove());
  dialog.querySelector('[type=button]').addEventListener('click', () => dialog.close());
  onSend(dialog.querySelector('form'), async (values) => {
    const problem = validate?.(values);
    Object.assign(dialog.querySelector('.error'), { textContent: problem, hidden: !problem });
    if (problem) return;
    await submit(values);
    dialog.close();
  });
  dialog.showModal();
}
