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
  /** With an `app`: the real address of this episode's copy, and its data folder. */
  app?: { url: string; data: string };
}
export type EndContext = HookContext & { page: Page; answer: string };
type Eventually<T> = T | Promise<T>;

/** What `login` and `play` are given besides the page. */
export interface ScriptContext extends HookContext {
  goal: string;
  /** The path of each of the task's `files`, by its name. */
  files: Record<string, string>;
  /** A variable from the environment or `.env`. Throws if it is not set. */
  env: (name: string) => string;
}
/** Takes a page, or `{ page }` as a Playwright test does. A play returns the task's answer, if it has one. */
export type PageScript = (page: Page & { page: Page }, context: ScriptContext) => unknown;
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as from JSON.parse, so that the author gives its type
type JsonTest = (reply: any, context: EndContext) => Eventually<boolean>;

const words = z.string().regex(/\S/, 'it is empty; give it a value, or leave it out');
const callback = <T>(): z.ZodCustom<T, T> => z.custom<T>((value) => typeof value === 'function');
const oneOrMore = <T extends z.ZodType>(item: T): z.ZodUnion<[T, z.ZodArray<T>]> =>
  z.union([item, z.array(item).min(1, 'the list is empty; fill it, or leave it out')]);

/** Matches upper or lower case without the `i` flag, which JSON Schema cannot express. */
const METHOD = 'GET|POST|PUT|PATCH|DELETE'.replace(
  /[A-Z]/g,
  (letter) => `[${letter}${letter.toLowerCase()}]`,
);

const command = z.strictObject({ run: words.describe("A shell command, run in the task file's folder.") });
const request = z.strictObject({
  request: words
    .regex(new RegExp(`^(${METHOD})\\s+\\S`), 'write a method and an address, such as POST /api/reset')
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
    ...request.shape,
    request: words
      .regex(new RegExp(`^((${METHOD})\\s+\\S|/|https?://)`), 'write an address, such as GET /api/orders')
      .describe("An address to ask with the episode's login, after a method if that is not GET."),
    json: z
      .union([
        z.record(z.string(), z.unknown()),
        z.array(z.unknown()),
        z.number(),
        z.boolean(),
        callback<JsonTest>(),
      ])
      .describe('What the reply to the request holds, at least.'),
    run: words.describe('A shell command whose last line is "pass" or "fail: REASON".'),
  })
  .partial()
  .refine(
    (parts) => Object.values(parts).some((part) => part !== undefined),
    'give answer, text, url, js, request or run',
  )
  .refine(
    ({ request, json, headers, body }) => request !== undefined || (json ?? headers ?? body) === undefined,
    'json, headers and body belong to a request; add one, such as request: GET /api/orders',
  );
export type CheckEntry = z.infer<typeof check>;

const app = z.strictObject({
  run: words.describe('A shell command that serves the app on PORT, with its data in ROUTEBENCH_DATA.'),
  ready: words.optional().describe('A path that answers once the app is up. / by default.'),
  data: words.optional().describe('A folder or file, copied afresh into ROUTEBENCH_DATA for each start.'),
  env: z
    .record(z.string(), z.union([z.string(), z.number()]))
    .optional()
    .describe('More variables. ${NAME} is PORT, ROUTEBENCH_DATA, or from the environment or .env.'),
  timeout: z
    .number()
    .positive()
    .max(3600)
    .optional()
    .describe('Seconds that a start may take, 60 by default.'),
});
export type AppEntry = z.infer<typeof app>;

const pageScript = z.union([words, callback<PageScript>()]);

const settings = z
  .strictObject({
    url: words.describe("A path on the app, an http(s) address, or a file in the task file's folder."),
    category: words.describe("Groups tasks in the tables. The file's name by default."),
    weight: z.number().positive().describe("Its share of your traffic, against other tasks' weights."),
    visual: z.boolean().describe('Whether it needs something that is drawn, not written.'),
    maxSteps: z.int().min(1).max(1000).describe('The step limit, 15 by default.'),
    allow: oneOrMore(words).describe('Other sites that the agent may visit.'),
    mask: oneOrMore(words).describe('CSS selectors of what no model may see.'),
    secrets: oneOrMore(
      words.regex(/^[A-Za-z_]\w*$/, "give a variable's bare name, never its value"),
    ).describe('Environment variables to hide, besides those written as ${NAME}.'),
    files: oneOrMore(words).describe('Files that the agent may upload.'),
    login: z
      .union([...pageScript.options, z.literal(false)])
      .describe('A module whose Playwright code signs in, or false to start signed out.'),
    play: pageScript.describe('A module whose Playwright code does the task, for routebench verify.'),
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

/** The fields that may be under `defaults`. */
export const DEFAULT_FIELDS: string[] = Object.keys(settings.shape);

export const taskFileSchema = z
  .strictObject({
    $schema: z.string().optional(),
    app: app.optional().describe('A server to start, with a copy for each worker.'),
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
