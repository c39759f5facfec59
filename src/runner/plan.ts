import { createHash } from 'node:crypto';
import { renderInstructions } from '../agent/prompt.js';
import type { Model } from '../models/model.js';
import { packageVersion } from '../paths.js';
import { FORMAT, plannedEpisodes, type RunInfo, taskInfoSchema } from '../records/run.js';
import type { RouteDefinition } from '../routes/route.js';
import type { Task } from '../tasks/task.js';
import type { EpisodeJob } from './episode.js';

/** A run that has not begun: its record, and the tasks and routes that the record names. */
export interface Plan {
  info: RunInfo;
  tasks: Task[];
  routes: RouteDefinition[];
}

export function makePlan(
  tasks: Task[],
  routes: RouteDefinition[],
  choices: Omit<RunInfo, 'format' | 'startedAt' | 'tasks' | 'prompts' | 'versions'>,
): Plan {
  const hash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);
  const info: RunInfo = {
    format: FORMAT,
    startedAt: new Date().toISOString(),
    ...choices,
    tasks: tasks.map((task) => taskInfoSchema.parse(task)),
    prompts: Object.fromEntries(routes.map((route) => [route.name, hash(renderInstructions(route))])),
    versions: {
      routebench: packageVersion('routebench'),
      playwright: packageVersion('playwright'),
      node: process.versions.node,
      platform: `${process.platform}-${process.arch}`,
    },
  };
  return { info, tasks, routes };
}

export function jobsOf({ info, tasks, routes }: Plan, models: Model[]): EpisodeJob[] {
  const tasksById = new Map(tasks.map((task) => [task.id, task]));
  return plannedEpisodes(info).map((key) => {
    const task = tasksById.get(key.task);
    const route = routes.find(({ name }) => name === key.route);
    const model = models.find(({ name }) => name === key.model);
    if (!task || !route || !model) throw new Error(`Nothing can play ${JSON.stringify(key)}.`);
    return { key, task, route, model, settings: info.settings };
  });
}
