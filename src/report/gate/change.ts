// Pairs each episode of a new run with the same one in the baseline, and sums up the change on each route.
import { groupBy } from '../../base/values.js';
import { keyOf } from '../../records/episode.js';
import {
  byColumn,
  byTask,
  type ColumnName,
  columnNames,
  isScored,
  passed,
  samples,
  type TaskGroup,
} from '../analysis/columns.js';
import { type Cost, costOf } from '../analysis/figures.js';
import { type Interval, estimate } from '../stats/interval.js';
import { weightedMean } from '../stats/mean.js';
import type { Baseline, BaselineEpisode } from './baseline.js';
import { swapsModel } from './differences.js';

export interface Sides<T> {
  base: T;
  next: T;
}

/** One episode, scored on both sides. */
export interface EpisodePair extends Sides<BaselineEpisode> {
  task: string;
}

export type PairGroup = TaskGroup<EpisodePair>;

export interface MatchedColumn extends ColumnName {
  tasks: PairGroup[];
  /** What the test counts as independent: a task on one seed. Its repeats stay together, since they may flip together. */
  units: PairGroup[];
}

/** A task's episodes that passed before and fail now, and the reverse. */
export interface TaskChange {
  task: string;
  episodes: number;
  lost: number;
  gained: number;
}

/** Means for an episode, over the episodes that both sides scored. */
export interface ColumnChange extends ColumnName {
  episodes: number;
  success: Sides<number>;
  difference: Interval | null;
  tokens: Sides<number>;
  steps: Sides<number>;
  cost: Sides<Cost>;
  /** Null unless both sides kept their times. */
  ms: Sides<number> | null;
  tasks: TaskChange[];
}

/** The new run's columns that share any scored episode with the baseline. */
export function matchColumns(base: Baseline, next: Baseline): MatchedColumn[] {
  const earlier = new Map(base.episodes.filter(isScored).map((episode) => [keyOf(episode), episode]));
  const swapped = swapsModel(base, next) ? base.settings.models[0] : undefined;
  const scoredIn = byColumn(next.episodes.filter(isScored));
  return columnNames(next.settings).flatMap((name) => {
    const pairs = scoredIn(name).flatMap((episode) => {
      const before = earlier.get(keyOf({ ...episode, model: swapped ?? episode.model }));
      return before ? { task: episode.task, base: before, next: episode } : [];
    });
    const tasks = byTask(next.tasks, pairs);
    const units = tasks.flatMap(({ task, items }) =>
      [...groupBy(items, (pair) => pair.next.seed).values()].map((repeats) => ({ task, items: repeats })),
    );
    return pairs.length > 0 ? { ...name, tasks, units } : [];
  });
}

export function meanOnEachSide(tasks: PairGroup[], of: (result: BaselineEpisode) => number): Sides<number> {
  const on = (side: keyof Sides<BaselineEpisode>): number =>
    weightedMean(samples(tasks, (pair) => of(pair[side]))) ?? 0;
  return { base: on('base'), next: on('next') };
}

export const gainOf = ({ base, next }: EpisodePair): number => passed(next) - passed(base);

export function changeOf({ tasks, ...name }: MatchedColumn): ColumnChange {
  const pairs = tasks.flatMap(({ items }) => items);
  const costOn = (side: keyof Sides<BaselineEpisode>): Cost =>
    costOf(
      pairs.map((pair) => pair[side]),
      (amountOf) => meanOnEachSide(tasks, amountOf)[side],
    );
  const timed = pairs.every(({ base, next }) => base.ms !== undefined && next.ms !== undefined);
  return {
    ...name,
    episodes: pairs.length,
    success: meanOnEachSide(tasks, passed),
    difference: estimate(samples(tasks, gainOf), -1),
    tokens: meanOnEachSide(tasks, ({ tokens }) => tokens),
    steps: meanOnEachSide(tasks, ({ steps }) => steps),
    cost: { base: costOn('base'), next: costOn('next') },
    ms: timed ? meanOnEachSide(tasks, ({ ms }) => ms ?? 0) : null,
    tasks: tasks.map(({ task, items }) => ({
      task: task.id,
      episodes: items.length,
      lost: items.filter((pair) => gainOf(pair) < 0).length,
      gained: items.filter((pair) => gainOf(pair) > 0).length,
    })),
  };
}
