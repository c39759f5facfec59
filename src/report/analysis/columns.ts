// A column is one model on one route: what a report compares. This file sorts a run's episodes into columns.
import { groupBy } from '../../base/values.js';
import type { Episode } from '../../records/episode.js';
import { type Run, type RunInfo, type TaskInfo, tasksDueTo } from '../../records/run.js';
import { nominalLevel } from '../stats/group-sequential.js';
import { ALPHA } from '../stats/interval.js';
import { mean, type Sample } from '../stats/mean.js';

export interface ColumnName {
  /** Unique in a run: the route, with the model in brackets when there are several. */
  label: string;
  model: string;
  route: string;
}

/** One model on one route, with its episodes. */
export interface Column extends ColumnName {
  episodes: Episode[];
  /** The passes and failures. */
  scored: Episode[];
  /** The scored episodes by task, for the tasks that have any. */
  tasks: TaskGroup<Episode>[];
  /** The scored episodes at an index for each task, seed and repeat, so that two columns pair up by index. */
  slots: (Episode | undefined)[];
  /** Each task's range of `slots`, from `first` to before `end`. A dropped column lacks the tasks that came later. */
  taskSlots: { task: TaskInfo; first: number; end: number }[];
}

export interface TaskGroup<T> {
  task: TaskInfo;
  items: T[];
}

export const isScored = ({ outcome }: Pick<Episode, 'outcome'>): boolean => outcome !== 'error';
export const passed = ({ outcome }: Pick<Episode, 'outcome'>): number => Number(outcome === 'pass');

/** How often each name occurs. */
export function tally(names: Iterable<string>): Record<string, number> {
  return Object.fromEntries([...groupBy(names, String)].map(([name, group]) => [name, group.length]));
}

export function byTask<T extends { task: string }>(tasks: TaskInfo[], all: Iterable<T>): TaskGroup<T>[] {
  const groups = groupBy(all, (item) => item.task);
  return tasks.map((task) => ({ task, items: groups.get(task.id) ?? [] })).filter((g) => g.items.length > 0);
}

/** Each task's mean of something, at the task's weight. */
export function samples<T>(groups: readonly TaskGroup<T>[], of: (item: T) => number): Sample[] {
  return groups.map(({ task, items }) => ({ value: mean(items, of), weight: task.weight }));
}

export function columnNames({ models, routes }: { models: string[]; routes: string[] }): ColumnName[] {
  return models.flatMap((model) =>
    routes.map((route) => ({ label: models.length > 1 ? `${route} (${model})` : route, model, route })),
  );
}

/** Looks up one column's share of some episodes. */
export function byColumn<T extends Pick<Episode, 'model' | 'route'>>(all: T[]): (name: ColumnName) => T[] {
  const models = [...groupBy(all, ({ model }) => model)];
  const groups = new Map(models.map(([model, own]) => [model, groupBy(own, ({ route }) => route)]));
  return ({ model, route }) => groups.get(model)?.get(route) ?? [];
}

export const byModel = (columns: Column[]): Column[][] => [
  ...groupBy(columns, ({ model }) => model).values(),
];

export function columnsOf({ info, episodes: all }: Run): Column[] {
  const { seeds, repeats } = info.settings;
  const plays = seeds * repeats;
  const taskSlots = info.tasks.map((task, index) => ({
    task,
    first: index * plays,
    end: (index + 1) * plays,
  }));
  const firstSlots = new Map(taskSlots.map(({ task, first }) => [task.id, first]));
  const episodesOf = byColumn(all);
  return columnNames(info.settings).map((name) => {
    const episodes = episodesOf(name);
    const scored = episodes.filter(isScored);
    const slots = new Array<Episode | undefined>(taskSlots.length * plays).fill(undefined);
    for (const episode of scored)
      slots[firstSlots.get(episode.task)! + (episode.seed - 1) * repeats + episode.repeat - 1] = episode;
    const isDue = tasksDueTo(info, name);
    const due = taskSlots.filter(({ task }) => isDue(task.id));
    return { ...name, episodes, scored, tasks: byTask(info.tasks, scored), slots, taskSlots: due };
  });
}

/**
 * What a run's tests and intervals use for 5%. A run that looks at its results as it goes uses less, so that they hold
 * at whichever look it stops. The cut is worked out for the strictest of its tests, which needs the deepest.
 */
export function alphaOf({ sequential, settings }: RunInfo): number {
  if (!sequential) return ALPHA;
  const columns = settings.routes.length * settings.models.length;
  const tests = Math.max(columns * (columns - 1), 2);
  return nominalLevel(sequential.looks, ALPHA / tests) * tests;
}

/** Whether a route is hybrid, a user's variant of it, or a variant of such a variant. */
export function isHybrid(route: string, { ownRoutes }: Pick<RunInfo, 'ownRoutes'>): boolean {
  // The loop also visits the names added during it, and ends on a cycle because a set adds no name twice.
  const ancestors = new Set([route]);
  for (const name of ancestors) ancestors.add(ownRoutes?.[name]?.base ?? name);
  return ancestors.has('hybrid');
}
