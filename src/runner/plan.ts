import { UsageError } from '../base/errors.js';
import type { Model } from '../models/model.js';
import { packageVersion } from '../base/paths.js';
import { type EpisodeKey, keyOf } from '../records/episode.js';
import { playOrder } from '../records/order.js';
import { FORMAT, type RunInfo, taskInfoSchema } from '../records/run.js';
import type { Task } from '../tasks/task.js';
import type { EpisodeJob } from './episode.js';
import type { Player } from './player.js';

/** A run that has not begun: its record, and the tasks and players that the record names. */
export interface Plan {
  info: RunInfo;
  tasks: Task[];
  players: Player[];
}

export function makePlan(
  tasks: Task[],
  players: Player[],
  choices: Omit<RunInfo, 'format' | 'startedAt' | 'tasks' | 'prompts' | 'versions'>,
): Plan {
  const privateTask =
    players.some(({ route }) => !route) && tasks.find(({ hasPrivateData }) => hasPrivateData);
  if (privateTask)
    throw new UsageError(
      `The secrets and masks of ${privateTask.id} cannot be kept from an outside agent; leave the task out with --task.`,
    );
  const info: RunInfo = {
    format: FORMAT,
    startedAt: new Date().toISOString(),
    ...choices,
    tasks: tasks.map((task) => taskInfoSchema.parse(task)),
    prompts: Object.fromEntries(players.map(({ name, fingerprint }) => [name, fingerprint])),
    versions: {
      routebench: packageVersion('routebench'),
      playwright: packageVersion('playwright'),
      node: process.versions.node,
      platform: `${process.platform}-${process.arch}`,
    },
  };
  return { info, tasks, players };
}

/** Finds the task, player and model that an episode's key names. */
export function jobFinder({ info, tasks, players }: Plan, models: Model[]): (key: EpisodeKey) => EpisodeJob {
  const tasksById = new Map(tasks.map((task) => [task.id, task]));
  return (key) => {
    const task = tasksById.get(key.task);
    const player = players.find(({ name }) => name === key.route);
    const model = models.find(({ name }) => name === key.model);
    if (!task || !player || !model) throw new UsageError(`The run has no episode ${keyOf(key)}.`);
    return { key, task, player, model, settings: info.settings };
  };
}

export function jobsOf(plan: Plan, models: Model[]): EpisodeJob[] {
  return playOrder(plan.info).map(jobFinder(plan, models));
}
