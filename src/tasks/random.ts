import { hash } from 'node:crypto';

/** Draws that depend only on a key, so they are the same on every machine. */
export interface Random {
  /** A whole number from `min` to `max`, both included. */
  int(min: number, max: number): number;
  pick<T>(items: readonly T[]): T;
  shuffle<T>(items: readonly T[]): T[];
  /** `count` of the items, none twice, in a random order. */
  sample<T>(items: readonly T[], count: number): T[];
}

export function seededRandom(key: string): Random {
  let draws = 0;
  const int = (min: number, max: number): number =>
    min + (parseInt(hash('sha256', `${key}:${draws++}`).slice(0, 12), 16) % (max - min + 1));

  function sample<T>(items: readonly T[], count: number): T[] {
    if (count > items.length) throw new RangeError(`Cannot draw ${count} of ${items.length} items.`);
    const left = [...items];
    return Array.from({ length: count }, () => left.splice(int(0, left.length - 1), 1)[0] as T);
  }

  return {
    int,
    sample,
    pick: <T>(items: readonly T[]) => sample(items, 1)[0] as T,
    shuffle: (items) => sample(items, items.length),
  };
}
