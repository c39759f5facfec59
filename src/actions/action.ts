import type { Driver, ResolvedTarget } from '../browser/driver-types.js';
import type { Point } from '../base/geometry.js';
import type { Arguments } from './arguments.js';
import type { TargetSyntax } from './target-syntax.js';

/** What a model pointed at, before a route has resolved it. `at` is a share of the element's box, 0 to 1. */
export type Target =
  | { kind: 'number'; id: number; at?: Point }
  /** An id, a selector, or a description that came without a point. */
  | { kind: 'name'; name: string; at?: Point }
  | { kind: 'point'; point: Point; description?: string }
  /** The field that has the focus: models that act by coordinates are trained to click, then type. */
  | { kind: 'focus' };

/** What a target should be: any control, one that takes text or a choice, or only a place. */
export type Purpose = 'control' | 'field' | 'place';

/** What an action may use. `resolve` throws `ActionFailure` for a target that was not shown. */
export interface ActionContext {
  driver: Driver;
  resolve: (target: Target, purpose: Purpose) => Promise<ResolvedTarget>;
}

/** What the loop must do after an action, beyond observing again. */
export type Effect =
  | { kind: 'acted' }
  | { kind: 'look'; spot?: ResolvedTarget }
  | { kind: 'finish'; answer: string }
  | { kind: 'fail'; reason: string };

/** An action with its arguments. */
export interface Action {
  name: string;
  /** In the action language, such as `type(3, "tea")`. */
  text: string;
  run(stage: ActionContext): Promise<Effect>;
}

/** One verb of the action language. */
export interface ActionDefinition {
  name: string;
  /** What models call it elsewhere. Case and underscores do not matter. */
  aliases: string[];
  /** Its line in the instructions: an example call, a colon, and what it does. */
  help: (naming: TargetSyntax) => string;
  /** Takes its arguments, in the order of its syntax, and returns what running it does. */
  read(args: Arguments): Action['run'];
}

export interface ParsedReply {
  /** The `Note:` line, without its label. */
  note?: string;
  action?: Action;
  /** When there is no action: one sentence that helps the model. */
  problem?: string;
  /** Whether the action was read from broken or foreign syntax whose meaning was certain. */
  repaired: boolean;
}

/** The running of an action that works on the page. */
export function onPage(act: (stage: ActionContext) => Promise<void>): Action['run'] {
  return async (stage) => {
    await act(stage);
    return { kind: 'acted' };
  };
}
