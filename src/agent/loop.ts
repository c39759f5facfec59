import { parseReply } from '../actions/parse.js';
import { pageDigest } from '../browser/snapshot/changes.js';
import type { Scope } from '../browser/snapshot-types.js';
import type { Model } from '../models/model.js';
import type { EpisodeKey } from '../records/episode.js';
import { countActions } from '../records/trace.js';
import { withModelsAxisOrder } from '../routes/points/pointing-route.js';
import type { RouteDefinition } from '../routes/route.js';
import type { OpenRuntime } from '../runtime/runtime.js';
import { Batch, type BatchResult } from './batch.js';
import { ChatSession } from './chat-session.js';
import { observe, takeView } from './observe.js';
import { Progress } from './progress.js';
import { checkAgainstRecording } from './recorded-targets.js';
import { beginStep, noTime, type Step, timed } from './step.js';

export interface Play {
  runtime: OpenRuntime;
  goal: string;
  route: RouteDefinition;
  model: Model;
  episode: EpisodeKey;
  scope: Scope;
  /** The limit on actions. A reply that holds none counts as one. */
  maxSteps: number;
  signal: AbortSignal;
  /** Asked after each action on the page. */
  isOver?(): Promise<boolean>;
  /** Each step is added as it begins. */
  steps: Step[];
  /** Told each time that an action of the latest step has its result. */
  onAction?(): void;
}

export type PlayEnd =
  | NonNullable<BatchResult['end']>
  | { kind: 'stopped'; reason: 'step-limit' | 'loop' | 'bad-replies'; detail: string };

/** Observe, decide, act, until the model or a limit ends it. The page is settled when this is called. */
export async function play(options: Play): Promise<PlayEnd> {
  const { runtime, model, maxSteps, signal, steps } = options;
  const definition = withModelsAxisOrder(options.route, model);
  const route = definition.create();
  const chat = new ChatSession(definition, options);
  const progress = new Progress();
  const startUrl = runtime.page.url();
  let before: (BatchResult & { state: string; repeated: boolean }) | undefined;

  for (let actionsLeft = maxSteps; actionsLeft > 0; actionsLeft = maxSteps - countActions(steps)) {
    signal.throwIfAborted();
    const ms = noTime();
    const view = await timed(ms, 'observe', () => takeView(runtime, definition, options));
    const state = pageDigest(view.snapshot);
    const last = before && { ...before, unchanged: state === before.state };
    const context = { startUrl, last, notices: before?.notices };
    const observation = await timed(ms, 'observe', () => observe(route, view, context));

    const step = beginStep('', { image: observation.image, escalation: observation.escalation, ms });
    const reply = await chat.ask(step, observation);
    Object.assign(ms, { model: reply.ms, wait: reply.waitMs });
    const text = reply.toolCalls ? reply.text : (route.parse?.(reply.text) ?? reply.text);
    const parsed = parseReply(text, { ...definition, ...reply });
    step.repaired = parsed.repaired;
    chat.note = parsed.note ?? chat.note;

    const result = await new Batch({
      ...options,
      definition,
      route,
      view,
      observation,
      step,
      actionsLeft,
    }).run(parsed);
    checkAgainstRecording(step, steps.length);
    if (result.end) return result.end;
    before = { ...result, state, repeated: progress.record(state, step) };
    const stuck = progress.stuck();
    if (stuck) return { kind: 'stopped', ...stuck };
  }
  return { kind: 'stopped', reason: 'step-limit', detail: `It had not finished after ${maxSteps} steps.` };
}
