// Turns a script and the goal in a prompt into plain steps. The mock is told no parameters, so it reads them
// out of the goal:
//
//   parseGoal('Check in {name}.', 'Check in Vera Castro.')   // { name: 'Vera Castro' }
import { escapeRegExp } from '../base/text.js';
import { mapStrings } from '../base/values.js';
import { PLACEHOLDER, type Script, type SolutionStep } from './solution.js';

/** The goal's parameters and remembered values, by name. */
export type Variables = Record<string, string | string[]>;

/** The parameters that make `goal` out of `pattern`, if any do. */
export function parseGoal(pattern: string, goal: string): Record<string, string> | undefined {
  const declared = new Set<string>();
  const source = pattern.split(/\{(\w+)\}/).map((part, index) => {
    if (index % 2 === 0) return escapeRegExp(part);
    if (declared.has(part)) return `\\k<${part}>`;
    declared.add(part);
    return `(?<${part}>.+?)`;
  });
  const match = new RegExp(`^${source.join('')}$`, 's').exec(goal);
  return match ? { ...match.groups } : undefined;
}

/** A copy of some plain data, with each placeholder that has a value replaced. */
function fillIn<T>(data: T, variables: Variables): T {
  const fill = (placeholder: string, name: string, letterCase?: string): string => {
    if (!Object.hasOwn(variables, name)) return placeholder;
    const value = [variables[name]].flat().join(', ');
    if (letterCase === undefined) return value;
    return letterCase === 'upper' ? value.toUpperCase() : value.toLowerCase();
  };
  return mapStrings(data, (text) => text.replace(PLACEHOLDER, fill));
}

/** A remembered list is used as it is, because its items may hold commas. */
function itemsOf(list: string, variables: Variables): string[] {
  const remembered = variables[list.slice(1, -1)];
  if (Array.isArray(remembered)) return remembered;
  const filled = fillIn(list, variables);
  // A list that an optional step did not find is empty.
  return filled.match(PLACEHOLDER) ? [] : filled.split(/[,，、]/).map((item) => item.trim());
}

/**
 * The steps for a goal, with loops unrolled and placeholders filled in, or nothing if no pattern fits the goal.
 * Remembering a list changes only the steps after it, so a step's index stays valid from one request to the next.
 */
export function planSteps(
  script: Script,
  goal: string,
  remembered: Variables = {},
): SolutionStep[] | undefined {
  for (const { goal: pattern, solution } of [script, ...(script.or ?? [])]) {
    const parameters = parseGoal(pattern, goal);
    if (!parameters) continue;
    const variables = { ...parameters, ...remembered };
    return solution.flatMap((step) =>
      'each' in step
        ? itemsOf(step.each, variables).flatMap((item) => fillIn(step.do, { ...variables, item }))
        : fillIn(step, variables),
    );
  }
  return undefined;
}
