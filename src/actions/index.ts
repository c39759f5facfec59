// The list of actions, and all that is derived from it.
import { z } from 'zod';
import type { ResolvedTarget } from '../browser/driver-types.js';
import type { InputContext } from '../browser/input/context.js';
import {
  type ActionDefinition,
  type Effect,
  type LoopActionDefinition,
  type PageActionDefinition,
  type Purpose,
  purposeOfField,
  type Target,
  type WithTargets,
} from './action.js';
import type { TargetSyntax } from './target-syntax.js';
import { answerPrompt, press, select, type } from './verbs/keyboard.js';
import { fail, finish, look } from './verbs/loop.js';
import { click, doubleClick, drag, dragBy, dragPath, hover, rightClick } from './verbs/mouse.js';
import { back, find, goto, scroll, wait } from './verbs/navigation.js';

export { look };

/** In the order of the instructions. */
const pageActions = [
  click,
  type,
  select,
  press,
  scroll,
  find,
  hover,
  doubleClick,
  rightClick,
  drag,
  dragBy,
  dragPath,
  answerPrompt,
  back,
  goto,
  wait,
];
const loopActions = [finish, fail, look];

/** What every route offers. */
export const standardActions: ActionDefinition[] = [...pageActions, finish, fail];

type ActionOf<Definition, Form> =
  Definition extends ActionDefinition<infer Verb, infer Schema>
    ? { verb: Verb } & (keyof Schema['shape'] extends never ? unknown : WithTargets<z.output<Schema>, Form>)
    : never;

/** `Form` is the form of its targets. */
export type PageAction<Form = ResolvedTarget> = ActionOf<(typeof pageActions)[number], Form>;
export type LoopAction<Form = ResolvedTarget> = ActionOf<(typeof loopActions)[number], Form>;
/** An action as a model wrote it. */
export type Action<Form = Target> = PageAction<Form> | LoopAction<Form>;

const definitions = new Map<string, ActionDefinition>(
  [...pageActions, ...loopActions].map((definition) => [definition.name, definition]),
);

export const isPageAction = <Form>(action: Action<Form>): action is PageAction<Form> =>
  'perform' in definitions.get(action.verb)!;

/** Runs an action with no guard. Only the runtime calls this. */
export const performAction = (input: InputContext, action: PageAction): Promise<unknown> =>
  (definitions.get(action.verb) as PageActionDefinition).perform(input, action);

export const effectOf = (action: LoopAction): Effect =>
  (definitions.get(action.verb) as LoopActionDefinition).effect(action);

function targetEntries<Form>(
  action: Action<Form>,
): { key: string; target: Form | Form[]; purpose: Purpose }[] {
  return Object.entries<z.ZodType>(definitions.get(action.verb)!.schema.shape).flatMap(([key, field]) => {
    const purpose = purposeOfField(field);
    const target = (action as Record<string, unknown>)[key] as Form | Form[] | undefined;
    return purpose && target !== undefined ? [{ key, target, purpose }] : [];
  });
}

export const targetsOf = <Form>(action: Action<Form>): Form[] =>
  targetEntries(action).flatMap(({ target }) => target);

type Convert<From, To> = (target: From, purpose: Purpose) => To | Promise<To>;

/** The same action with each target converted, one after another. */
export function mapTargets<From, To>(
  action: PageAction<From>,
  convert: Convert<From, To>,
): Promise<PageAction<To>>;
export function mapTargets<From, To>(action: Action<From>, convert: Convert<From, To>): Promise<Action<To>>;
export async function mapTargets<From, To>(
  action: Action<From>,
  convert: Convert<From, To>,
): Promise<unknown> {
  const converted: Record<string, unknown> = { ...action };
  for (const { key, target, purpose } of targetEntries(action)) {
    const all: To[] = [];
    for (const each of Array.isArray(target) ? target : [target]) all.push(await convert(each, purpose));
    converted[key] = Array.isArray(target) ? all : all[0];
  }
  return converted;
}

/** An action's schema, with `target` as the schema of each of its targets. */
function schemaWith({ schema }: ActionDefinition, target: z.ZodType): z.ZodObject {
  const fields = Object.entries<z.ZodType>(schema.shape).map(([key, field]) => {
    if (!purposeOfField(field)) return [key, field];
    if (field instanceof z.ZodArray) return [key, field.clone({ ...field.def, element: target })];
    return [key, field instanceof z.ZodOptional ? target.optional() : target];
  });
  return z.object(Object.fromEntries(fields));
}

/** The schema of any page action whose targets are stored as `target`. */
export function pageActionSchema<Form>(target: z.ZodType<Form>): z.ZodType<PageAction<Form>> {
  const schemas = pageActions.map((action) =>
    schemaWith(action, target).extend({ verb: z.literal(action.name) }),
  );
  return z.union(schemas) as unknown as z.ZodType<PageAction<Form>>;
}

/** An action's line in the instructions. */
export const helpLine = ({ example, help }: ActionDefinition, syntax: TargetSyntax): string =>
  help ? `${example(syntax)}: ${help(syntax)}` : example(syntax);

/** An action as a provider's function tool. `parseReply` reads a call of it, given as `{ name, arguments }`. */
export function toolDefinition(
  definition: ActionDefinition,
  syntax: TargetSyntax,
): { name: string; description: string; parameters: object } {
  const target = z.string().describe(`${syntax.one}, where ${syntax.reminder}`);
  const parameters = z.toJSONSchema(schemaWith(definition, target));
  return { name: definition.name, description: helpLine(definition, syntax), parameters };
}
