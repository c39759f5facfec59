import type { Script, Step } from './solution.js';
import { escapeRegExp } from './words.js';

const SLOT = /\{(\w+)\}/g;
const SLOT_IN_STEP = /\{(\w+)(?:\|(upper|lower))?\}/g;

/** The parameters that make `goal` out of `pattern`, if any do. */
export function parseGoal(pattern: string, goal: string): Record<string, string> | undefined {
  const seen = new Set<string>();
  const source = pattern.split(SLOT).map((part, index) => {
    if (index % 2 === 0) return escapeRegExp(part);
    if (seen.has(part)) return `\\k<${part}>`;
    seen.add(part);
    return `(?<${part}>.+?)`;
  });
  const match = new RegExp(`^${source.join('')}$`, 's').exec(goal);
  return match ? { ...match.groups } : undefined;
}

/** A copy of some plain data, with each `{name}`, `{name|upper}` or `{name|lower}` in its strings replaced. */
export function fillIn<T>(data: T, values: Record<string, string>): T {
  const fill = (slot: string, name: string, inCase?: string): string => {
    const value = values[name];
    if (value === undefined || inCase === undefined) return value ?? slot;
    return inCase === 'upper' ? value.toUpperCase() : value.toLowerCase();
  };
  return JSON.parse(JSON.stringify(data), (_, value: unknown) =>
    typeof value === 'string' ? value.replace(SLOT_IN_STEP, fill) : value,
  ) as T;
}

/** The steps for a goal, with its loops unrolled, and the goal's parameters. Nothing, if no pattern fits it. */
export function planFor(
  script: Script,
  goal: string,
): { steps: Step[]; parameters: Record<string, string> } | undefined {
  for (const { goal: pattern, solution } of [script, ...(script.or ?? [])]) {
    const parameters = parseGoal(pattern, goal);
    if (!parameters) continue;
    const steps = solution.flatMap((step) => {
      if (!('each' in step)) return step;
      const items = fillIn(step.each, parameters).split(',');
      return items.flatMap((item) => fillIn(step.do, { item: item.trim() }));
    });
    return { steps, parameters };
  }
  return undefined;
}
