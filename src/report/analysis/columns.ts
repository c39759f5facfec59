import type { Episode } from '../../records/episode.js';
import type { Run, TaskInfo } from '../../records/run.js';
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
  /** The same by task, for the tasks that have any. */
  tasks: TaskGroup<Episode>[];
  /** The same by page: episodes in different columns that share a slot faced the same task, seed and repeat. */
  slots: (Episode | undefined)[];
  /** Each task's slots, from `first` to before `end`. All columns share it. */
  layout: { task: TaskInfo; first: number; end: number }[];
}

export interface TaskGroup<T> {
  task: TaskInfo;
  items: T[];
}

export const isScored = ({ outcome }: Pick<Episode, 'outcome'>): boolean => outcome !== 'error';
export const passed = ({ outcome }: Pick<Episode, 'outcome'>): number => Number(outcome === 'pass');

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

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
  const layout = info.tasks.map((task, index) => ({ task, first: index * plays, end: (index + 1) * plays }));
  const firstSlots = new Map(layout.map(({ task, first }) => [task.id, first]));
  const episodesOf = byColumn(all);
  return columnNames(info.settings).map((name) => {
    const episodes = episodesOf(name);
    const scored = episodes.filter(isScored);
    const slots = new Array<Episode | undefined>(layout.length * plays).fill(undefined);
    for (const episode of scored)
      slots[firstSlots.get(episode.task)! + (episode.seed - 1) * repeats + episode.repeat - 1] = episode;
    return { ...name, episodes, scored, tasks: byTask(info.tasks, scored), slots, layout };
  });
}
