// Three styles of filter bar for a list. Each draws itself in `form`, and calls `apply` with the search
// words and the chosen filters, such as `{ search: 'refund', status: 'Open' }`.
import filterIcon from '/icons/list-filter.js';
import { html, show } from '/shared/kit.js';
import { filledFrom, formFields, onSend, openDialog, readForm } from './forms.js';
import { bindActions, button } from './widgets.js';
import words from './words.js';

const searchBox = (label, { search }) =>
  html`<input
    type="search"
    name="search"
    aria-label="${label}"
    placeholder="${label}"
    value="${search}"
    autocomplete="off"
  />`;

const asFields = (filters, chosen) =>
  filledFrom(chosen, filters).map((filter) => ({ ...filter, blank: words.all, optional: true }));

/** The list follows every keystroke and choice. */
export function liveFilters(form, { searchLabel, filters }, chosen, apply) {
  show(form, [searchBox(searchLabel, chosen), formFields('filter', asFields(filters, chosen))]);
  form.addEventListener('input', () => apply(readForm(form)));
  onSend(form, apply);
}

/** Nothing changes until the form is sent. */
export function submittedFilters(form, { searchLabel, filters }, chosen, apply) {
  const draw = (values) => {
    const reset = {
      label: words.reset,
      run() {
        draw({});
        apply({});
      },
    };
    show(form, [
      searchBox(searchLabel, values),
      formFields('filter', asFields(filters, values)),
      html`<button class="primary">${words.find}</button>`,
      button(reset),
    ]);
    bindActions(form, [reset]);
  };
  draw(chosen);
  onSend(form, apply);
}

/** A live search, with the filters in a dialog and a chip for each one in use. */
export function dialogFilters(form, { searchLabel, filters }, initial, apply) {
  let chosen = initial;
  const drawChips = () =>
    show(
      form.querySelector('.chips'),
      filters
        .filter(({ key }) => chosen[key])
        .map(({ key, label }) => html`<span class="badge">${label}: ${chosen[key]}</span>`),
    );
  const choose = (values) => {
    chosen = { ...chosen, ...values };
    drawChips();
    apply(chosen);
  };
  const open = {
    label: words.filters,
    icon: filterIcon,
    run: () => openDialog({ title: words.filters, fields: asFields(filters, chosen), submit: choose }),
  };
  show(form, [
    searchBox(searchLabel, chosen),
    filters.length > 0 ? button(open) : '',
    html`<div class="chips row"></div>`,
  ]);
  drawChips();
  bindActions(form, [open]);
  form.addEventListener('input', () => choose(readForm(form)));
  onSend(form, choose);
}
