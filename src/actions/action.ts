// How an action is defined. An action itself is plain data, such as { verb: 'type', target, text: 'tea' }.
//
// To add one, write its definition in verbs/ and list it in index.ts. The compiler then names each interceptor
// that has yet to say what it does with the new verb.
import { z } from 'zod';
import type { Point } from '../base/geometry.js';
import type { ResolvedTarget } from '../browser/driver-types.js';
import type { InputContext } from '../browser/input/context.js';
import type { ArgumentReader } from './arguments.js';
import type { TargetSyntax } from './target-syntax.js';

/** What a model pointed at, before a route has resolved it. `at` is a share of the element's box, 0 to 1. */
export type Target =
  | { kind: 'number'; id: number; at?: Point }
  /** An id, a selector, or a description that came without a point. */
  | { kind: 'name'; name: string; at?: Point }
  /** `unlessElement` is one of its numbers that could also mean an element. If the page has that one, the action fails. */
  | { kind: 'point'; point: Point; description?: string; unlessElement?: number }
  /** Text that is in view, for what has no number. */
  | { kind: 'words'; words: string }
  /** The field that has the focus: models that act by coordinates are trained to click, then type. */
  | { kind: 'focus' };

/** What a target should be: any control, one that takes text or a choice, or only a place. */
export type Purpose = 'control' | 'field' | 'place';

/** What the loop must do after an action, beyond observing again. */
export type Effect =
  | { kind: 'acted' }
  | { kind: 'look'; target?: ResolvedTarget }
  | { kind: 'finish'; answer: string }
  | { kind: 'fail'; reason: string };

const targetFields = z.registry<{ purpose: Purpose }>();

/** The schema of an argument that names a target. */
export const targetField = (purpose: Purpose): z.ZodType<Target> =>
  z.custom<Target>().register(targetFields, { purpose });

/** What a field's target should be, or nothing if the field is neither a target nor a list of them. */
export const purposeOfField = (field: z.core.$ZodType): Purpose | undefined =>
  targetFields.get(field instanceof z.ZodOptional || field instanceof z.ZodArray ? field.unwrap() : field)
    ?.purpose;

/** Arguments whose targets are in another form: resolved on a page, or stored in a cache. */
export type WithTargets<Args, Form> = { [Key in keyof Args]: Retargeted<Args[Key], Form> };
type Retargeted<Value, Form> = Value extends Target ? Form : Value extends Target[] ? Form[] : Value;

/** One verb of the action language. */
export interface ActionDefinition<Verb extends string = string, Schema extends z.ZodObject = z.ZodObject> {
  name: Verb;
  /** What models call it elsewhere. Case and underscores do not matter. */
  aliases: string[];
  /** Its arguments. The action's type, its tool definition and its form in the cache all follow from this. */
  schema: Schema;
  /** A call with placeholders, such as `type(N, "text")`. It is shown in the instructions and after a bad reply. */
  example: (syntax: TargetSyntax) => string;
  /** What it does, as the instructions say after the example. Absent if its name says it all. */
  help?: (syntax: TargetSyntax) => string;
  /** Takes its arguments from a model's call, in the order of its syntax. */
  read(args: ArgumentReader): z.output<Schema>;
}

/** An action on the page. It passes through the runtime's interceptors before `perform` is called. */
export interface PageActionDefinition<
  Verb extends string = string,
  Schema extends z.ZodObject = z.ZodObject,
> extends ActionDefinition<Verb, Schema> {
  /** Throws `ActionFailure` for what the model can mend. */
  perform(input: InputContext, args: WithTargets<z.output<Schema>, ResolvedTarget>): Promise<unknown>;
}

/** An action that only tells the agent loop something, and leaves the page alone. */
export interface LoopActionDefinition<
  Verb extends string = string,
  Schema extends z.ZodObject = z.ZodObject,
> extends ActionDefinition<Verb, Schema> {
  effect(args: WithTargets<z.output<Schema>, ResolvedTarget>): Effect;
}

export const definePageAction = <Verb extends string, Schema extends z.ZodObject>(
  definition: PageActionDefinition<Verb, Schema>,
): PageActionDefinition<Verb, Schema> => definition;

export const defineLoopAction = <Verb extends string, Schema extends z.ZodObject>(
  definition: LoopActionDefinition<Verb, Schema>,
): LoopActionDefinition<Verb, Schema> => definition;
