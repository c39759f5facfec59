// Shows, with no paid model, that tasks can be trusted. On each seed a task must fail when nothing is done, pass under
// its reference, and fail again once its backend has been reset. The reference is its `play`, or else the mock on its
// `solution`.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright';
import { messageOf } from '../base/errors.js';
import type { LaunchOptions } from '../browser/launch/launch.js';
import { countdown, within } from '../browser/timeouts.js';
import { chooseRoute } from '../config/routes.js';
import { type Mock, startMock } from '../mock/start.js';
import { mockModel } from '../models/mock-model.js';
import { readAuth } from '../runtime/login/auth.js';
import { visit, type VisitOptions } from '../runtime/visit.js';
import {
  type CheckResult,
  goalOf,
  type Scene,
  startApps,
  stopApps,
  type Task,
  type TaskEnd,
} from '../tasks/task.js';
import { forEachJob } from './backends.js';
import { BrowserSupervisor } from './browser-supervisor.js';
import { playEpisode } from './episode.js';
import { routePlayer } from './player.js';

/** A play may end with a click whose request is still on its way, so its check is tried for this long. */
const CHECK_FOR_MS = 5000;
const CHECK_EVERY_MS = 250;
const PLAY_TIMEOUT_S = 300;
const NO_ANSWER: TaskEnd = { kind: 'finish', answer: '' };

export interface VerifyOptions extends VisitOptions, Pick<LaunchOptions, 'browser' | 'headed'> {
  seeds: number;
  workers: number;
  signal?: AbortSignal;
  onTask?: (result: Verification) => void;
}

export interface Verification {
  task: string;
  writtenAt?: string;
  reference: 'play' | 'solution' | 'none';
  /** The first thing that was wrong. Later seeds are not tried, since the backend may be left in any state. */
  fault?: { kind: FaultKind; seed: number; detail: string };
}
export type FaultKind = 'passes-untouched' | 'fails-when-played' | 'not-reset' | 'cannot-run';

interface Verifier {
  browser: BrowserSupervisor;
  options: VerifyOptions & { signal: AbortSignal };
  mock(): Promise<Mock>;
}

/** Why the task counts as done with nothing played, if it does. */
function doneUntouched(scene: Scene, { browser, options }: Verifier): Promise<string | undefined> {
  return visit(browser, scene, options, async ({ page }) => {
    await goalOf(scene, page);
    const leftover = await scene.leftoverState?.(page, (use) =>
      visit(browser, scene, options, (copy) => use(copy.page)),
    );
    if (leftover) return leftover;
    for (const ending of [NO_ANSWER, { kind: 'fail', reason: 'Nothing was tried.' } as const]) {
      const { pass, detail } = await scene.check(ending, page);
      if (pass) return detail;
    }
    return undefined;
  });
}

function endingOf(returned: unknown): TaskEnd {
  if (typeof returned === 'string' || typeof returned === 'number')
    return { kind: 'finish', answer: String(returned) };
  return (returned as TaskEnd | undefined)?.kind === 'fail' ? (returned as TaskEnd) : NO_ANSWER;
}

async function pollCheck(scene: Scene, ending: TaskEnd, page: Page): Promise<CheckResult> {
  for (const timeLeft = countdown(CHECK_FOR_MS); ; await sleep(CHECK_EVERY_MS)) {
    const checking = scene.check(ending, page.context().pages().at(-1) ?? page);
    // A page that is navigating cannot be checked yet.
    const result = await checking.catch(() => undefined);
    if (result?.pass || timeLeft() === 0) return checking;
  }
}

/** Why the reference play does not pass, if it does not. */
function playFailure(scene: Scene, { browser, options }: Verifier): Promise<string | undefined> {
  const context = { ...scene.context, baseURL: new URL(scene.url).origin };
  return visit(browser, { ...scene, context }, options, async (runtime) => {
    const { page } = runtime;
    // Dialogs and file choosers are now the play's own to handle, as in any Playwright script.
    await runtime.detach();
    let ending: TaskEnd;
    try {
      ending = endingOf(await within(PLAY_TIMEOUT_S * 1000, scene.play!(page)));
    } catch (error) {
      const message = `Its play stopped: ${messageOf(error)}`;
      return scene.policy?.secrets?.hide(message) ?? message;
    }
    const result = await pollCheck(scene, ending, page);
    if (result.pass) return undefined;
    const lacksAnswer = result.reason === 'wrong-answer' && ending === NO_ANSWER;
    return result.detail + (lacksAnswer ? ' Have the play return the answer.' : '');
  });
}

