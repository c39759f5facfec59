// Counts of passes, failures and errors for each task and each category.
import { groupBy, sum } from '../../base/values.js';
import { plannedEpisodes, type RunInfo, type TaskInfo, tasksDueTo } from '../../records/run.js';
import { type Column, passed } from './columns.js';
import { weightedMean } from '../stats/mean.js';

/** One column's results on some tasks. `success` is weighted, and null when nothing was scored. */
export interface ResultCounts {
  passed: number;
  scored: number;
  errors: number;
  missing: number;
  success: number | null;
}

/** `share` is of the run's total weight. `cells` are in column order. */
export interface CategoryRow {
  category: string;
  tasks: number;
  share: number;
  cells: ResultCounts[];
}

export interface TaskRow extends Omit<TaskInfo, 'fingerprint'> {
  share: number;
  cells: ResultCounts[];
}

/** The tasks, seeds and repeats that a column is to play unless it is dropped: in a shard, only its own. */
export function plannedAttempts(info: RunInfo): { task: string; seed: number; repeat: number }[] {
  return plannedEpisodes({ ...info, settings: { ...info.settings, routes: [''], models: [''] } });
}

function taskRows(columns: Column[], info: RunInfo): TaskRow[] {
  const plays = groupBy(plannedAttempts(info), ({ task }) => task);
  const tasks = info.tasks.filter(({ id }) => plays.has(id));
  const total = sum(tasks, ({ weight }) => weight);
  const played = columns.map(({ episodes }) => groupBy(episodes, ({ task }) => task));
  const isDue = columns.map((column) => tasksDueTo(info, column));
  return tasks.map(({ id, category, visual, weight }) => {
    const cells = played.map((episodesOf, column) => {
      const ended = episodesOf.get(id) ?? [];
      const errors = sum(ended, ({ outcome }) => Number(outcome === 'error'));
      const [passes, scored] = [sum(ended, passed), ended.length - errors];
      const missing = isDue[column]!(id) ? plays.get(id)!.length - ended.length : 0;
      return { passed: passes, scored, errors, missing, success: scored > 0 ? passes / scored : null };
    });
    return { id, category, visual, weight, share: weight / total, cells };
  });
}

function categoryCell(rows: TaskRow[], column: number): ResultCounts {
  const total = (field: Exclude<keyof ResultCounts, 'success'>): number =>
    sum(rows, ({ cells }) => cells[column]![field]);
  const successes = rows.flatMap(({ cells, weight }) => {
    const value = cells[column]!.success;
    return value === null ? [] : { value, weight };
  });
  return {
    passed: total('passed'),
    scored: total('scored'),
    errors: total('errors'),
    missing: total('missing'),
    success: weightedMean(successes),
  };
}

/** Results by task and by category. */
export function taskResultsOf(
  columns: Column[],
  info: RunInfo,
): { tasks: TaskRow[]; categories: CategoryRow[] } {
  const tasks = taskRows(columns, info);
  const categories = [...groupBy(tasks, ({ category }) => category)].map(([category, rows]) => ({
    category,
    tasks: rows.length,
    share: sum(rows, ({ share }) => share),
    cells: columns.map((_, column) => categoryCell(rows, column)),
  }));
  return { tasks, categories };
}
