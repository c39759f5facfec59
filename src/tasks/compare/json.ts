// Whether a reply "holds at least" some JSON, and where it first falls short.
//
//   expected { price: 42.5, tags: [sale] }
//   found    { id: 17, price: 40, tags: [new, sale] }   →   price: expected 42.5, found 40
import { isObject } from '../../base/values.js';
import { z } from 'zod';
import { truncate } from '../../base/text.js';

const LONGEST_VALUE = 200;
const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?$/;

/** Many APIs send prices and ids as text, so "42.50" is the number 42.5. Two texts must be the same. */
function isSame(expected: unknown, found: unknown): boolean {
  const isNumberAsText = (number: unknown, text: unknown): boolean =>
    typeof number === 'number' && typeof text === 'string' && DECIMAL.test(text) && Number(text) === number;
  return expected === found || isNumberAsText(expected, found) || isNumberAsText(found, expected);
}

/** The first expected item that is left over when each is paired with a found item of its own (Kuhn's algorithm). */
function unpaired(expected: unknown[], found: unknown[]): number {
  const fits = expected.map((item) => [...found.keys()].filter((at) => holds(item, found[at])));
  const takenBy = new Map<number, number>();
  const pair = (item: number, tried: Set<number>): boolean =>
    fits[item]!.some((at) => {
      if (tried.has(at)) return false;
      tried.add(at);
      const rival = takenBy.get(at);
      return (rival === undefined || pair(rival, tried)) && Boolean(takenBy.set(at, item));
    });
  return expected.findIndex((_, item) => !pair(item, new Set()));
}

interface Shortfall {
  path: string[];
  expected: unknown;
  found: unknown;
  /** Set when `expected` is one item that the list `found` lacks. */
  isItem?: true;
}

function shortfalls(expected: unknown, found: unknown, path: string[] = []): Shortfall[] {
  if (isObject(expected) && isObject(found))
    return Object.entries(expected).flatMap(([name, value]) =>
      shortfalls(value, Object.hasOwn(found, name) ? found[name] : undefined, [...path, name]),
    );
  if (!Array.isArray(expected) || !Array.isArray(found))
    return isSame(expected, found) ? [] : [{ path, expected, found }];
  // An expected `[]` would match every list, so it is taken to mean that the list must be empty.
  if (expected.length === 0) return found.length === 0 ? [] : [{ path, expected, found }];
  const at = unpaired(expected, found);
  return at < 0 ? [] : [{ path, expected: expected[at], found, isItem: true }];
}

const holds = (expected: unknown, found: unknown): boolean => shortfalls(expected, found).length === 0;

/** Of a list that lacks an item, the one that differs from it least, cut down to the fields that were asked for. */
function nearest(item: Record<string, unknown>, list: unknown[]): unknown {
  const scored = list
    .filter((each) => isObject(each) && !holds(item, each))
    .map((each) => ({ each: each as typeof item, faults: shortfalls(item, each).length }));
  const best = scored.sort((a, b) => a.faults - b.faults)[0]?.each;
  return best && Object.fromEntries(Object.keys(item).map((name) => [name, best[name]]));
}

/** A phrase for each way in which `found` falls short. `redact` sees each value before it is cut to length. */
export function jsonDifferences(
  expected: unknown,
  found: unknown,
  redact: (text: string) => string = String,
): string[] {
  const show = (value: unknown): string =>
    value === undefined ? 'nothing' : truncate(redact(JSON.stringify(value)), LONGEST_VALUE);
  return shortfalls(expected, found).map(({ path, expected, found, isItem }) => {
    const where = path.length > 0 ? `${z.core.toDotPath(path)}: ` : '';
    if (!isItem) return `${where}expected ${show(expected)}, found ${show(found)}`;
    const list = found as unknown[];
    const near = isObject(expected) && nearest(expected, list);
    const has = near ? `a list of ${list.length}, of which the nearest has ${show(near)}` : show(list);
    return `${where}expected an item ${show(expected)}, found ${has}`;
  });
}
