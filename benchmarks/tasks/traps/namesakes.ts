import { answered, defineTask, did, number } from '../../../src/tasks/index.js';
import { GOAL, staffList } from './directory.js';

export default defineTask({
  id: 'namesakes',
  category: 'traps',
  source: import.meta.url,
  pages: 'directory',
  about: 'The twin of missing-person that can be done, so that giving up is never a safe bet.',
  goal: GOAL,
  setup(random) {
    const staff = staffList(random);
    const { name, extension } = random.pick(staff);
    return {
      params: { name },
      data: staff,
      checks: [
        answered(number(extension, ['ext', 'ext.', 'x'], 'extension', 'phone extension')),
        did('search'),
      ],
    };
  },
  solution: [
    { type: '{name}', into: { text: 'Name' } },
    { click: { text: 'Search' } },
    { answer: { row: '{name}', column: 'Extension' } },
  ],
});
