import type { Play } from '../../agent/loop.js';
import type { Step } from '../../agent/step.js';
import { UsageError } from '../../base/errors.js';
import { mapStrings } from '../../base/values.js';
import { hasReason, ProviderError } from '../../models/providers/provider-error.js';
import type { ChatBody } from '../../models/providers/chat-request.js';
import { PlayerFailure } from '../../runner/player.js';
import { readChat } from './chat.js';

/** An agent's model calls in one episode. Each becomes a step, and the time between them counts as the agent's own. */
export class ModelCalls {
  /** The agent's own time before its first call. */
  leadMs = 0;
  private readonly inFlight = new Set<Promise<unknown>>();
  private accepted = 0;
  private ownMs = 0;
  private ownTimeSince?: number = performance.now();
  private open = true;
  /** The first error that the agent could not help, such as a spent budget. */
  private error?: Error;
  /** A request that the provider rejected. The agent may send a better one, so it counts only if no reply follows. */
  private rejection?: ProviderError;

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

  async answer(body: ChatBody): Promise<unknown> {
    if (!this.open) throw new Error('The episode is over.');
    this.stopClock();
    const call = this.callModel(body);
    this.inFlight.add(call);
    try {
      return await call;
    } catch (error) {
      if (hasReason(error, 'rejected', 'too-long', 'request-too-large')) this.rejection = error;
      else {
        if (!(error instanceof PlayerFailure)) this.error ??= error as Error;
        this.interrupt(error);
      }
      throw error;
    } finally {
      this.inFlight.delete(call);
      if (this.open && this.inFlight.size === 0) this.ownTimeSince = performance.now();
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

  private async callModel(body: ChatBody): Promise<unknown> {
    const { model, episode, maxSteps, signal, steps } = this.given;
    if (!model.isReal)
      throw new UsageError(
        'The agent called a model, and a mock or replayed run has none for it: add --real or --model.',
      );
    if (++this.accepted > maxSteps)
      throw new PlayerFailure('step-limit', `It had not finished after ${maxSteps} model calls.`);
    const { request, step } = await readChat(body, model);
    steps.push(Object.assign(step, { prompt: this.redact(step.prompt) }));
    try {
      const { original, ...reply } = await model.complete({ episode, step: steps.length, request, signal });
      Object.assign(step, {
        reply: mapStrings(reply, this.redact),
        action: 'model call',
        result: 'ok',
      } satisfies Partial<Step>);
      Object.assign(step.ms, { model: reply.ms, wait: reply.waitMs });
      this.rejection = undefined;
      return original;
    } catch (error) {
      if (error instanceof ProviderError) step.result = `failed: ${error.message}`;
      throw error;
    }
  }
}
