import { groupBy } from '../../../base/values.js';
import type { Episode, EpisodeKey } from '../../../records/episode.js';
import { byColumn } from '../../analysis/columns.js';
import { plannedAttempts, type TaskRow } from '../../analysis/task-results.js';
import type { ReportData } from '../data.js';
import type { ViewState } from './view-state.js';

/** One seed and repeat of a task: an episode for each column, unless it never ended. */
export interface TaskAttempt {
  seed: number;
  repeat: number;
  episodes: (Episode | undefined)[];
  /** How many columns were to play it. Those that had been dropped were not. */
  due: number;
}

export interface GridRow {
  task: TaskRow;
  attempts: TaskAttempt[];
}

export function rowsOf({ info, episodes, analysis: { columns, tasks } }: ReportData): GridRow[] {
  const planned = groupBy(plannedAttempts(info), ({ task }) => task);
  const pageOf = ({ task, seed, repeat }: Omit<EpisodeKey, 'route' | 'model'>): string =>
    `${seed} ${repeat} ${task}`;
  const episodesOf = byColumn(episodes);
  const pages = columns.map(
    (column) => new Map(episodesOf(column).map((episode) => [pageOf(episode), episode])),
  );
  return tasks.map((task) => ({
    task,
    attempts: (planned.get(task.id) ?? [])
      .sort((a, b) => a.seed - b.seed || a.repeat - b.repeat)
      .map((attempt) => {
        const page = pageOf(attempt);
        const due = task.cells.filter(({ scored, errors, missing }) => scored + errors + missing > 0).length;
        return {
          seed: attempt.seed,
          repeat: attempt.repeat,
          episodes: pages.map((own) => own.get(page)),
          due,
        };
      }),
  }));
}

const hasFailure = (attempt: TaskAttempt): boolean =>
  attempt.episodes.some((episode) => episode?.outcome === 'fail');

/** An error says nothing of a route, and two models may differ on any route, so neither is a disagreement. */
function routesDisagree({ episodes }: TaskAttempt): boolean {
  return episodes.some(
    (won) =>
      won?.outcome === 'pass' &&
      episodes.some((lost) => lost?.outcome === 'fail' && lost.model === won.model),
  );
}

export const FILTERS = {
  all: { label: 'All', keeps: (): boolean => true },
  failures: { label: 'Failures', keeps: hasFailure },
  disagreements: { label: 'Routes disagree', keeps: routesDisagree },
  errors: {
    label: 'Errors or not played',
    keeps: ({ episodes, due }: TaskAttempt): boolean =>
      episodes.filter((episode) => episode && episode.outcome !== 'error').length < due,
  },
} as const;

export function filterOf({ show }: ViewState): (typeof FILTERS)[keyof typeof FILTERS] {
  return Object.entries(FILTERS).find(([name]) => name === show)?.[1] ?? FILTERS.all;
}

export function shownRows(rows: GridRow[], state: ViewState): GridRow[] {
  const { keeps } = filterOf(state);
  const wanted = (state.find ?? '').trim().toLowerCase();
  return rows.filter(
    ({ task, attempts }) =>
      `${task.id} ${task.category}`.toLowerCase().includes(wanted) && attempts.some(keeps),
  );
}
