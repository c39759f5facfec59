import type { Episode, EpisodeKey } from '../records/episode.js';
import type { Run, TaskInfo } from '../records/run.js';
import { mean, type Sample } from './stats/mean.js';

export interface ColumnName {
  /** Unique in a run: the route, with the model in brackets when there are several. */
  label: string;
  model: string;
  route: string;
}

/** One model on one route, with its episodes. */
export interface Column extends ColumnName {
  episodes: Episode[];
  /** Passes and failures, by `slotOf`. */
  scored: Map<string, Episode>;
  /** The same by task, for the tasks that have any. */
  tasks: TaskGroup<Episode>[];
}

export interface TaskGroup<T> {
  task: TaskInfo;
  items: T[];
}

/** Episodes in different columns that share a slot faced the same page. */
export function slotOf({ task, seed, repeat }: EpisodeKey): string {
  return `${seed} ${repeat} ${task}`;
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

export function columnsOf({ info, episodes: all }: Run): Column[] {
  return columnNames(info.settings).map((name) => {
    const episodes = all.filter(({ model, route }) => model === name.model && route === name.route);
    const scored = new Map(episodes.filter(isScored).map((episode) => [slotOf(episode), episode]));
    return { ...name, episodes, scored, tasks: byTask(info.tasks, scored.values()) };
  });
}
