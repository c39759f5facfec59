import type { Play } from '../../agent/loop.js';
import type { Step } from '../../agent/step.js';
import { replyText } from '../../records/trace.js';
import type { Interceptor } from '../../runtime/interceptor.js';
import type { Secrets } from '../../runtime/privacy/secrets.js';
import type { TraceStep } from './types.js';

/** All that one call of `act`, `extract`, `check` or `observe` works with, once the page is open. */
export interface AgentCall extends Omit<Play, 'goal' | 'steps' | 'onStep' | 'isOver'> {
  secrets: Secrets;
  trace: Trace;
}

/** A call that has not touched the page yet. */
export interface PendingCall extends Omit<AgentCall, 'runtime'> {
  /** Opens the page's runtime with these interceptors for as long as `use` runs. */
  open<T>(interceptors: Interceptor[], use: (call: AgentCall) => Promise<T>): Promise<T>;
}

/** The steps of one call, the model's and the cache's, as its caller sees them. */
export class Trace {
  /** The model's, each added as it begins. */
  readonly steps: Step[] = [];
  readonly shown: TraceStep[] = [];
  /** The control that the step under way acts on. */
  target?: string;
  private told = 0;

  constructor(private readonly onStep?: (step: TraceStep) => void) {}

  /** Shows the model's latest step, unless it has been shown. `result` is for one that was cut short. */
  tell(result = ''): void {
    const step = this.steps[this.told];
    if (!step) return;
    this.told++;
    const { action, prompt, image, reply } = step;
    const paid = { reply: reply && replyText(reply), tokens: reply?.usage, cost: reply?.cost };
    this.show({ action, result: step.result || result, replayed: false, prompt, image, ...paid });
  }

  show(step: TraceStep): void {
    const shown = { ...step, target: this.target };
    this.target = undefined;
    this.shown.push(shown);
    this.onStep?.(shown);
  }
}
