// A solution says what a person would look for to do a task, once for all routes. The mock plays from it.
//
//   [{ type: '{keyword}', into: { text: 'Keyword' } },
//    { click: { icon: 'trash-2', near: '{customer}' } },
//    { answer: { after: 'Access code' } }]
//
// In any string, `{name}` stands for a parameter of the goal or a remembered value. A solution holds no answer,
// element number, selector or position, so the mock passes only if the route shows what the task needs.
// Task files and `defineTask` both validate with `solutionSchema`.
import { z } from 'zod';

const words = z.string().regex(/\S/, 'it is empty; give it a value, or leave it out');

const colour = z.enum(['red', 'amber', 'green', 'blue', 'purple', 'grey']);
export type Colour = z.infer<typeof colour>;

const role = z.enum(['button', 'checkbox', 'radio', 'textbox', 'textarea']);
export type Role = z.infer<typeof role>;

/** What identifies a row or card: some words on it, or a patch of colour. */
const landmark = z.union([words, z.strictObject({ colour })]);
export type Landmark = z.infer<typeof landmark>;

const elementQuery = z
  .strictObject({
    text: words.describe('The words on it, or its label.'),
    icon: words.describe('What it looks like, as a name in the Lucide set.'),
    colour,
    near: landmark.describe('What it shares a row or card with.'),
    exact: z.boolean().describe('Whether text is all that it says, capitals and punctuation included.'),
    role: role.describe('The kind of control.'),
    nth: words.describe('Which of those that fit, in reading order, as a goal would say it: 2nd.'),
  })
  .partial();
/** Describes an element. A reader uses whichever of `text`, `icon` and `colour` its observation carries. */
export type ElementQuery = z.infer<typeof elementQuery>;

const valueQuery = z.union([
  z.strictObject({ after: words.describe("A label. The value follows it, or is its field's content.") }),
  z.strictObject({ row: landmark, column: words.describe("The column's heading.") }),
  z.strictObject({ bar: z.enum(['tallest', 'shortest']).describe('Reads the label under this bar.') }),
  z.strictObject({ aboveBar: words.describe('Reads the value above the bar with this label.') }),
]);
/** Describes where a value is written. */
export type ValueQuery = z.infer<typeof valueQuery>;

const listQuery = z.strictObject({
  rows: landmark.describe('What each wanted row has.'),
  except: landmark.optional().describe('What a row that is left out has.'),
  column: words.describe("The column's heading."),
});
/** Describes one cell in each of several rows in view. */
export type ListQuery = z.infer<typeof listQuery>;

const modifiers = {
  optional: z.boolean().optional().describe('Skips the step if its element is not in view.'),
  until: words.optional().describe('Repeats the step until these words are in view.'),
};
const stepForms = [
  z.strictObject({
    click: elementQuery,
    every: z.boolean().optional().describe('Clicks each one in view that fits, from the top.'),
    ...modifiers,
  }),
  z.strictObject({ hover: elementQuery, ...modifiers }),
  z.strictObject({ type: z.string(), into: elementQuery, ...modifiers }),
  z.strictObject({ select: words, in: elementQuery, ...modifiers }),
  z.strictObject({ drag: elementQuery, to: elementQuery, ...modifiers }),
  z.strictObject({ slide: elementQuery, to: words, ...modifiers }),
  z.strictObject({ press: words, ...modifiers }),
  z.strictObject({ scroll: z.enum(['up', 'down']).describe('Scrolls as far as it goes.'), ...modifiers }),
  z.strictObject({ see: words.describe('Goes on once these words are in view.'), ...modifiers }),
  z.strictObject({ wait: words.describe('Waits for these words to appear.'), ...modifiers }),
  z.strictObject({ remember: z.union([...valueQuery.options, listQuery]), as: words, ...modifiers }),
  z.strictObject({ answer: z.union([words, valueQuery]), ...modifiers }),
  z.strictObject({ giveUp: words.describe('Says why the task cannot be done.'), ...modifiers }),
] as const;
export type SolutionStep = z.infer<(typeof stepForms)[number]>;

const loop = z.strictObject({
  each: words.describe(
    'A remembered list, or a list with commas in the goal. The steps call each one {item}.',
  ),
  do: z.array(z.union(stepForms)),
});

/** Matches `{name}`, `{name|upper}` and `{name|lower}`. */
export const PLACEHOLDER = /\{(\w+)(?:\|(upper|lower))?\}/g;

/** Why a step would end the episode with something that was not read from the page, if it would. */
function literalEnding(step: SolutionStep, earlier: SolutionStep[]): string | undefined {
  if ('giveUp' in step && !earlier.some((each) => ('see' in each || 'wait' in each) && !each.optional))
    return 'giving up must rest on the page; put a step before it that sees why, such as { see: No results }';
  if (!('answer' in step) || typeof step.answer !== 'string') return undefined;
  const remembered = earlier.flatMap((each) => ('remember' in each ? each.as : []));
  const rest = step.answer.replace(PLACEHOLDER, (whole, name: string) =>
    remembered.includes(name) ? '' : whole,
  );
  if (rest !== step.answer && !/[\p{L}\p{N}]/u.test(rest)) return undefined;
  return (
    'a solution may not hold the answer; say where to read it, as in { after: Total }, ' +
    'or give only remembered values and punctuation, as in "{city}, {date}"'
  );
}

/** A solution that ends with neither `answer` nor `giveUp` finishes with no answer. */
export const solutionSchema = z.array(z.union([...stepForms, loop])).superRefine((solution, context) => {
  const located = solution.flatMap((step, index) =>
    'each' in step
      ? step.do.map((inner, innerIndex) => ({ step: inner, path: [index, 'do', innerIndex] }))
      : [{ step, path: [index] }],
  );
  const earlier: SolutionStep[] = [];
  for (const { step, path } of located) {
    const message = literalEnding(step, earlier);
    if (message) context.addIssue({ code: 'custom', path, message });
    earlier.push(step);
  }
});
export type Solution = z.infer<typeof solutionSchema>;

/** All that the mock is given of a task. */
export interface Script {
  /** The goal sentence, with `{name}` for each parameter. */
  goal: string;
  solution: Solution;
  /** For a task with several kinds of goal: the scripts to try, in order, when `goal` does not fit. */
  or?: Script[];
}

/** Each task's script, by task id. */
export type Playbook = Record<string, Script>;

/** The element that a step acts on, if it acts on one. */
export function elementOf(step: SolutionStep): ElementQuery | undefined {
  if ('click' in step) return step.click;
  if ('hover' in step) return step.hover;
  if ('drag' in step) return step.drag;
  if ('slide' in step) return step.slide;
  if ('into' in step) return step.into;
  return 'in' in step ? step.in : undefined;
}

/** What a step reads, if it reads anything. */
export function valueOf(step: SolutionStep): ValueQuery | ListQuery | undefined {
  if ('remember' in step) return step.remember;
  return 'answer' in step && typeof step.answer !== 'string' ? step.answer : undefined;
}
