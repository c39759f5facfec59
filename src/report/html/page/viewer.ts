import { html, nothing, type TemplateResult } from 'lit-html';
import { keyed } from 'lit-html/directives/keyed.js';
import { styleMap } from 'lit-html/directives/style-map.js';
import type { ColumnName } from '../../analysis/columns.js';
import { episodeColumn } from './episode.js';
import { taskLink } from './grid.js';
import { outcomeMarks, outcomeOf } from './labels.js';
import { gridPlace, linkTo, type Place } from './place.js';
import { type Play, type Row, shownRows } from './rows.js';
import type { TraceStore } from './traces.js';

export interface Library {
  rows: Row[];
  columns: ColumnName[];
  traces: TraceStore;
  mock: boolean;
}

function placeOf(row: Row, { seed, repeat }: Play, place: Place): Place {
  return { ...gridPlace(place), task: row.task.id, seed: String(seed), repeat: String(repeat) };
}

function playChoices(row: Row, current: Play, place: Place): TemplateResult {
  const repeated = row.plays.some(({ repeat }) => repeat > 1);
  const choices = row.plays.map((play) => {
    const outcomes = play.episodes.map(outcomeOf);
    const name = `Seed ${play.seed}${repeated ? `, repeat ${play.repeat}` : ''}`;
    return html`<a
      href=${linkTo(placeOf(row, play, place))}
      aria-current=${play === current}
      aria-label="${name}: ${outcomes.join(', ')}"
    >
      ${name} ${outcomeMarks(outcomes)}
    </a>`;
  });
  return html`<nav class="choices plays" aria-label="Seeds and repeats">${choices}</nav>`;
}

/** More episodes than this do not fit side by side on most screens. */
const IN_VIEW = 3;

function isCurrent({ route, model }: ColumnName, columns: ColumnName[], place: Place): boolean {
  return route === place.route && model === (place.model ?? columns[0]?.model);
}

/** Links that bring each episode into view. */
function routeChoices(columns: ColumnName[], row: Row, play: Play, place: Place): TemplateResult {
  const choices = columns.map((column, index) => {
    const outcome = outcomeOf(play.episodes[index]);
    return html`<a
      href=${linkTo({ ...placeOf(row, play, place), route: column.route, model: column.model })}
      aria-current=${isCurrent(column, columns, place)}
      aria-label="${column.label}: ${outcome}"
    >
      ${outcomeMarks([outcome])} ${column.label}
    </a>`;
  });
  return html`<nav class="choices routes" aria-label="Routes">${choices}</nav>`;
}

function episodes({ columns, traces, mock }: Library, row: Row, play: Play, place: Place): TemplateResult {
  const views = columns.map((column, index) => {
    const episode = play.episodes[index];
    return {
      name: column.label,
      episode,
      trace: episode && traces.get(episode),
      mock,
      place: { ...placeOf(row, play, place), route: column.route, model: column.model },
      current: isCurrent(column, columns, place),
      currentStep: Number(place.step),
    };
  });
  const steps = Math.max(...views.map(({ trace }) => (trace && 'steps' in trace ? trace.steps.length : 0)));
  // Name, overview and instructions come before the steps.
  return html`<div class="episodes" style=${styleMap({ '--rows': steps + 3 })}>
    ${views.map(episodeColumn)}
  </div>`;
}

/** The dialog's content: one play of a task, its episodes side by side. */
export function viewer(library: Library, place: Place): TemplateResult {
  const row = library.rows.find(({ task }) => task.id === place.task);
  const play = row?.plays.find(
    ({ seed, repeat }) => seed === Number(place.seed ?? 1) && repeat === Number(place.repeat ?? 1),
  );
  const shown = shownRows(library.rows, place);
  const neighbour = (offset: number, label: string): TemplateResult => {
    const other = row && shown[shown.indexOf(row) + offset];
    const href = other ? taskLink(other, place) : linkTo(place);
    return html`<a class="button" href=${href} aria-disabled=${!other}>${label}</a>`;
  };
  const goal = play?.episodes.find((episode) => episode?.goal)?.goal;
  return html`<header>
      <div class="toolbar">
        <h2 id="viewer-title">${place.task} <small>${row?.task.category}</small></h2>
        <form method="dialog" class="toolbar">
          ${neighbour(-1, '← Previous')} ${neighbour(1, 'Next →')}
          <button class="button" autofocus>Close <kbd>Esc</kbd></button>
        </form>
      </div>
      ${goal ? html`<p class="goal" tabindex="0">${goal}</p>` : nothing}
      ${row && play && row.plays.length > 1 ? playChoices(row, play, place) : nothing}
      ${row && play && library.columns.length > IN_VIEW ? routeChoices(library.columns, row, play, place) : nothing}
    </header>
    ${
      row && play
        ? keyed(play, episodes(library, row, play, place))
        : html`<p class="notice">This run has no such task, seed or repeat.</p>`
    }`;
}
