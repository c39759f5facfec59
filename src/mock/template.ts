import { escapeRegExp } from './words.js';

const SLOT = /\{(\w+)\}/g;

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

/** A copy of some plain data, with each `{name}` in its strings replaced. */
export function fillIn<T>(data: T, values: Record<string, string>): T {
  return JSON.parse(JSON.stringify(data), (_, value: unknown) =>
    typeof value === 'string' ? value.replace(SLOT, (slot, name: string) => values[name] ?? slot) : value,
  ) as T;
}
