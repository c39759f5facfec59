// Two tasks share this goal and this staff list. Only a search tells which of them can be done.
import type { Random } from '../../../src/tasks/index.js';
import { CITIES, people } from '../made-up.js';

export const GOAL =
  'Find the phone extension of {name} in the company directory. Answer with the number only, or give up if the directory has no such person.';

/** Three first names crossed with three last names, so that everyone has namesakes. */
export function staffList(random: Random): { name: string; office: string; extension: number }[] {
  const parts = people(random, 3).map((name) => name.split(' '));
  const names = random.shuffle(parts.flatMap(([first]) => parts.map(([, last]) => `${first} ${last}`)));
  return names.map((name) => ({ name, office: random.pick(CITIES), extension: random.int(2000, 9899) }));
}
