import type { Play } from '../../agent/loop.js';
import type { Step } from '../../agent/step.js';
import { replyText } from '../../records/trace.js';
import type { Interceptor } from '../../runtime/interceptor.js';
import type { Secrets } from '../../runtime/privacy/secrets.js';
import type { TraceStep } from './types.js';

/** All that one call of `act`, `extract`, `check` or `observe` works with, once the page is open. */
export interface AgentCall extends Omit<Play, 'goal' | 'steps' | 'onStep' | 'isOver'> {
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
  private modelStepsReported = 0;

  constructor(private readonly onStep?: (step: TraceStep) => void) {}

  /** Reports the model's latest step, if that has not been done. `result` is for one that was cut short. */
  reportModelStep(result = ''): void {
    const step = this.steps[this.modelStepsReported];
    if (!step) return;
    this.modelStepsReported++;
    const { action, prompt, image, reply } = step;
    const paid = { reply: reply && replyText(reply), tokens: reply?.usage, cost: reply?.cost };
    this.report({ action, result: step.result || result, replayed: false, prompt, image, ...paid });
  }

  report(step: TraceStep): void {
    const withTarget = { ...step, target: this.target };
    this.target = undefined;
    this.reported.push(withTarget);
    this.onStep?.(withTarget);
  }
}
