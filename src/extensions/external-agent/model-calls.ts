import type { Play } from '../../agent/loop.js';
import type { Step } from '../../agent/step.js';
import { UsageError } from '../../base/errors.js';
import { mapStrings } from '../../base/values.js';
import { hasReason, ProviderError } from '../../models/providers/provider-error.js';
import type { OriginalRequest } from '../../models/request.js';
import { PlayerFailure } from '../../runner/player.js';
import { readRequest } from './read-request.js';
import { idsIn, RefusedRequest, ServerFeatures } from './server-features.js';

/** An agent's model calls in one episode. Each becomes a step, and the time between them counts as the agent's own. */
export class ModelCalls {
  /** The agent's own time before its first call. */
  leadMs = 0;
  private readonly inFlight = new Set<Promise<unknown>>();
  /** The calls that the agent is still waiting for. */
  private readonly awaited = new Set<Promise<unknown>>();
  private readonly serverFeatures = new ServerFeatures();
  private accepted = 0;
  private ownMs = 0;
  private ownTimeSince?: number = performance.now();
  private open = true;
  /** The first error that the agent could not help, such as a spent budget. */
  private error?: Error;
  /** A request that we or the provider rejected. The agent may send a better one, so it counts only if no reply follows. */
  private rejection?: Error;

  /** `interrupt` is called when the episode cannot go on. */
  constructor(
    private readonly given: Pick<Play, 'model' | 'episode' | 'maxSteps' | 'signal' | 'steps'>,
    private readonly interrupt: (cause: unknown) => void,
    private readonly redact: (text: string) => string,
  ) {}

  /** How long the agent has run, not counting waits for the model. */
  get agentMs(): number {
    return this.ownMs + (this.ownTimeSince === undefined ? 0 : performance.now() - this.ownTimeSince);
  }

  /** Gives the provider's whole body, unless the reply was streamed. */
  async answer(original: OriginalRequest): Promise<unknown> {
    if (!this.open) throw new Error('The episode is over.');
    const { abandoned } = original;
    this.stopClock();
    const call = this.callModel(original);
    const stopWaiting = (): void => {
      if (this.awaited.delete(call) && this.open && this.awaited.size === 0)
        this.ownTimeSince = performance.now();
    };
    this.inFlight.add(call);
    this.awaited.add(call);
    abandoned?.addEventListener('abort', stopWaiting);
    try {
      return await call;
    } catch (error) {
      if (error instanceof RefusedRequest) this.rejection = new UsageError(error.message);
      else if (hasReason(error, 'rejected', 'too-long', 'request-too-large')) this.rejection = error;
      else if (error !== abandoned?.reason) {
        if (!(error instanceof PlayerFailure)) this.error ??= error as Error;
        this.interrupt(error);
      }
      throw error;
    } finally {
      this.inFlight.delete(call);
      stopWaiting();
    }
  }

  /** Waits for the calls under way, since they are paid for, and throws any error that should decide the episode. */
  async close(): Promise<void> {
    this.open = false;
    this.stopClock();
    await Promise.allSettled(this.inFlight);
    const error = this.error ?? this.rejection;
    if (error) throw error;
  }

  private stopClock(): void {
    const ms = this.agentMs - this.ownMs;
    this.ownMs += ms;
    this.ownTimeSince = undefined;
    const last = this.given.steps.at(-1);
    if (last) last.ms.act += ms;
    else this.leadMs += ms;
  }

  private async callModel(sent: OriginalRequest): Promise<unknown> {
    const { model, episode, maxSteps, signal, steps } = this.given;
    if (!model.isReal)
      throw new UsageError(
        'The agent called a model, and a mock or replayed run has none for it: add --real or --model.',
      );
    // An agent may continue from a streamed reply before we have read the end of that stream.
    if (sent.body.previous_response_id) await Promise.allSettled([...this.inFlight]);
    const extraTokens = this.serverFeatures.addedTokens(sent.body);
    if (++this.accepted > maxSteps)
      throw new PlayerFailure('step-limit', `It had not finished after ${maxSteps} model calls.`);
    const streamedIds = new Set<string>();
    const onEvent = (text: string): void => {
      idsIn(text).forEach((id) => streamedIds.add(id));
      sent.onEvent?.(text);
    };
    const { request, step } = await readRequest({ ...sent, extraTokens, onEvent }, model);
    steps.push(Object.assign(step, { prompt: this.redact(step.prompt) }));
    try {
      const { original, ...reply } = await model.complete({ episode, step: steps.length, request, signal });
      this.serverFeatures.remember([...streamedIds, ...idsIn(JSON.stringify(original ?? {}))], reply.usage);
      Object.assign(step, {
        reply: mapStrings(reply, this.redact),
        action: 'model call',
        result: step.hasImageAsText ? 'ok, but the request held an image as base64 text' : 'ok',
      } satisfies Partial<Step>);
      Object.assign(step.ms, { model: reply.ms, wait: reply.waitMs });
      this.rejection = undefined;
      return original;
    } catch (error) {
      if (error instanceof ProviderError) step.result = `failed: ${error.message}`;
      if (error === sent.abandoned?.reason) {
        // The agent gave up while the call was waiting its turn, so the call is no step.
        this.accepted--;
        steps.splice(steps.indexOf(step), 1);
      }
      throw error;
    }
  }
}
