import { CodedError, type Wording } from '../../base/errors.js';
import type { Spending } from './types.js';

export type Outcome =
  | 'gave-up'
  | 'step-limit'
  | 'loop'
  | 'bad-replies'
  | 'not-found'
  | 'refused'
  | 'captcha'
  | 'budget'
  | 'aborted'
  | 'usage'
  | 'error';

/** A call that did not reach its end, with what it had used by then. */
export class AgentError extends Error implements Spending {
  override readonly name = 'AgentError';
  readonly tokens: Spending['tokens'];
  readonly cost: Spending['cost'];
  declare readonly trace: Spending['trace'];

  constructor(
    readonly outcome: Outcome,
    message: string,
    { tokens, cost, trace }: Spending,
  ) {
    super(message);
    this.tokens = tokens;
    this.cost = cost;
    // Node prints an uncaught error's fields, and whole prompts would bury the message.
    Object.defineProperty(this, 'trace', { value: trace });
  }
}

/** Ends a call from anywhere within it. The model is not told, so it cannot try another way. */
export class CallStopped extends CodedError {
  constructor(
    readonly outcome: Outcome,
    wording: Wording,
    option?: string,
  ) {
    super(wording, { option });
  }
}
