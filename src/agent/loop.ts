import type { Effect, Purpose, Target } from '../actions/action.js';
import { type Action, effectOf, isPageAction, mapTargets, targetsOf } from '../actions/index.js';
import { parseReply } from '../actions/parse.js';
import { ActionFailure, type ResolvedTarget } from '../browser/driver-types.js';
import { pageDigest } from '../browser/snapshot/changes.js';
import type { Scope } from '../browser/snapshot-types.js';
import type { Model } from '../models/model.js';
import { singleTurn } from '../models/request.js';
import { replyText } from '../records/trace.js';
import type { EpisodeKey } from '../records/episode.js';
import { withModelsAxisOrder } from '../routes/points/pointing-route.js';
import {
  type LastResult,
  resolveTarget,
  type Route,
  type RouteDefinition,
  type View,
} from '../routes/route.js';
import type { OpenRuntime } from '../runtime/runtime.js';
import { observe, takeView } from './observe.js';
import { Progress } from './progress.js';
import { renderInstructions, renderStep } from './prompt.js';
import { beginStep, noTime, type Step, timed } from './step.js';
import { failed, OK } from '../actions/history.js';

export interface Play {
  runtime: OpenRuntime;
  goal: string;
  route: RouteDefinition;
  model: Model;
  episode: EpisodeKey;
  scope: Scope;
  maxSteps: number;
  signal: AbortSignal;
  /** Asked after each action on the page. */
  isOver?(): Promise<boolean>;
  /** Each step is added as it begins. */
  steps: Step[];
  /** Told of each step once it has its result. */
  onStep?(step: Step): void;
}

export type PlayEnd =
  | Extract<Effect, { kind: 'finish' | 'fail' }>
  | { kind: 'over' }
  | { kind: 'stopped'; reason: 'step-limit' | 'loop' | 'bad-replies'; detail: string };

/** Observe, decide, act, until the model or a limit ends it. The page is settled when this is called. */
export async function play(options: Play): Promise<PlayEnd> {
  const { runtime, goal, model, episode, signal, steps } = options;
  const definition = withModelsAxisOrder(options.route, model);
  const { actions, syntax } = definition;
  const instructions = renderInstructions(definition);
  const route = options.route.create();
  const progress = new Progress();
  const startUrl = runtime.page.url();
  let note: string | undefined;
  let before: (Omit<LastResult, 'unchanged'> & { state: string }) | undefined;

  while (steps.length < options.maxSteps) {
    signal.throwIfAborted();
    const ms = noTime();
    const view = await timed(ms, 'observe', () => takeView(runtime, options.route, options));
    const state = pageDigest(view.snapshot);
    const last = before && { ...before, unchanged: state === before.state };
    const observation = await timed(ms, 'observe', () => observe(route, view, { startUrl, last }));
    const { image, escalation } = observation;
    const { history } = view.options;
    const text = renderStep(goal, steps, note, observation.text, history);
    const step = beginStep(text, { image, escalation, ms });
    steps.push(step);

    const request = singleTurn(instructions, text, image);
    const reply = await model.complete({ episode, step: steps.length, request, signal });
    // Providers count an image in ways of their own, so estimate the rest of the prompt and subtract it.
    const rest = model.estimate(
      `${instructions}\n\n${renderStep(goal, steps.slice(0, -1), note, '', history)}`,
    );
    const observationTokens = Math.max(0, reply.usage.input - rest);
    const replied = route.parse?.(replyText(reply)) ?? replyText(reply);
    const parsed = parseReply(replied, { actions, syntax, cutOff: reply.cutOff });
    const { problem = '', repaired } = parsed;
    const { action, actionText } = parsed.calls[0] ?? {};
    Object.assign(step, { reply, observationTokens, repaired, action: actionText, result: problem });
    Object.assign(ms, { model: reply.ms, wait: reply.waitMs });
    note = parsed.note ?? note;

    const repeated = progress.record(state, image, actionText);
    const { effect, failure } = action ? await act(action, runtime, route, view, step) : {};
    before = { state, effect, failure, repeated, targets: action && targetsOf(action) };

    const ending = effect?.kind === 'finish' || effect?.kind === 'fail' ? effect : undefined;
    const objection = ending && steps.length < options.maxSteps ? route.review?.(ending, view) : undefined;
    step.result = objection ?? step.result;
    options.onStep?.(step);
    if (ending && objection === undefined) return ending;
    if (action && !ending && effect?.kind !== 'look') {
      await timed(ms, 'settle', () => runtime.settle());
      if (await options.isOver?.()) return { kind: 'over' };
    }
    const stuck = progress.stuck();
    if (stuck) return { kind: 'stopped', ...stuck };
  }
  return {
    kind: 'stopped',
    reason: 'step-limit',
    detail: `It had not finished after ${steps.length} steps.`,
  };
}

/** Runs an action and writes its result on the step. One that failed has no effect. */
async function act(
  action: Action,
  runtime: OpenRuntime,
  route: Route,
  view: View,
  step: Step,
): Promise<Pick<LastResult, 'effect' | 'failure'>> {
  const resolve = async (target: Target, purpose: Purpose): Promise<ResolvedTarget> => {
    const { aim, ...resolved } = await resolveTarget(route, target, view, purpose);
    const start = performance.now();
    step.aim ??= await aim?.();
    // Measuring how far a point missed is for the report, so it is not counted as the route's time.
    step.ms.act -= performance.now() - start;
    return resolved;
  };
  try {
    const effect = await timed(step.ms, 'act', async (): Promise<Effect> => {
      const resolved = await mapTargets(action, resolve);
      if (!isPageAction(resolved)) return effectOf(resolved);
      await runtime.perform(resolved);
      return { kind: 'acted' };
    });
    step.result = OK;
    return { effect };
  } catch (error) {
    if (!(error instanceof ActionFailure)) throw error;
    step.result = failed(error.message);
    return { failure: error };
  }
}
