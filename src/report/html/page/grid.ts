import { html, nothing, type TemplateResult } from 'lit-html';
import { live } from 'lit-html/directives/live.js';
import type { Analysis } from '../../analysis.js';
import type { ColumnName } from '../../columns.js';
import { percent } from '../../format.js';
import type { Cell } from '../../mix.js';
import { OUTCOMES, outcomeBadge, outcomeOf } from './labels.js';
import { gridPlace, linkTo, type Place, replacePlace } from './place.js';
import { filterOf, FILTERS, type Row, shownRows } from './rows.js';

const PAGE_SIZE = 50;
/** Past this many plays, a mark for each would not fit a cell. */
const MOST_MARKS = 12;

function tally(
  { passed, scored, errors, missing }: Cell,
  outcomes: (keyof typeof OUTCOMES)[],
): TemplateResult {
  const marks = outcomes.map((outcome) => html`<span class=${outcome}>${OUTCOMES[outcome].mark}</span>`);
  const notes = [
    scored > 0 && `${passed} of ${scored} passed`,
    errors > 0 && `${errors} in error`,
    missing > 0 && `${missing} not played`,
  ];
  return html`${outcomes.length <= MOST_MARKS ? html`<b class="marks" aria-hidden="true">${marks}</b>` : nothing}
    <span>${notes.filter(Boolean).join(', ')}</span>`;
}

/** The link that opens a task on the first play that the filter keeps, or the first of those that `index` lost. */
export function taskLink(row: Row, place: Place, column?: ColumnName, index = -1): string {
  const kept = row.plays.filter(filterOf(place).keeps);
  const play = kept.find(({ episodes }) => episodes[index]?.outcome !== 'pass') ?? kept[0];
  const which = { task: row.task.id, seed: play?.seed.toString(), repeat: play?.repeat.toString() };
  return linkTo({ ...gridPlace(place), ...which, route: column?.route, model: column?.model });
}

function cell(row: Row, columns: ColumnName[], index: number, place: Place, first: boolean): TemplateResult {
  const episodes = row.plays.map((play) => play.episodes[index]);
  const outcomes = episodes.map(outcomeOf);
  const tone = new Set(outcomes).size === 1 ? outcomes[0] : 'mixed';
  return html`<td>
    <a class="cell is-${tone}" tabindex=${first ? 0 : -1} href=${taskLink(row, place, columns[index], index)}>
      ${episodes.length === 1 ? outcomeBadge(episodes[0]) : tally(row.task.cells[index]!, outcomes)}
    </a>
  </td>`;
}

/** The grid is one tab stop, and arrow keys move within it. */
function moveFocus(event: KeyboardEvent): void {
  const from = (event.target as Element).closest('td');
  const row = from?.closest('tr');
  if (!from || !row || event.altKey || event.metaKey) return;
  const cells: Record<string, Element | null | undefined> = {
    ArrowLeft: from.previousElementSibling,
    ArrowRight: from.nextElementSibling,
    ArrowUp: row.previousElementSibling?.children[from.cellIndex],
    ArrowDown: row.nextElementSibling?.children[from.cellIndex],
  };
  if (!(event.key in cells)) return;
  event.preventDefault();
  cells[event.key]?.querySelector('a')?.focus();
}

function filters(rows: Row[], place: Place): TemplateResult {
  const choices = Object.entries(FILTERS).map(
    ([show, filter]) =>
      html`<a href=${linkTo({ show, find: place.find })} aria-current=${filter === filterOf(place)}>
        ${filter.label} <b>${shownRows(rows, { show, find: place.find }).length}</b>
      </a>`,
  );
  const find = (event: Event): void =>
    replacePlace({ show: place.show, find: (event.target as HTMLInputElement).value });
  return html`<div class="toolbar">
    <nav class="choices" aria-label="Filter tasks">${choices}</nav>
    <input
      type="search"
      aria-label="Find a task or category"
      placeholder="Find a task or category"
      .value=${live(place.find ?? '')}
      @input=${find}
    />
  </div>`;
}

function pager(page: number, pages: number, place: Place): TemplateResult {
  const link = (to: number): string => linkTo({ ...gridPlace(place), page: String(to) });
  return html`<nav class="toolbar" aria-label="Pages of tasks">
    <a class="button" href=${link(Math.max(page - 1, 1))} aria-disabled=${page === 1}>← Previous page</a>
    <span>Page ${page} of ${pages}</span>
    <a class="button" href=${link(Math.min(page + 1, pages))} aria-disabled=${page === pages}>Next page →</a>
  </nav>`;
}

export function grid(rows: Row[], { columns, mix: { weighted } }: Analysis, place: Place): TemplateResult {
  const shown = shownRows(rows, place);
  const pages = Math.ceil(shown.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(pages, parseInt(place.page ?? '') || 1));
  const body = shown.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map(
    (row, line) =>
      html`<tr>
        <th scope="row">
          ${row.task.id}
          <small>${row.task.category}${weighted ? `, ${percent(row.task.share)} of the mix` : ''}</small>
          ${row.task.visual ? html`<small class="tag">visual</small>` : nothing}
        </th>
        ${columns.map((_, index) => cell(row, columns, index, place, line + index === 0))}
      </tr>`,
  );
  return html`${filters(rows, place)} ${pages > 1 ? pager(page, pages, place) : nothing}
    <div class="scroller">
      <table class="grid" @keydown=${moveFocus}>
        <thead>
          <tr>
            <th scope="col">Task</th>
            ${columns.map((column) => html`<th scope="col" style="width: ${68 / columns.length}%">${column.label}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${body}
        </tbody>
      </table>
    </div>
    <p class="note" role="status">${shown.length} of ${rows.length} tasks match.</p>`;
}
