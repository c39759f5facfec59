import type { Browser, Page } from 'playwright';
import type { PlayEnd } from '../agent/loop.js';
import type { Step } from '../agent/step.js';
import { messageOf, UsageError } from '../base/errors.js';
import { type Model, ModelError } from '../models/model.js';
import { memoryReplyStore, reusingReplies } from '../models/replies/reply-store.js';
import type { Episode, EpisodeKey } from '../records/episode.js';
import type { Settings } from '../records/run.js';
import { OutageWatcher } from '../tasks/site-outage.js';
import { goalOf, type Task, type CheckResult } from '../tasks/task.js';
import type { BrowserSupervisor } from './browser-supervisor.js';
import { CpuSlot } from './cpu-scheduler.js';
import { CannotPlay, type Player, PlayerFailure, type PlayerInstance } from './player.js';
import { totals } from './totals.js';
import { visit } from '../runtime/visit.js';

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

/** A page may be what kills the browser, and would do so for ever. */
const MOST_PLAYS = 4;
/** A model that has thought for this long leaves time to prepare the next episode. */
const LULL_MS = 500;

/**
 * Plays one episode on a scene and browser storage of its own, and again if the browser is lost under it.
 * Whatever else breaks becomes an `error` outcome.
 */
export async function playEpisode(
  job: EpisodeJob,
  browser: BrowserSupervisor,
  signal: AbortSignal,
): Promise<Played> {
  const lost: Played[] = [];
  const model = reusingReplies(job.model, memoryReplyStore());
  for (;;) {
    const { doubted, ...played } = await playOnce({ ...job, model }, browser, signal);
    if (signal.aborted || !doubted || !(await browser.hasLost(doubted))) return played;
    lost.push(played);
    if (lost.length === MOST_PLAYS)
      return givenUp(lost, `The browser was lost ${MOST_PLAYS} times under it.`);
    if (leftItsMark(job.task, played.steps))
      return givenUp(
        lost,
        'The browser was lost after it had acted, and the task has no reset to undo that.',
      );
  }
}

/** A second play would meet what the first did to a site that outlives the episode, and might do it twice. */
function leftItsMark({ backendKey, resets }: Task, steps: Step[]): boolean {
  return backendKey !== undefined && !resets && hasActed(steps);
}

const hasActed = (steps: Step[]): boolean => steps.some(({ action }) => action !== undefined);

/** The play that got furthest stands for all, since it holds the most of what was paid for. */
function givenUp(plays: Played[], detail: string): Played {
  const played = plays.reduce((best, next) => (next.steps.length >= best.steps.length ? next : best));
  const score = { outcome: 'error', reason: 'browser', detail, lenient: undefined } as const;
  return { ...played, episode: { ...played.episode, ...score }, error: new Error(detail) };
}

/** `doubted` is the browser, when its end may be what ended the play. */
async function playOnce(
  job: EpisodeJob,
  browser: BrowserSupervisor,
  signal: AbortSignal,
): Promise<Played & { doubted?: Browser }> {
  const { key, task, model, settings } = job;
  const instance = job.player.instantiate(browser);
  const steps: Step[] = [];
  const told: Pick<Episode, 'goal' | 'answer'> = { goal: '' };
  let blame: 'harness' | 'browser' = 'harness';
  let doubted: Browser | undefined;
  let isPlaying = false;
  // An external agent's actions are not seen, so all that follows its start counts.
  const watcher = new OutageWatcher(() => (job.player.route ? hasActed(steps) : isPlaying));
  const newContext: PlayerInstance['newContext'] = async (options) => {
    const context = await instance.newContext(options);
    watcher.watch(context);
    doubted = context.browser() ?? undefined;
    return context;
  };

  // The turn is given up only for the model: a wait between an action and the next look would change what is seen.
  const turns = new CpuSlot();
  const queued = await turns.take('opening');
  const complete: Model['complete'] = async (call) => {
    turns.give();
    const lull = setTimeout(() => void browser.prepare(), LULL_MS);
    const reply = await model.complete(call).finally(() => clearTimeout(lull));
    addQueue(steps.at(-1), await turns.take('step'));
    return reply;
  };
  const played = (given: Score): Played => {
    const score = given.outcome === 'fail' && watcher.outage ? siteError(watcher.outage) : given;
    addQueue(steps[0], queued);
    return {
      episode: { ...key, ...score, ...told, ...totals(steps, model, instance.leadMs) },
      steps,
      output: instance.output,
    };
  };

  try {
    signal.throwIfAborted();
    const scene = await task.open(key.seed);
    try {
      blame = 'browser';
      watcher.scene = scene;
      const score = await visit({ newContext }, scene, settings, async (runtime) => {
        told.goal = await goalOf(scene, runtime.page);
        const leftover = await scene.leftoverState?.(runtime.page, (use) =>
          visit(browser, scene, settings, ({ page }) => use(page)),
        );
        if (leftover) return siteError(leftover);
        isPlaying = true;
        const front = (): Page => instance.front ?? runtime.page;
        // Another program keeps its own pace.
        if (!job.player.route) turns.give();
        const end = await instance.play({
          runtime,
          goal: told.goal,
          // An external agent holds no CPU slot, so it has none to give up for the model.
          model: job.player.route ? { ...model, complete } : model,
          episode: key,
          scope: settings.scope,
          maxSteps: settings.maxSteps ?? task.maxSteps,
          signal,
          isOver: async () => (await scene.isOver?.(front())) ?? false,
          steps,
        });
        if (end.kind === 'finish') told.answer = end.answer;
        blame = 'harness';
        const score = scoreOf(end.kind === 'stopped' ? end : await scene.check(end, front()));
        if (score.outcome === 'pass' || (await isAlive(front()))) doubted = undefined;
        return score;
      });
      return { ...played(score), doubted };
    } finally {
      await scene.close();
    }
  } catch (error) {
    const isOthers = error instanceof ModelError || error instanceof UsageError;
    return { ...played(scoreOfError(error, blame)), error, doubted: isOthers ? undefined : doubted };
  } finally {
    turns.give();
  }
}

function addQueue(step: Step | undefined, ms: number): void {
  if (step) step.ms.queue = (step.ms.queue ?? 0) + ms;
}

/** To an action or a check, a dying browser can look like a page that lacks something. A hung page does not hold this up. */
function isAlive(page: Page): Promise<boolean> {
  return page
    .context()
    .cookies()
    .then(
      () => !page.isClosed(),
      () => false,
    );
}

function scoreOf(end: CheckResult | Extract<PlayEnd, { kind: 'stopped' }>): Score {
  const told = { detail: end.detail, lenient: 'lenient' in end ? end.lenient : undefined };
  return 'reason' in end ? { outcome: 'fail', reason: end.reason, ...told } : { outcome: 'pass', ...told };
}

const siteError = (detail: string): Score => ({ outcome: 'error', reason: 'site', detail });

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
