import { groupBy } from '../../src/base/values.js';

/** Tools cut long names at different lengths, so only this many letters are compared. */
const NAME_LETTERS = 40;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const lettersOf = (text: string): string => wordsOf(text).join('');

export interface Kept {
  total: number;
  lost: string[];
}

export const shareKept = ({ total, lost }: Kept): number => (total > 0 ? 1 - lost.length / total : 1);

/** Pairs each control with a listed one of its own whose label holds its name. Nameless ones take what is left. */
export function controlsKept(names: string[], labels: string[]): Kept {
  const unused = labels.map(lettersOf).sort((a, b) => a.length - b.length);
  const lost = names
    .map((name) => ({ name, letters: lettersOf(name).slice(0, NAME_LETTERS) }))
    .sort((a, b) => b.letters.length - a.letters.length)
    .filter(({ letters }) => {
      const index = unused.findIndex((label) => label.includes(letters));
      return index < 0 || !unused.splice(index, 1);
    });
  return { total: names.length, lost: lost.map(({ name }) => name) };
}

/** Counts every occurrence. A word that markup split may turn up joined to its neighbour. */
export function wordsKept(visible: string, observed: string): Kept {
  const unused = groupBy(wordsOf(observed), String);
  const words = wordsOf(visible);
  const unmatched = words.filter((word) => !unused.get(word)?.pop());
  const known = new Set(words);
  let joined = [...unused.values()]
    .flat()
    .filter((word) => !known.has(word))
    .join(' ');
  const lost = unmatched.filter((word) => {
    const before = joined;
    joined = joined.replace(word, ' ');
    return joined === before;
  });
  return { total: words.length, lost };
}
