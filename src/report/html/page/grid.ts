import { html, nothing, type TemplateResult } from 'lit-html';
import { live } from 'lit-html/directives/live.js';
import { groupBy } from '../../../base/values.js';
import type { Analysis } from '../../analysis/analysis.js';
import { type ColumnName } from '../../analysis/columns.js';
import { count, NEEDS_MODEL, NONE, percent, whole } from '../../format.js';
import type { ResultCounts } from '../../analysis/task-results.js';
import { isCrowded } from '../../tables/layout.js';
import { type CellOutcome, outcomeBadge, outcomeSymbols, outcomeOf } from './labels.js';
import { gridState, linkTo, type ViewState, replaceState } from './view-state.js';
import { filterOf, FILTERS, type GridRow, shownRows } from './rows.js';

const PAGE_SIZE = 50;
/** Past this many attempts, a symbol for each would not fit a cell. */
const MOST_SYMBOLS = 12;

function tallyText({ passed, scored, errors, missing }: ResultCounts): string {
  const notes = [
    scored > 0 && `${passed} of ${scored} passed`,
    errors > 0 && `${errors} in error`,
    missing > 0 && `${missing} not played`,
  ];
  return notes.filter(Boolean).join(', ');
}

function tally(cell: ResultCounts, outcomes: CellOutcome[]): TemplateResult {
  return html`${outcomes.length <= MOST_SYMBOLS ? outcomeSymbols(outcomes) : nothing}
    <span>${tallyText(cell)}</span>`;
}

/** For a grid with many columns: the symbols if they are few, and else the count, with any error flagged. */
function compactTally({ passed, scored, errors }: ResultCounts, outcomes: CellOutcome[]): TemplateResult {
  if (outcomes.length <= 2) return outcomeSymbols(outcomes);
  return html`<span aria-hidden="true">${passed}/${scored}</span
    >${outcomeSymbols(errors > 0 ? ['error'] : [])}`;
}

/** A link that opens a task at an attempt that passes the filter: one that column `index` lost, or else did not finish. */
export function taskLink(
  row: GridRow,
  state: ViewState,
  column: ColumnName | undefined,
  index: number,
): string {
  const kept = row.attempts.filter(filterOf(state).keeps);
  const attempt =
    kept.find(({ episodes }) => episodes[index]?.outcome === 'fail') ??
    kept.find(({ episodes }) => episodes[index]?.outcome !== 'pass') ??
    kept[0];
  const which = { task: row.task.id, seed: attempt?.seed.toString(), repeat: attempt?.repeat.toString() };
  return linkTo({ ...gridState(state), ...which, route: column?.route, model: column?.model });
}

/** A cell is coloured by its scored episodes, if it has any. */
function toneOf({ passed, scored, errors }: ResultCounts): CellOutcome | 'split' {
  if (scored === 0) return errors > 0 ? 'error' : 'absent';
  return passed === scored ? 'pass' : passed === 0 ? 'fail' : 'split';
}

function cell(row: GridRow, analysis: Analysis, index: number, state: ViewState): TemplateResult {
  const [column, counts] = [analysis.columns[index]!, row.task.cells[index]!];
  if (counts.scored + counts.errors + counts.missing === 0)
    return html`<td class="note" title="Dropped before this task">${NONE}</td>`;
  const episodes = row.attempts.map((attempt) => attempt.episodes[index]);
  const outcomes = episodes.map(outcomeOf);
  const crowded = isCrowded(analysis);
  const full = (): TemplateResult =>
    episodes.length === 1 ? outcomeBadge(episodes[0]) : tally(counts, outcomes);
  return html`<td>
    <a
      class="cell is-${toneOf(counts)}"
      style="--share: ${counts.success ?? 0}"
      tabindex="-1"
      title=${crowded ? `${column.label}: ${tallyText(counts)}` : nothing}
      href=${taskLink(row, state, column, index)}
    >
      ${crowded ? compactTally(counts, outcomes) : full()}
    </a>
  </td>`;
}

/** With several models, a row of them stands over the routes. */
function heading({ columns }: Analysis): TemplateResult {
  const models = [...groupBy(columns, ({ model }) => model)];
  const over = html`<tr>
    <th></th>
    ${models.map(([model, own]) => html`<th scope="colgroup" class="model" colspan=${own.length}>${model}</th>`)}
  </tr>`;
  const upright =
    columns.length > 8 || (columns.length > 5 && columns.some(({ route }) => route.length > 12));
  return html`${models.length > 1 ? over : nothing}
    <tr class=${upright ? 'upright' : nothing}>
      <th scope="col">Task</th>
      ${columns.map(({ route }) => html`<th scope="col" style="width: ${68 / columns.length}%"><span>${route}</span></th>`)}
    </tr>`;
}

