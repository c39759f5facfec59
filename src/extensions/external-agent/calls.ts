import type { Play } from '../../agent/loop.js';
import type { Step } from '../../agent/step.js';
import { UsageError } from '../../base/errors.js';
import { hasReason, ProviderError } from '../../models/providers/provider-error.js';
import type { ChatBody } from '../../models/providers/chat-request.js';
import { PlayerFailure } from '../../runner/player.js';
import { readChat } from './chat.js';

/** The model calls of one episode. Each becomes a step, and the time between them is the agent's own. */
export class Calls {
  /** The agent's own time before its first call. */
  leadMs = 0;
  private readonly inFlight = new Set<Promise<unknown>>();
  private accepted = 0;
  private ownMs = 0;
  private idleSince?: number = performance.now();
  private open = true;
  private fault?: Error;
  /** A request that the provider turned down. The agent may mend it, so it counts only if no reply follows. */
  private refusal?: ProviderError;

  /** `interrupt` is called when the episode cannot go on. */
  constructor(
    private readonly given: Pick<Play, 'model' | 'episode' | 'maxSteps' | 'signal' | 'steps'>,
    private readonly interrupt: (cause: unknown) => void,
  ) {}

  /** How long the agent has run, not counting waits for the model. */
  get agentMs(): number {
    return this.ownMs + (this.idleSince === undefined ? 0 : performance.now() - this.idleSince);
  }

  async answer(body: ChatBody): Promise<unknown> {
    if (!this.open) throw new Error('The episode is over.');
    this.stopClock();
    const call = this.forward(body);
    this.inFlight.add(call);
    try {
      return await call;
    } catch (error) {
      if (hasReason(error, 'rejected', 'too-long', 'request-too-large')) this.refusal = error;
      else {
        if (!(error instanceof PlayerFailure)) this.fault ??= error as Error;
        this.interrupt(error);
      }
      throw error;
    } finally {
      this.inFlight.delete(call);
      if (this.open && this.inFlight.size === 0) this.idleSince = performance.now();
    }
  }

  /** Waits for the calls under way, since they are paid for, and throws any fault that taints the episode. */
  async close(): Promise<void> {
    this.open = false;
    this.stopClock();
    await Promise.allSettled(this.inFlight);
    const fault = this.fault ?? this.refusal;
    if (fault) throw fault;
  }

  private stopClock(): void {
    const ms = this.agentMs - this.ownMs;
    this.ownMs += ms;
    this.idleSince = undefined;
    const last = this.given.steps.at(-1);
    if (last) last.ms.act += ms;
    else this.leadMs += ms;
  }

  private async forward(body: ChatBody): Promise<unknown> {
    const { model, episode, maxSteps, signal, steps } = this.given;
    if (!model.isReal)
      throw new UsageError(
        'The agent called a model, and a mock or replayed run has none for it: add --real or --model.',
      );
    if (++this.accepted > maxSteps)
      throw new PlayerFailure('step-limit', `It had not finished after ${maxSteps} model calls.`);
    const { request, step } = await readChat(body, model);
    steps.push(step);
    try {
      const { original, ...reply } = await model.complete({ episode, step: steps.length, request, signal });
      Object.assign(step, { reply, action: 'model call', result: 'ok' } satisfies Partial<Step>);
      Object.assign(step.ms, { model: reply.ms, wait: reply.waitMs });
      this.refusal = undefined;
      return original;
    } catch (error) {
      if (error instanceof ProviderError) step.result = `failed: ${error.message}`;
      throw error;
    }
  }
}
