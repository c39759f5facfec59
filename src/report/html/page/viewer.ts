import { html, nothing, type TemplateResult } from 'lit-html';
import { keyed } from 'lit-html/directives/keyed.js';
import { styleMap } from 'lit-html/directives/style-map.js';
import type { ColumnName } from '../../analysis/columns.js';
import { episodeColumn } from './episode.js';
import { taskLink } from './grid.js';
import { outcomeSymbols, outcomeOf } from './labels.js';
import { gridState, linkTo, type ViewState } from './view-state.js';
import { type TaskAttempt, type GridRow, shownRows } from './rows.js';
import type { TraceStore } from './traces.js';

export interface ViewerData {
  rows: GridRow[];
  columns: ColumnName[];
  traces: TraceStore;
  mock: boolean;
}

function stateOf(row: GridRow, { seed, repeat }: TaskAttempt, state: ViewState): ViewState {
  return { ...gridState(state), task: row.task.id, seed: String(seed), repeat: String(repeat) };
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

/** More episodes than this do not fit side by side on most screens. */
const IN_VIEW = 3;

function isCurrent({ route, model }: ColumnName, columns: ColumnName[], state: ViewState): boolean {
  return route === state.route && model === (state.model ?? columns[0]?.model);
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
    return html`<a
      href=${linkTo({ ...stateOf(row, attempt, state), route: column.route, model: column.model })}
      aria-current=${isCurrent(column, columns, state)}
      aria-label="${column.label}: ${outcome}"
    >
      ${outcomeSymbols([outcome])} ${column.label}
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
    const episode = attempt.episodes[index];
    return {
      name: column.label,
      episode,
      trace: episode && traces.get(episode),
      mock,
      state: { ...stateOf(row, attempt, state), route: column.route, model: column.model },
      current: isCurrent(column, columns, state),
      currentStep: Number(state.step),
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
  const neighbour = (offset: number, label: string): TemplateResult => {
    const other = row && shown[shown.indexOf(row) + offset];
    const href = other ? taskLink(other, state) : linkTo(state);
    return html`<a class="button" href=${href} aria-disabled=${!other}>${label}</a>`;
  };
  const goal = attempt?.episodes.find((episode) => episode?.goal)?.goal;
  return html`<header>
      <div class="toolbar">
        <h2 id="viewer-title">${state.task} <small>${row?.task.category}</small></h2>
        <form method="dialog" class="toolbar">
          ${neighbour(-1, '← Previous')} ${neighbour(1, 'Next →')}
          <button class="button" autofocus>Close <kbd>Esc</kbd></button>
        </form>
      </div>
      ${goal ? html`<p class="goal" tabindex="0">${goal}</p>` : nothing}
      ${row && attempt && row.attempts.length > 1 ? attemptChoices(row, attempt, state) : nothing}
      ${row && attempt && viewerData.columns.length > IN_VIEW ? routeChoices(viewerData.columns, row, attempt, state) : nothing}
    </header>
    ${
      row && attempt
        ? keyed(attempt, episodes(viewerData, row, attempt, state))
        : html`<p class="notice">This run has no such task, seed or repeat.</p>`
    }`;
}
