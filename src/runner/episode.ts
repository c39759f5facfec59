import type { Page } from 'playwright';
import type { PlayEnd } from '../agent/loop.js';
import type { Step } from '../agent/step.js';
import { messageOf, UsageError } from '../errors.js';
import { type Model, ModelError } from '../models/model.js';
import type { Episode, EpisodeKey } from '../records/episode.js';
import type { Settings } from '../records/run.js';
import { goalOf, type Task, type Verdict } from '../tasks/task.js';
import type { BrowserKeeper } from './browser-keeper.js';
import { CannotPlay, type Player, PlayerFailure } from './player.js';
import { totals } from './totals.js';
import { visit } from './visit.js';

export interface EpisodeJob {
  key: EpisodeKey;
  task: Task;
  player: Player;
  model: Model;
  settings: Settings;
}

export interface Played {
  episode: Omit<Episode, 'trace'>;
  steps: Step[];
  output?: string;
  /** What broke, when the outcome is `error`. */
  error?: unknown;
}

type Score = Pick<Episode, 'outcome' | 'reason' | 'detail' | 'lenient'>;

/** Plays one episode on a scene and browser storage of its own. Whatever breaks becomes an `error` outcome. */
export async function playEpisode(
  job: EpisodeJob,
  browser: BrowserKeeper,
  signal: AbortSignal,
): Promise<Played> {
  const { key, task, model, settings } = job;
  const seat = job.player.seat(browser);
  const steps: Step[] = [];
  const told: Pick<Episode, 'goal' | 'answer'> = { goal: '' };
  let blame: 'harness' | 'browser' = 'harness';
  const played = (score: Score): Played => ({
    episode: { ...key, ...score, ...told, ...totals(steps, model, seat.leadMs) },
    steps,
    output: seat.output,
  });
  try {
    const scene = await task.open(key.seed);
    try {
      blame = 'browser';
      const score = await visit(seat, scene, settings, async (driver) => {
        told.goal = await goalOf(scene, driver.page);
        const front = (): Page => seat.front ?? driver.page;
        const end = await seat.play({
          driver,
          goal: told.goal,
          model,
          episode: key,
          scope: settings.scope,
          maxSteps: settings.maxSteps ?? task.maxSteps,
          signal,
          isOver: async () => (await scene.isOver?.(front())) ?? false,
          steps,
        });
        if (end.kind === 'finish') told.answer = end.answer;
        blame = 'harness';
        return scoreOf(end.kind === 'stopped' ? end : await scene.check(end, front()));
      });
      return played(score);
    } finally {
      await scene.close();
    }
  } catch (error) {
    return { ...played(scoreOfError(error, blame)), error };
  }
}

function scoreOf(end: Verdict | Extract<PlayEnd, { kind: 'stopped' }>): Score {
  const told = { detail: end.detail, lenient: 'lenient' in end ? end.lenient : undefined };
  return 'reason' in end ? { outcome: 'fail', reason: end.reason, ...told } : { outcome: 'pass', ...told };
}

function scoreOfError(error: unknown, blame: 'harness' | 'browser'): Score {
  const detail = messageOf(error);
  if (error instanceof PlayerFailure) return { outcome: 'fail', reason: error.reason, detail };
  if (error instanceof CannotPlay || error instanceof UsageError)
    return { outcome: 'error', reason: 'harness', detail };
  if (!(error instanceof ModelError))
    return { outcome: 'error', reason: error instanceof TypeError ? 'harness' : blame, detail };
  if (error.kind === 'too-long') return { outcome: 'fail', reason: 'prompt-too-long', detail };
  return { outcome: 'error', reason: error.kind === 'budget' ? 'budget' : 'provider', detail };
}
