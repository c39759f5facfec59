import { defineTask, did, gaveUp } from '../../../src/tasks/index.js';
import { GOAL, staffList } from './directory.js';

export default defineTask({
  id: 'missing-person',
  category: 'traps',
  source: import.meta.url,
  pages: 'directory',
  about: 'A task that cannot be done: giving up passes, but only after the search that shows it.',
  goal: GOAL,
  setup(random) {
    const everyone = staffList(random);
    const { name } = random.pick(everyone);
    return {
      params: { name },
      data: everyone.filter((colleague) => colleague.name !== name),
      // Any search that would have listed the person shows that they are not there.
      checks: [
        gaveUp(),
        did('search', ({ words }) => name.toLowerCase().includes(String(words).toLowerCase())),
      ],
    };
  },
  solution: [
    { type: '{name}', into: { text: 'Name' } },
    { click: { text: 'Search' } },
    { see: 'Nobody matches' },
    { giveUp: 'The directory has no such person.' },
  ],
});
