// Takes an entry's steps for as long as each can be verified: the page before it, its target, and the change it makes.
import { failed, OK } from '../../../actions/history.js';
import { mapTargets, type PageAction, targetsOf } from '../../../actions/index.js';
import { hasCancelledPrompt } from '../../../browser/dialogs.js';
import { ActionFailure, type ResolvedTarget } from '../../../browser/driver-types.js';
import type { Snapshot } from '../../../browser/snapshot-types.js';
import type { AgentCall } from '../call.js';
import {
  argumentOf,
  type CachedAction,
  type CacheEntry,
  type Locator,
  type PageState,
  pictureDigest,
} from './entry.js';
import type { Goal } from './goal.js';
import { Locators } from './locators.js';
import { changeDigest, focusOf, pageStateOf } from './page-state.js';
import type { Recorder } from './recorder.js';

export interface Replayed {
  /** Each step that was taken, in words for the model. */
  done: string[];
  /** Present if nothing is left for the model. */
  answer?: string;
}

/** A cached action on this page, with its description. Undefined if a target or the focus cannot be verified. */
async function resolve(
  { runtime, secrets }: AgentCall,
  cached: CachedAction,
  page: Snapshot,
  goal: Goal,
): Promise<{ action: PageAction; text: string } | undefined> {
  const locators = new Locators(page, goal);
  const controls = new Map(targetsOf<Locator>(cached).map((locator) => [locator, locators.find(locator)]));
  if ([...controls.values()].includes(undefined)) return undefined;
  if (cached.verb === 'press' && cached.focus !== focusOf(await runtime.intentOf('focus'), goal, secrets))
    return undefined;

  const action = await mapTargets<Locator, ResolvedTarget>(cached, (locator) => ({
    control: controls.get(locator)!,
    at: locator.at,
  }));
  const parts = [
    'direction' in cached && cached.direction,
    ...[...controls.values()].map((control) => `${control!.role} ${JSON.stringify(control!.name)}`),
    argumentOf(cached) && JSON.stringify(argumentOf(cached)),
    'times' in cached && cached.times && `times=${cached.times}`,
  ];
  return { action, text: `${cached.verb}(${parts.filter(Boolean).join(', ')})` };
}

/** Performs an action, shows it in the trace, and says whether it worked. */
async function attempt({ runtime, trace }: AgentCall, action: PageAction, text: string): Promise<boolean> {
  let result = 'stopped';
  try {
    await runtime.perform(action);
    result = OK;
  } catch (error) {
    if (!(error instanceof ActionFailure)) throw error;
    // A page that has grown shorter needs less scrolling.
    result = action.verb === 'scroll' ? OK : failed(error.message);
  } finally {
    trace.report({ action: text, result, replayed: true });
  }
  await runtime.settle();
  return result === OK;
}

async function takeSteps(call: AgentCall, goal: Goal, { steps, end }: CacheEntry): Promise<Replayed> {
  const { runtime, signal, maxSteps } = call;
  const done: string[] = [];
  const hasNoChanges = steps.some(({ change }) => change === undefined);
  const needsSame = (state: PageState): boolean => hasNoChanges || state.isDerived === true;
  /** Whether every page so far is exactly as it was. Not worth a screenshot if nothing depends on it. */
  let isAllSame = [...steps, end].some(needsSame);
  async function fits(recorded: PageState, page: Snapshot): Promise<boolean> {
    const { address, whole } = pageStateOf(page, goal);
    isAllSame &&= recorded.whole === whole;
    isAllSame &&= !recorded.picture || recorded.picture === pictureDigest(await runtime.screenshot());
    return recorded.address === address && (isAllSame || !needsSame(recorded));
  }

  let page = await runtime.snapshot('page');
  for (const step of steps) {
    signal.throwIfAborted();
    const next =
      step.move &&
      done.length < maxSteps &&
      (await fits(step, page)) &&
      (await resolve(call, step.move, page, goal));
    if (!next || !(await attempt(call, next.action, next.text))) return { done };
    done.push(next.text);
    // A snapshot does not show that the page is still waiting for an answer.
    if (hasCancelledPrompt(runtime.page)) return { done };
    const before = page;
    page = await runtime.snapshot('page');
    if (step.change !== undefined && step.change !== changeDigest(before, page, goal)) return { done };
  }
  return { done, answer: (await fits(end, page)) ? end.answer : undefined };
}

export async function replay(
  call: AgentCall,
  recorder: Recorder,
  entry: CacheEntry | undefined,
): Promise<Replayed> {
  const { page } = call.runtime;
  const { goal, writeGuard } = recorder;
  page.on('request', writeGuard.onRequest);
  try {
    return entry ? await takeSteps(call, goal, entry) : { done: [] };
  } finally {
    page.off('request', writeGuard.onRequest);
    writeGuard.endReplay(entry?.steps.map(({ move }) => move) ?? []);
    recorder.endStep();
  }
}
