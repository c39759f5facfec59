import type { Page } from 'playwright';
import { z } from 'zod';
import { solutionSchema } from '../../mock/solution.js';
import type { Random } from '../random.js';

/** What stands for each `{name}` in a task's goal, address and check. */
export type Values = Record<string, string | number>;

/** What a function in a TypeScript task file is given. */
export interface HookContext {
  seed: number;
  /** The same for every route that plays this seed. */
  random: Random;
  /** What `setup` returned. */
  values: Values;
}
export type EndContext = HookContext & { page: Page; answer: string };
type Eventually<T> = T | Promise<T>;

const words = z.string().regex(/\S/, 'it is empty; give it a value, or leave it out');
const callback = <T>(): z.ZodCustom<T, T> => z.custom<T>((value) => typeof value === 'function');
const oneOrMore = <T extends z.ZodType>(item: T): z.ZodUnion<[T, z.ZodArray<T>]> =>
  z.union([item, z.array(item).min(1, 'the list is empty; fill it, or leave it out')]);

const command = z.strictObject({ run: words.describe("A shell command, run in the task file's folder.") });
const request = z.strictObject({
  request: words
    .regex(/^(GET|POST|PUT|PATCH|DELETE) +\S/, 'write a method and an address, such as POST /api/reset')
    .describe("A method and an address, which may be relative to the task's."),
  headers: z.record(z.string(), z.string()).optional(),
  body: z.unknown().optional().describe('Text is sent as it is, and anything else as JSON.'),
});
const hook = z.union([command, request, callback<(context: HookContext) => Eventually<Values | void>>()]);
export type Hook = z.infer<typeof hook>;

const asText = z.literal('text').optional().describe('Compares digits as text, so that 1.10 is not 1.1.');
const check = z
  .strictObject({
    answer: z
      .union([
        words,
        z.number(),
        z.strictObject({ number: z.number(), unit: oneOrMore(words) }),
        z.strictObject({ js: words.describe('An expression, evaluated on the final page.'), as: asText }),
        command.extend({ as: asText }),
        z.strictObject({ text: words.describe('Compared as text, even if it is all digits.') }),
        callback<(context: EndContext) => Eventually<string | number>>(),
      ])
      .describe('The right answer: a number, a date, text, or how to compute it.'),
    text: oneOrMore(words).describe('Words that the final page shows.'),
    url: words.describe("The final page's path, with any query or # part that matters. * is any text."),
    js: z
      .union([words, callback<(context: EndContext) => Eventually<boolean>>()])
      .describe('An expression that is true on the final page.'),
  })
  .partial()
  .refine((parts) => Object.values(parts).some((part) => part !== undefined), 'give answer, text, url or js');
export type CheckEntry = z.infer<typeof check>;

const settings = z
  .strictObject({
    url: words.describe("An http(s) address, or a file in the task file's folder."),
    category: words.describe("Groups tasks in the tables. The file's name by default."),
    weight: z.number().positive().describe("Its share of your traffic, against other tasks' weights."),
    visual: z.boolean().describe('Whether it needs something that is drawn, not written.'),
    maxSteps: z.int().min(1).max(1000).describe('The step limit, 15 by default.'),
    allow: oneOrMore(words).describe('Other sites that the agent may visit.'),
    mask: oneOrMore(words).describe('CSS selectors of what no model may see.'),
    secrets: oneOrMore(
      words.regex(/^[A-Za-z_]\w*$/, "give a variable's bare name, never its value"),
    ).describe('Environment variables to hide, besides those written as ${NAME}.'),
    signedIn: z
      .union([words, z.literal(false)])
      .describe('Words that the first page shows only when signed in, or false to play without --auth.'),
    setup: hook.describe('Runs before each episode. A JSON object that it prints fills in each {name}.'),
    reset: hook.describe('Runs after each episode, however that ended.'),
    shares: z
      .union([words, z.literal(false)])
      .describe("Tasks with one name here run one at a time. A live site's by default; false lifts it."),
  })
  .partial();

const task = settings.extend({
  id: words
    .regex(
      /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,79}$/u,
      'use up to 80 letters, digits, dots, hyphens or underscores',
    )
    .describe('Its name in tables and for --task.'),
  about: words.optional().describe('One line on what it tests.'),
  goal: words.describe('What the agent is asked. ${NAME} stands for a secret from the environment.'),
  check: check.describe('All of it must hold at the end.'),
  solution: solutionSchema.optional().describe('What a person would look for. Lets the mock model play it.'),
});
export type TaskEntry = z.infer<typeof task>;

export const taskFileSchema = z
  .strictObject({
    $schema: z.string().optional(),
    defaults: settings.optional().describe("For every task. allow, mask and secrets add to a task's own."),
    tasks: z.array(task).min(1, 'the list is empty; add a task'),
  })
  .meta({ title: 'routebench tasks' });
export type TaskFile = z.infer<typeof taskFileSchema>;

/** For editors. The functions that only TypeScript can hold match nothing in it. */
export function taskFileJsonSchema(): object {
  return z.toJSONSchema(taskFileSchema, {
    target: 'draft-7',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema._zod.def.type === 'custom') jsonSchema.not = {};
    },
  });
}
