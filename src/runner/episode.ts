import type { Browser, Page } from 'playwright';
import type { PlayEnd } from '../agent/loop.js';
import { ReplayDiverged } from '../agent/recorded-targets.js';
import type { Step } from '../agent/step.js';
import { messageOf, UsageError } from '../base/errors.js';
import { type Model, ModelError } from '../models/model.js';
import { memoryReplyStore, reusingReplies } from '../models/replies/reply-store.js';
import type { Episode, EpisodeKey } from '../records/episode.js';
import type { Settings } from '../records/run.js';
import { OutageWatcher } from '../tasks/site-outage.js';
import { goalOf, type Scene, SiteError, type Task, type CheckResult } from '../tasks/task.js';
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

/** The page itself may be what crashes the browser, so an episode is not tried again for ever. */
const MAX_ATTEMPTS = 4;
/** A model that has thought for this long leaves time to prepare the next episode. */
const PREPARE_AFTER_MS = 500;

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
    const { suspectBrowser, ...played } = await playOnce({ ...job, model }, browser, signal);
    if (signal.aborted || !suspectBrowser || !(await browser.hasLost(suspectBrowser))) return played;
    lost.push(played);
    if (lost.length === MAX_ATTEMPTS)
      return browserError(lost, `The browser was lost ${MAX_ATTEMPTS} times under it.`);
    if (mayHaveChangedSite(job.task, played.steps))
      return browserError(
        lost,
        'The browser was lost after it had acted, and the task has no reset to undo that.',
      );
  }
}

/** Whether the site may keep what these steps did. A second attempt would then do it twice. */
function mayHaveChangedSite({ backendKey, resets }: Task, steps: Step[]): boolean {
  return backendKey !== undefined && !resets && hasActed(steps);
}

const hasActed = (steps: Step[]): boolean => steps.some(({ action }) => action !== undefined);

/** Records the attempt that got furthest, since it holds the most of what was paid for. */
function browserError(plays: Played[], detail: string): Played {
  const played = plays.reduce((best, next) => (next.steps.length >= best.steps.length ? next : best));
  const score = { outcome: 'error', reason: 'browser', detail, lenient: undefined } as const;
  return { ...played, episode: { ...played.episode, ...score }, error: new Error(detail) };
}

