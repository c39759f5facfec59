import { join } from 'node:path';
import { sum } from '../../src/base/values.js';
import type { Episode, Phases } from '../../src/records/episode.js';
import { readRun } from '../../src/records/folder.js';
import type { Run } from '../../src/records/run.js';
import { percentile } from '../../src/report/stats/mean.js';
import { changedEpisodes, withRecorded } from './changed.js';
import { startRecordedModel, startRun } from './command.js';
import { cpuOfTree, memoryOfTree } from './process-tree.js';
import { callsBetween } from './steady.js';

export const MODEL_MS = 2000;
/** Fewer episodes than this for each worker would leave no steady state between the start and the end. */
const EPISODES_PER_WORKER = { least: 2, wanted: 3 };

/** One worker count's figures. Rates are steps a second, and times are milliseconds a step. */
export interface Point {
  workers: number;
  episodes: number;
  steps: number;
  steady: number;
  whole: number;
  cpu: { node: number; browser: number };
  memoryMib: number;
  ms: Required<Phases>;
  /** The median, over episodes, of the harness's time over that of the same episode when it was played alone. */
  slowdown: number;
  changed: Episode[];
}

/** A few workers would take many minutes over the suite, so they get an even sample of it. */
function workFor(workers: number, { info }: Run, times: number): { tasks: string[]; repeats: number } {
  const [all, routes] = [info.tasks.map(({ id }) => id), info.settings.routes.length];
  const size = Math.min(all.length, Math.ceil((EPISODES_PER_WORKER.wanted * workers) / routes));
  const tasks = Array.from({ length: size }, (_, at) => all[Math.floor(((at + 0.5) * all.length) / size)]!);
  return { tasks, repeats: times * Math.ceil((EPISODES_PER_WORKER.least * workers) / (size * routes)) };
}

const harnessMs = ({ ms }: Episode): number => ms.observe + ms.act + ms.settle;

/** The steady state lasts from when every worker has begun an episode until the last episode begins. */
export async function measure(
  workers: number,
  recording: string,
  times: number,
  runFlags: string[],
): Promise<Point> {
  const recorded = readRun(recording);
  const { tasks, repeats } = workFor(workers, recorded, times);
  const planned = tasks.length * repeats * recorded.info.settings.routes.length;
  const starts: number[] = [];
  const edges: (Point['cpu'] & { at: number })[] = [];
  let [begun, memoryMib] = [0, 0];
  const model = await startRecordedModel(recording, MODEL_MS, ({ step, at }) => {
    starts.push(at);
    if (step !== 1) return;
    begun++;
    if (begun === workers || begun === planned) edges.push({ at, ...cpuOfTree(child.pid!) });
    if (begun === planned) memoryMib = memoryOfTree(child.pid!);
  });
  const folder = join(recording, '..', `workers-${workers}`);
  const flags = ['--task', tasks.join(), '--repeats', String(repeats), '--workers', String(workers)];
  const start = performance.now();
  const { child, done } = startRun(folder, [...flags, ...runFlags, ...model.flags]);
  await done.finally(() => model.stop());
  const seconds = (performance.now() - start) / 1000;

  const { episodes } = readRun(folder);
  const changed = changedEpisodes(episodes, recorded.episodes);
  const [from, to] = edges;
  if (!from || !to) throw new Error(`The first prompt of ${changed[0]?.task} is not as it was recorded.`);
  const served = callsBetween(from.at, to.at, starts, MODEL_MS);
  const steps = sum(episodes, (episode) => episode.steps);
  const perStep = (phase: keyof Phases): number => sum(episodes, ({ ms }) => ms[phase] ?? 0) / steps;
  const pairs = withRecorded(episodes, recorded.episodes);
  return {
    ...{ workers, episodes: episodes.length, steps, memoryMib, changed },
    steady: (1000 * served) / (to.at - from.at),
    whole: steps / seconds,
    cpu: { node: (to.node - from.node) / served, browser: (to.browser - from.browser) / served },
    ms: {
      ...{ observe: perStep('observe'), act: perStep('act'), settle: perStep('settle') },
      ...{ model: perStep('model'), wait: perStep('wait'), queue: perStep('queue') },
    },
    slowdown: percentile(
      pairs.map(([now, alone]) => harnessMs(now) / harnessMs(alone)),
      0.5,
    ),
  };
}
