// A screen that lists records: a filter bar, a toolbar, a sortable table and pages.
//
//   listScreen(screen, { title, rows, columns, filterBar: liveFilters, searchLabel, filters, bulkActions });
//
// `actions` stand beside the title. A bulk action's `run` gets the ticked rows, and a row action's gets a
// list of one, so an action can be both. `allows(row)` disables an action for the rows that it does not fit.
import previousIcon from '/icons/chevron-left.js';
import nextIcon from '/icons/chevron-right.js';
import refreshIcon from '/icons/refresh-cw.js';
import { html, onClick, show } from '/shared/kit.js';
import { redraw, screenState } from './app.js';
import { bindActions, button, cell, iconButton, pageHeading } from './widgets.js';
import words from './words.js';

const PAGE_SIZE = 15;

function matchingRows({ rows, columns }, { chosen: { search = '', ...filters }, sortKey, descending }) {
  const wanted = search.toLowerCase().replace(/^#/, '');
  const searched = columns.filter(({ key }) => key);
  const found = rows.filter(
    (row) =>
      Object.entries(filters).every(([key, value]) => !value || row[key] === value) &&
      searched.some(({ key }) => String(row[key]).toLowerCase().includes(wanted)),
  );
  if (!sortKey) return found;
  const order = (a, b) => (typeof a === 'number' ? a - b : a.localeCompare(b, document.documentElement.lang));
  return found.sort((a, b) => order(a[sortKey], b[sortKey]) * (descending ? -1 : 1));
}

/** The actions, made to act on these rows. */
const actingOn = (rows, actions) =>
  actions.map((action) => ({
    ...action,
    disabled: rows.length === 0 || !rows.every(action.allows ?? (() => true)),
    run: () => action.run(rows),
  }));

function heading({ title, key, number }, { sortKey, descending }) {
  const sorted = key && key === sortKey ? html`aria-sort="${descending ? 'descending' : 'ascending'}"` : '';
  return html`<th class="${number ? 'number' : ''}" ${key ? html`data-sort="${key}"` : ''} ${sorted}>
    ${title}
  </th>`;
}

function tableOf(rows, { columns, bulkActions, rowActions }, state) {
  const checkbox = (label) => html`<input type="checkbox" aria-label="${label}" />`;
  return html`<table>
    <thead>
      <tr>
        ${bulkActions ? html`<th class="tick">${checkbox(words.selectAll)}</th>` : ''}
        ${columns.map((column) => heading(column, state))}
        ${rowActions ? html`<th>${words.actions}</th>` : ''}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${bulkActions ? html`<td>${checkbox(words.selectRow)}</td>` : ''}
            ${columns.map((column) => cell(row, column))}
            ${rowActions ? html`<td><div class="row">${actingOn([row], rowActions).map(iconButton)}</div></td>` : ''}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

/** Keeps the toolbar and the box in the heading in step with the ticked rows. */
function watchSelection(host, rows, { bulkActions = [], bulkButton = iconButton }) {
  const all = host.querySelector('thead input');
  const boxes = [...host.querySelectorAll('tbody input')];
  const toolbar = host.querySelector('.toolbar');
  const refresh = { label: words.refresh, icon: refreshIcon, run: redraw };
  function update() {
    const ticked = rows.filter((_, index) => boxes[index]?.checked);
    const actions = actingOn(ticked, bulkActions);
    show(toolbar, [
      actions.map(bulkButton),
      html`<span class="muted">${ticked.length > 0 ? words.selected(ticked.length) : ''}</span>`,
      html`<span class="push">${iconButton(refresh)}</span>`,
    ]);
    bindActions(toolbar, [...actions, refresh]);
    if (!all) return;
    all.checked = ticked.length > 0 && ticked.length === rows.length;
    all.indeterminate = ticked.length > 0 && !all.checked;
  }
  all?.addEventListener('change', () => {
    for (const box of boxes) box.checked = all.checked;
    update();
  });
  for (const box of boxes) box.addEventListener('change', update);
  update();
}

function drawTable(host, list, state) {
  const change = (values) => drawTable(host, list, Object.assign(state, values));
  const found = matchingRows(list, state);
  const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
  const page = Math.min(state.page, pages);
  const start = (page - 1) * PAGE_SIZE;
  const rows = found.slice(start, start + PAGE_SIZE);
  const paging = [
    {
      label: words.previous,
      icon: previousIcon,
      disabled: page === 1,
      run: () => change({ page: page - 1 }),
    },
    { label: words.next, icon: nextIcon, disabled: page === pages, run: () => change({ page: page + 1 }) },
  ];
  show(
    host,
    html`<div class="toolbar row"></div>
      ${tableOf(rows, list, state)}
      ${
        rows.length === 0
          ? html`<p class="empty">${words.empty}</p>`
          : html`<div class="pager row">
              <span class="muted">${words.range(start + 1, start + rows.length, found.length)}</span>
              <span class="muted push">${words.page(page, pages)}</span>
              ${paging.map(iconButton)}
            </div>`
      }`,
  );
  bindActions(host, paging);
  host
    .querySelectorAll('tbody tr')
    .forEach((tr, index) => bindActions(tr, actingOn([rows[index]], list.rowActions ?? [])));
  onClick(
    '[data-sort]',
    ({ sort }) => change({ sortKey: sort, descending: sort === state.sortKey && !state.descending }),
    host,
  );
  watchSelection(host, rows, list);
}

export function listScreen(screen, list) {
  const { title, actions = [], filterBar, searchLabel, filters = [] } = list;
  const state = (screenState.list ??= { chosen: {}, page: 1 });
  show(screen, [
    pageHeading(title, actions.map(button)),
    html`<form class="row" role="search"></form>
      <section class="card flush"></section>`,
  ]);
  bindActions(screen, actions);
  const host = screen.querySelector('section');
  filterBar(screen.querySelector('form'), { searchLabel, filters }, state.chosen, (chosen) =>
    drawTable(host, list, Object.assign(state, { chosen, page: 1 })),
  );
  drawTable(host, list, state);
}