/** `suspectBrowser` is set when a crash of that browser may be why the episode did not pass. */
async function playOnce(
  job: EpisodeJob,
  browser: BrowserSupervisor,
  signal: AbortSignal,
): Promise<Played & { suspectBrowser?: Browser }> {
  const { key, task, model, settings } = job;
  const instance = job.player.instantiate(browser);
  const steps: Step[] = [];
  const exchange: Pick<Episode, 'goal' | 'answer'> = { goal: '' };
  let errorSource: 'harness' | 'browser' = 'harness';
  let suspectBrowser: Browser | undefined;
  let isPlaying = false;
  let isThinking = false;
  // An external agent's actions are not seen, so all that follows its start counts.
  const watcher = new OutageWatcher(() => (job.player.route ? hasActed(steps) && !isThinking : isPlaying));
  const newContext: PlayerInstance['newContext'] = async (options) => {
    const context = await instance.newContext(options);
    watcher.watch(context);
    suspectBrowser = context.browser() ?? undefined;
    return context;
  };

  // The CPU slot is released only while the model thinks. A wait after an action would change what is seen next.
  const cpuSlot = new CpuSlot();
  const queued = await cpuSlot.take('opening');
  const complete: Model['complete'] = async (call) => {
    cpuSlot.give();
    const prepareTimer = setTimeout(() => void browser.prepare(), PREPARE_AFTER_MS);
    isThinking = true;
    const reply = await model.complete(call).finally(() => clearTimeout(prepareTimer));
    addQueueTime(steps.at(-1), await cpuSlot.take('step'));
    isThinking = false;
    return reply;
  };
  const played = (given: Score): Played => {
    const score = given.outcome === 'fail' && watcher.outage ? siteError(watcher.outage) : given;
    addQueueTime(steps[0], queued);
    return {
      episode: { ...key, ...score, ...exchange, ...totals(steps, model, instance.leadMs) },
      steps,
      output: instance.output,
    };
  };

  try {
    signal.throwIfAborted();
    const scene = await task.open(key.seed, { sealed: !job.player.route });
    try {
      // In the run's own browser, which no player sees.
      await scene.login?.(browser, settings);
      errorSource = 'browser';
      watcher.scene = scene;
      const score = await visit({ newContext }, scene, settings, async (runtime) => {
        exchange.goal = await goalOf(scene, runtime.page);
        errorSource = 'harness';
        const leftover = await scene.leftoverState?.(runtime.page, (use) =>
          visit(browser, scene, settings, ({ page }) => use(page)),
        );
        if (leftover) return siteError(leftover);
        errorSource = 'browser';
        isPlaying = true;
        const front = (): Page => instance.front ?? runtime.page;
        // An external agent's work cannot be scheduled, so it holds no slot.
        if (!job.player.route) cpuSlot.give();
        const end = await instance.play({
          runtime,
          goal: exchange.goal,
          files: scene.files,
          scoreNames: scene.scoreNames,
          // An external agent holds no CPU slot, so it has none to give up for the model.
          model: job.player.route ? { ...model, complete } : model,
          episode: key,
          scope: settings.scope,
          maxSteps: settings.maxSteps ?? task.maxSteps,
          signal,
          isOver: async () => (await scene.isOver?.(front())) ?? false,
          steps,
        });
        if (end.kind === 'finish') exchange.answer = end.answer;
        errorSource = 'harness';
        const score = scoreOf(await checkEnd(scene, end, front()));
        if (score.outcome === 'pass' || (await isAlive(front()))) suspectBrowser = undefined;
        return score;
      });
      return { ...played(score), suspectBrowser };
    } finally {
      await scene.close();
    }
  } catch (error) {
    const isNotTheBrowser = error instanceof ModelError || error instanceof UsageError;
    return {
      ...played(scoreOfError(error, errorSource)),
      error,
      suspectBrowser: isNotTheBrowser ? undefined : suspectBrowser,
    };
  } finally {
    cpuSlot.give();
  }
}

function addQueueTime(step: Step | undefined, ms: number): void {
  if (step) step.ms.queue = (step.ms.queue ?? 0) + ms;
}

/** A crashing browser can look like a page that lacks something. Asking for cookies works even if the page hangs. */
function isAlive(page: Page): Promise<boolean> {
  return page
    .context()
    .cookies()
    .then(
      () => !page.isClosed(),
      () => false,
    );
}

type Stopped = Extract<PlayEnd, { kind: 'stopped' }>;

async function checkEnd(scene: Scene, end: PlayEnd, page: Page): Promise<CheckResult | Stopped> {
  if (end.kind !== 'stopped') return scene.check(end, page);
  const result = scene.checksWhenStopped ? await scene.check({ kind: 'over' }, page) : undefined;
  return result?.pass ? result : end;
}

function scoreOf(end: CheckResult | Stopped): Score {
  const details = { detail: end.detail, lenient: 'lenient' in end ? end.lenient : undefined };
  return 'reason' in end
    ? { outcome: 'fail', reason: end.reason, ...details }
    : { outcome: 'pass', ...details };
}

const siteError = (detail: string): Score => ({ outcome: 'error', reason: 'site', detail });

function scoreOfError(error: unknown, errorSource: 'harness' | 'browser'): Score {
  const detail = messageOf(error);
  if (error instanceof SiteError) return siteError(detail);
  if (error instanceof PlayerFailure) return { outcome: 'fail', reason: error.reason, detail };
  if (error instanceof ReplayDiverged) return { outcome: 'fail', reason: 'replay-diverged', detail };
  if (error instanceof CannotPlay || error instanceof UsageError)
    return { outcome: 'error', reason: 'harness', detail };
  if (!(error instanceof ModelError))
    return { outcome: 'error', reason: error instanceof TypeError ? 'harness' : errorSource, detail };
  if (error.kind === 'too-long') return { outcome: 'fail', reason: 'prompt-too-long', detail };
  return { outcome: 'error', reason: error.kind === 'budget' ? 'budget' : 'provider', detail };
}
