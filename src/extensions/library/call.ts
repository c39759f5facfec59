import type { Play } from '../../agent/loop.js';
import type { Step } from '../../agent/step.js';
import { actionsOf, replyText } from '../../records/trace.js';
import type { Interceptor } from '../../runtime/interceptor.js';
import type { Secrets } from '../../runtime/privacy/secrets.js';
import type { TraceStep } from './types.js';

/** All that one call of `act`, `extract`, `check` or `observe` works with, once the page is open. */
export interface AgentCall extends Omit<Play, 'goal' | 'steps' | 'onAction' | 'isOver'> {
  secrets: Secrets;
  trace: CallTrace;
}

/** A call that has not touched the page yet. */
export interface PendingCall extends Omit<AgentCall, 'runtime'> {
  /** Opens the page's runtime with these interceptors for as long as `use` runs. */
  open<T>(interceptors: Interceptor[], use: (call: AgentCall) => Promise<T>): Promise<T>;
}

/** The steps of one call, the model's and the cache's, as its caller sees them. */
export class CallTrace {
  /** The model's steps, each added as it begins. */
  readonly steps: Step[] = [];
  readonly reported: TraceStep[] = [];
  /** The control that the step under way acts on. */
  target?: string;
  /** The model's latest step, and how many of its actions have been reported. */
  private latest: { step?: Step; reported: number } = { reported: 0 };

  constructor(private readonly onStep?: (step: TraceStep) => void) {}

  /**
   * Reports each action of the model's latest step that has not been yet. The first also carries the model call.
   * `cutShort` is the result of one that has none of its own.
   */
  reportModelStep(cutShort = ''): void {
    const step = this.steps.at(-1);
    if (!step) return;
    if (step !== this.latest.step) this.latest = { step, reported: 0 };
    const { prompt, image, reply } = step;
    const call = { prompt, image, reply: reply && replyText(reply), tokens: reply?.usage, cost: reply?.cost };
    for (const { action, result, skipped } of actionsOf(step).slice(this.latest.reported)) {
      const isFirst = this.latest.reported++ === 0;
      this.report({
        action,
        result: result || cutShort,
        replayed: false,
        ...(skipped && { skipped }),
        ...(isFirst && call),
      });
    }
  }

  report(step: TraceStep): void {
    const withTarget = { ...step, target: this.target };
    this.target = undefined;
    this.reported.push(withTarget);
    this.onStep?.(withTarget);
  }
}
