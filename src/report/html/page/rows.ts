import { groupBy } from '../../../base/values.js';
import type { Episode } from '../../../records/episode.js';
import { plannedAttempts, type TaskRow } from '../../analysis/task-results.js';
import { tasksByGap } from '../../tables/layout.js';
import type { ReportData } from '../data.js';
import type { ViewState } from './view-state.js';

export interface GridEpisode {
  /** Its place among the run's episodes, by which `TraceStore` finds the rest of it. */
  index: number;
  model: string;
  outcome: Episode['outcome'];
  reason: Episode['reason'] | null;
}

/** One seed and repeat of a task: an episode for each column, unless it never ended. */
export interface TaskAttempt {
  seed: number;
  repeat: number;
  episodes: (GridEpisode | undefined)[];
  /** How many columns were to play it. Those that had been dropped were not. */
  due: number;
}

export interface GridRow {
  task: TaskRow;
  attempts: TaskAttempt[];
}

export function rowsOf({ info, results, analysis }: ReportData): GridRow[] {
  const { columns } = analysis;
  const planned = groupBy(plannedAttempts(info), ({ task }) => task);
  const ended = new Map<string, TaskAttempt['episodes']>();
  const episodesOf = (task: string, seed: number, repeat: number): TaskAttempt['episodes'] => {
    const key = `${seed} ${repeat} ${task}`;
    if (!ended.has(key))
      ended.set(
        key,
        columns.map(() => undefined),
      );
    return ended.get(key)!;
  };
  results.forEach(([task, seed, repeat, column, outcome, reason], index) => {
    episodesOf(task, seed, repeat)[column] = { index, model: columns[column]!.model, outcome, reason };
  });
  return tasksByGap(analysis).map((task) => {
    const due = task.cells.filter(({ scored, errors, missing }) => scored + errors + missing > 0).length;
    const attempts = (planned.get(task.id) ?? [])
      .sort((a, b) => a.seed - b.seed || a.repeat - b.repeat)
      .map(({ seed, repeat }) => ({ seed, repeat, episodes: episodesOf(task.id, seed, repeat), due }));
    return { task, attempts };
  });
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