/** Why the mock does not pass with the task's solution, if it does not. */
async function solutionFailure(
  task: Task,
  scene: Scene,
  seed: number,
  verifier: Verifier,
): Promise<string | undefined> {
  const { browser, options } = verifier;
  const model = mockModel((await verifier.mock()).baseUrl);
  // This route shows the mock both text and, when it asks, a picture.
  const player = routePlayer(await chooseRoute('hybrid', {}));
  const { viewport, device, locale, auth } = options;
  const settings = {
    routes: [player.name],
    models: [model.name],
    seeds: 1,
    repeats: 1,
    scope: 'viewport' as const,
  };
  const job = {
    key: { task: task.id, seed, repeat: 1, route: player.name, model: model.name },
    task: { ...task, open: () => Promise.resolve({ ...scene, close: () => Promise.resolve() }) },
    player,
    model,
    settings: { ...settings, viewport, device, locale, auth },
  };
  const { outcome, detail } = (await playEpisode(job, browser, options.signal)).episode;
  if (outcome === 'error') throw new Error(detail);
  return outcome === 'pass' ? undefined : `The mock followed its solution. ${detail}`;
}

async function verifyTask(task: Task, verifier: Verifier): Promise<Verification> {
  const result: Verification = {
    task: task.id,
    writtenAt: task.writtenAt,
    reference: task.script ? 'solution' : 'none',
  };
  let seed = 1;
  let scene: Scene | undefined;
  // Where it can, a task stays on one backend, so that each seed also shows what the last one's reset left.
  async function open(): Promise<Scene> {
    if (scene?.reopen) return (scene = await scene.reopen(seed));
    await scene?.close();
    return (scene = await task.open(seed));
  }
  async function findFault(): Promise<[FaultKind, string] | undefined> {
    const opened = await open();
    if (opened.play) result.reference = 'play';
    const done = await doneUntouched(opened, verifier);
    if (done) return ['passes-untouched', done];
    if (result.reference === 'none') return undefined;
    const failure = await (opened.play
      ? playFailure(opened, verifier)
      : solutionFailure(task, opened, seed, verifier));
    if (failure) return ['fails-when-played', failure];
    const left = opened.reopen && (await doneUntouched(await open(), verifier));
    return left ? ['not-reset', left] : undefined;
  }
  const cannotRun = (error: unknown): [FaultKind, string] => ['cannot-run', messageOf(error)];

  let fault = await findFault().catch(cannotRun);
  while (!fault && seed < verifier.options.seeds) {
    seed++;
    fault = await findFault().catch(cannotRun);
  }
  // A dead app or a broken reset shows only as the scene closes, and explains whatever else went wrong.
  await scene?.close().catch((error: unknown) => (fault = cannotRun(error)));
  return { ...result, fault: fault && { kind: fault[0], seed, detail: fault[1] } };
}

/** In the order of `tasks`. If it is interrupted, those that were not finished are left out. */
export async function verifyTasks(tasks: Task[], given: VerifyOptions): Promise<Verification[]> {
  if (given.auth !== undefined) readAuth(given.auth);
  const signal = AbortSignal.any(given.signal ? [given.signal] : []);
  setMaxListeners(0, signal);
  const browser = new BrowserSupervisor({ browser: given.browser, headed: given.headed });
  let mock: Promise<Mock> | undefined;
  const verifier = { browser, options: { ...given, signal }, mock: () => (mock ??= startMock(tasks)) };
  signal.addEventListener('abort', () => void browser.close());
  const results = new Map<Task, Verification>();
  try {
    await Promise.all([browser.get(), startApps(tasks, signal)]);
    const jobs = tasks.map((task) => ({ task }));
    await forEachJob(jobs, given.workers, async ({ task }) => {
      const result = signal.aborted ? undefined : await verifyTask(task, verifier);
      if (!result || signal.aborted) return;
      results.set(task, result);
      given.onTask?.(result);
    });
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await Promise.all([browser.close(), stopApps(tasks), mock?.then((started) => started.stop())]);
  }
  return tasks.flatMap((task) => results.get(task) ?? []);
}
