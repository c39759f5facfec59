// An interceptor stands between the agent and the page. This one would refuse to type:
//
//   { actions: { type: () => Promise.reject(new ActionFailure('Read only.')), click: passOn, hover: passOn, … } }
//
// `actions` must name every verb, so a new action does not compile until each guard has said what it does with it.
import type { PageAction } from '../actions/index.js';
import type { Driver } from '../browser/driver-types.js';
import type { Detail, Scope, Snapshot, Control } from '../browser/snapshot-types.js';

/** A page with its guards: all that a driver reads, and the one way to act. */
export interface Runtime extends Driver {
  /** Throws `ActionFailure` for what a model can mend. Anything else that is thrown ends the episode. */
  perform(action: PageAction): Promise<void>;
  /** Hides secrets in a sentence, and masked text in what it quotes. Notices and errors have been through this. */
  redact(message: string): string;
}

export type ActionHandler<Action = PageAction> = (action: Action, next: Runtime) => Promise<void>;

/** Each method gets `next`, the runtime that lies between this interceptor and the page. */
export interface Interceptor {
  actions: { [Action in PageAction as Action['verb']]: ActionHandler<Action> };
  snapshot?(next: Runtime, scope: Scope, details?: Detail[]): Promise<Snapshot>;
  screenshot?(next: Runtime): Promise<Buffer>;
  match?(next: Runtime, selector: string, controls: Control[]): Promise<Control[]>;
  settle?(next: Runtime): Promise<void>;
  takeNotices?(next: Runtime): string[];
  redact?(message: string): string;
  /** Called once the first page has loaded. Returns what undoes it when the runtime closes. */
  install?(next: Runtime): Promise<() => unknown>;
}

/** For a verb that is of no concern to an interceptor. */
export const passOn: ActionHandler = (action, next) => next.perform(action);

export function intercept(next: Runtime, interceptor: Interceptor): Runtime {
  return {
    get page() {
      return next.page;
    },
    get lastSnapshot() {
      return next.lastSnapshot;
    },
    perform: (action) => (interceptor.actions[action.verb] as ActionHandler)(action, next),
    snapshot: (scope, details) =>
      interceptor.snapshot?.(next, scope, details) ?? next.snapshot(scope, details),
    screenshot: () => interceptor.screenshot?.(next) ?? next.screenshot(),
    match: (selector, controls) =>
      interceptor.match?.(next, selector, controls) ?? next.match(selector, controls),
    settle: () => interceptor.settle?.(next) ?? next.settle(),
    takeNotices: () => interceptor.takeNotices?.(next) ?? next.takeNotices(),
    hasChanged: () => next.hasChanged(),
    lastChange: () => next.lastChange(),
    redact: (message) => interceptor.redact?.(message) ?? next.redact(message),
    pathTo: (control) => next.pathTo(control),
    controlAt: (point) => next.controlAt(point),
    pointsOnWords: (words) => next.pointsOnWords(words),
    intentOf: (target, offset) => next.intentOf(target, offset),
  };
}
