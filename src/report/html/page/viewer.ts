import { html, nothing, type TemplateResult } from 'lit-html';
import { keyed } from 'lit-html/directives/keyed.js';
import { styleMap } from 'lit-html/directives/style-map.js';
import type { ColumnName } from '../../analysis/columns.js';
import { episodeColumn } from './episode.js';
import { taskLink } from './grid.js';
import { outcomeSymbols, outcomeOf } from './labels.js';
import { gridState, linkTo, namesColumn, type ViewState } from './view-state.js';
import { type TaskAttempt, type GridRow, shownRows } from './rows.js';
import type { TraceStore } from './traces.js';

export interface ViewerData {
  rows: GridRow[];
  columns: ColumnName[];
  traces: TraceStore;
  mock: boolean;
}

function stateOf(row: GridRow, { seed, repeat }: TaskAttempt, state: ViewState): ViewState {
  const { route, model } = state;
  return { ...gridState(state), task: row.task.id, seed: String(seed), repeat: String(repeat), route, model };
}

function attemptChoices(row: GridRow, current: TaskAttempt, state: ViewState): TemplateResult {
  const repeated = row.attempts.some(({ repeat }) => repeat > 1);
  const choices = row.attempts.map((attempt) => {
    const outcomes = attempt.episodes.map(outcomeOf);
    const name = `Seed ${attempt.seed}${repeated ? `, repeat ${attempt.repeat}` : ''}`;
    return html`<a
      href=${linkTo(stateOf(row, attempt, state))}
      aria-current=${attempt === current}
      aria-label="${name}: ${outcomes.join(', ')}"
    >
      ${name} ${outcomeSymbols(outcomes)}
    </a>`;
  });
  return html`<nav class="choices plays" aria-label="Seeds and repeats">${choices}</nav>`;
}

/** Links that bring each episode into view. */
function routeChoices(
  columns: ColumnName[],
  row: GridRow,
  attempt: TaskAttempt,
  state: ViewState,
): TemplateResult {
  const choices = columns.map((column, index) => {
    const outcome = outcomeOf(attempt.episodes[index]);
    const startsModel = column.label !== column.route && column.model !== columns[index - 1]?.model;
    return html`${startsModel ? html`<small>${column.model}</small>` : nothing}<a
        href=${linkTo({ ...stateOf(row, attempt, state), route: column.route, model: column.model })}
        aria-current=${namesColumn(state, column, columns)}
        aria-label="${column.label}: ${outcome}"
      >
        ${outcomeSymbols([outcome])} ${column.route}
      </a>`;
  });
  return html`<nav class="choices routes" aria-label="Routes">${choices}</nav>`;
}

function episodes(
  { columns, traces, mock }: ViewerData,
  row: GridRow,
  attempt: TaskAttempt,
  state: ViewState,
): TemplateResult {
  const views = columns.map((column, index) => {
    const result = attempt.episodes[index];
    return {
      column,
      result,
      episode: result && traces.episode(result.index),
      trace: result && traces.trace(result.index),
      mock,
      state: { ...stateOf(row, attempt, state), route: column.route, model: column.model },
      current: namesColumn(state, column, columns),
      currentStep: state.step,
    };
  });
  const steps = Math.max(...views.map(({ trace }) => (trace && 'steps' in trace ? trace.steps.length : 0)));
  // Name, overview and instructions come before the steps.
  return html`<div class="episodes" style=${styleMap({ '--rows': steps + 3 })}>
    ${views.map(episodeColumn)}
  </div>`;
}

/** The dialog's content: one attempt of a task, its episodes side by side. */
export function viewer(viewerData: ViewerData, state: ViewState): TemplateResult {
  const row = viewerData.rows.find(({ task }) => task.id === state.task);
  const attempt = row?.attempts.find(
    ({ seed, repeat }) => seed === Number(state.seed ?? 1) && repeat === Number(state.repeat ?? 1),
  );
  const shown = shownRows(viewerData.rows, state);
  const { columns } = viewerData;
  const index = columns.findIndex((column) => namesColumn(state, column, columns));
  const neighbour = (offset: number, label: string): TemplateResult => {
    const other = row && shown[shown.indexOf(row) + offset];
    const href = other ? taskLink(other, state, columns[index], index) : linkTo(state);
    return html`<a class="button" href=${href} aria-disabled=${!other}>${label}</a>`;
  };
  const goal = attempt?.episodes
    .map((result) => result && viewerData.traces.episode(result.index)?.goal)
    .find(Boolean);
  return html`<header>
      <div class="toolbar">
        <h2 id="viewer-title">${state.task} <small>${row?.task.category}</small></h2>
        <form method="dialog" class="toolbar screen-only">
          ${neighbour(-1, '← Previous')} ${neighbour(1, 'Next →')}
          <button class="button">Close <kbd>Esc</kbd></button>
        </form>
      </div>
      ${goal ? html`<p class="goal" tabindex="0">${goal}</p>` : nothing}
      ${row && attempt && row.attempts.length > 1 ? attemptChoices(row, attempt, state) : nothing}
      ${row && attempt && columns.length > 1 ? routeChoices(columns, row, attempt, state) : nothing}
      ${(state.route ?? state.step) && index < 0 ? html`<p class="notice">The link names no route and model of this run.</p>` : nothing}
    </header>
    ${
      row && attempt
        ? keyed(attempt, episodes(viewerData, row, attempt, state))
        : html`<p class="notice">This run has no such task, seed or repeat.</p>`
    }`;
}

/** Scrolls to the seed, episode and step that the address names. Returns the part that the keyboard should start from. */
export function reveal(dialog: HTMLElement): HTMLElement | null {
  for (const choice of dialog.querySelectorAll('.choices [aria-current=true]'))
    choice.scrollIntoView({ block: 'nearest', inline: 'center' });
  const episode =
    dialog.querySelector<HTMLElement>('.episode[aria-current=true]') ??
    dialog.querySelector<HTMLElement>('.episode');
  if (!episode) return null;
  // The columns' headings stay at the top, and a long name makes them taller.
  const scroller = episode.parentElement!;
  scroller.style.scrollPaddingTop = `${episode.querySelector('h3')!.offsetHeight + 8}px`;
  const step = episode.querySelector<HTMLElement>('.step[aria-current=true]');
  (step ?? episode).scrollIntoView({ block: 'start', inline: 'nearest' });
  return step ?? episode;
}

/** Lets PageUp and PageDown scroll the episodes while the focus is on a link or button above them. */
export function pageFromHeader(event: KeyboardEvent): void {
  const direction = { PageUp: -1, PageDown: 1 }[event.key];
  const scroller = (event.target as Element).closest('a, button')?.closest('header')?.nextElementSibling;
  if (!direction || !scroller) return;
  event.preventDefault();
  scroller.scrollBy({ top: direction * scroller.clientHeight * 0.8 });
}