/** The grid's state on the page that lists a task, if the filter keeps that task. */
export function gridStateAt(rows: GridRow[], task: string | undefined, state: ViewState): ViewState {
  const index = shownRows(rows, state).findIndex((row) => row.task.id === task);
  if (index < 0) return gridState(state);
  return {
    ...gridState(state),
    page: index < PAGE_SIZE ? undefined : String(Math.floor(index / PAGE_SIZE) + 1),
  };
}

/** Makes one cell the grid's only tab stop: the given one, the one that already is, or else the first. */
export function setTabStop(holder: Element, cell?: HTMLElement): void {
  const previous = holder.querySelector<HTMLElement>('.cell[tabindex="0"]');
  previous?.setAttribute('tabindex', '-1');
  (cell ?? previous ?? holder.querySelector('.cell'))?.setAttribute('tabindex', '0');
}

export function focusCell(holder: Element, task: string, column: number): void {
  const row = holder.querySelector(`tr[data-task="${CSS.escape(task)}"]`);
  (row?.children[column + 1]?.querySelector('a') ?? row?.querySelector('a'))?.focus();
}

function keepPlace({ currentTarget, target }: FocusEvent): void {
  setTabStop(currentTarget as Element, target as HTMLElement);
}

/** Arrow keys move between cells. */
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

function filters(rows: GridRow[], state: ViewState): TemplateResult {
  const choices = Object.entries(FILTERS).map(
    ([show, filter]) =>
      html`<a href=${linkTo({ show, find: state.find })} aria-current=${filter === filterOf(state)}>
        ${filter.label} <b>${shownRows(rows, { show, find: state.find }).length}</b>
      </a>`,
  );
  const find = (event: Event): void =>
    replaceState({ show: state.show, find: (event.target as HTMLInputElement).value });
  return html`<div class="toolbar screen-only">
    <nav class="choices" aria-label="Filter tasks">${choices}</nav>
    <input
      type="search"
      aria-label="Find a task or category"
      placeholder="Find a task or category"
      .value=${live(state.find ?? '')}
      @input=${find}
    />
  </div>`;
}

function pager(page: number, pages: number, state: ViewState): TemplateResult {
  const link = (to: number): string => linkTo({ ...gridState(state), page: String(to) });
  return html`<nav class="toolbar screen-only" aria-label="Pages of tasks">
    <a class="button" href=${link(Math.max(page - 1, 1))} aria-disabled=${page === 1}>← Previous page</a>
    <span>Page ${page} of ${pages}</span>
    <a class="button" href=${link(Math.min(page + 1, pages))} aria-disabled=${page === pages}>Next page →</a>
  </nav>`;
}

export function grid(rows: GridRow[], analysis: Analysis, state: ViewState): TemplateResult {
  const { columns, mix, routesNeedModel } = analysis;
  const shown = shownRows(rows, state);
  const pages = Math.ceil(shown.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(pages, parseInt(state.page ?? '') || 1));
  const first = (page - 1) * PAGE_SIZE;
  const body = shown.slice(first, first + PAGE_SIZE).map(
    (row) =>
      html`<tr data-task=${row.task.id}>
        <th scope="row">
          ${row.task.id}
          <small>${row.task.category}${mix.weighted ? `, ${percent(row.task.share)} of the mix` : ''}</small>
          ${row.task.visual ? html`<small class="tag">visual</small>` : nothing}
        </th>
        ${columns.map((_, index) => cell(row, analysis, index, state))}
      </tr>`,
  );
  const matching = `${shown.length < rows.length ? `${whole(shown.length)} matching, of ` : ''}${count(rows.length, 'task')}`;
  const extent = `${pages > 1 ? `Rows ${whole(first + 1)} to ${whole(first + body.length)} of ` : ''}${matching}.`;
  return html`${filters(rows, state)} ${pages > 1 ? pager(page, pages, state) : nothing}
    <div class="scroller">
      <table
        class="grid ${isCrowded(analysis) ? 'crowded' : ''}"
        style="--columns: ${columns.length + 1}"
        @keydown=${moveFocus}
        @focusin=${keepPlace}
      >
        <thead>
          ${heading(analysis)}
        </thead>
        <tbody>
          ${body}
        </tbody>
      </table>
    </div>
    <p class="note" role="status">${extent}</p>
    ${routesNeedModel.map((route) => html`<p class="note">${route} ${NEEDS_MODEL}, and has no column.</p>`)}`;
}
