// The usual verdict is about other tasks like the run's, so each task counts once however often it was played, and a
// dozen tasks can show little. But a team's dozen tasks are often its whole workload. Then the only chance is in how
// each episode turns out, so every seed and repeat is evidence. The same rule is applied with each as a task of its own.
import { sum } from '../../../base/values.js';
import type { EpisodeKey } from '../../../records/episode.js';
import { type Run, shardLabel } from '../../../records/run.js';
import { count } from '../../format.js';
import { pricingOf } from './choice.js';
import { describeCostAtVolume } from './saving.js';
import { plannedAttempts } from '../task-results.js';
import { shellWord } from '../unfinished.js';
import { evidenceOf, judge, type Verdict } from './verdict.js';

export interface VerdictOnTheseTasks extends Omit<Verdict, 'moreTasks'> {
  /** Such as "On exactly these 12 tasks". */
  scope: string;
  atVolume: string;
  /** With `cannot-tell`: about how many more repeats would settle it, if any number would. */
  moreRepeats: number | null;
}

const ASSUMPTION =
  'This treats each episode as an independent try, so it fails if a cache repeats replies or one episode affects another.';

function withEachAttemptAsTask({ info, episodes }: Run): Run {
  const idOf = ({ task, seed, repeat }: Omit<EpisodeKey, 'route' | 'model'>): string =>
    `${seed}/${repeat}/${task}`;
  const tasks = new Map(info.tasks.map((task) => [task.id, task]));
  return {
    info: {
      ...info,
      settings: { ...info.settings, seeds: 1, repeats: 1 },
      tasks: plannedAttempts(info).map((key) => ({ ...tasks.get(key.task)!, id: idOf(key) })),
    },
    episodes: episodes.map((episode) => ({ ...episode, task: idOf(episode), seed: 1, repeat: 1 })),
  };
}

/** `general` is the verdict on tasks like these. Null when there is nothing to add to it. */
export function verdictOnTheseTasks(run: Run, general: Verdict, folder: string): VerdictOnTheseTasks | null {
  const { kind, settings, tasks, sample, sequential, source } = run.info;
  const isCompared = kind !== 'mock' && settings.routes.length * settings.models.length > 1;
  // A sample stands for a larger suite, and a run that stops early chooses its tasks by their results.
  if (!isCompared || sample || sequential || shardLabel(run.info)) return null;
  const isOwnSuite = (source?.suite ?? 'builtin') !== 'builtin';
  if (settings.seeds * settings.repeats === 1 && !(general.kind === 'cannot-tell' && isOwnSuite)) return null;

  const evidence = evidenceOf(withEachAttemptAsTask(run));
  const perRepeat = tasks.length * settings.seeds;
  const { moreTasks, ...judged } = judge(evidence, { name: 'repeat', tasks: perRepeat });
  if (judged.kind === 'none') return null;
  const these = tasks.length > 1 ? `these ${count(tasks.length, 'task')}` : 'this task';
  const seeds = settings.seeds > 1 ? ` and ${count(settings.seeds, 'seed')}` : '';
  const atVolume = describeCostAtVolume(evidence, judged.choice);
  const verdict = { ...judged, atVolume, scope: `On exactly ${these}${seeds}` };
  const moreRepeats = moreTasks === null ? null : Math.ceil(moreTasks / perRepeat);
  if (verdict.kind !== 'cannot-tell')
    return { ...verdict, moreRepeats, reasons: [...verdict.reasons, ASSUMPTION] };
  if (moreRepeats === null || kind !== 'real') return { ...verdict, moreRepeats };

  const pricing = pricingOf(evidence.columns, run.info);
  const cost = moreRepeats * perRepeat * sum(evidence.columns, (column) => pricing.perEpisode(column));
  const budget = source?.budget === undefined ? '' : ', raising --budget by that much';
  const agent = settings.routes.includes('agent') ? ', giving --agent again' : '';
  return {
    ...verdict,
    moreRepeats,
    reasons: [...verdict.reasons, `To play them, for ${pricing.describe(cost, true)}${budget}${agent}:`],
    command: `routebench run --resume ${shellWord(folder)} --repeats ${settings.repeats + moreRepeats}`,
  };
}
