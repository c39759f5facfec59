import { defineTask, didOnly } from '../../../src/tasks/index.js';
import { day, person, WORDS } from '../made-up.js';

export default defineTask({
  id: 'confirm-dialog',
  category: 'dynamic',
  source: import.meta.url,
  pages: 'projects',
  about: 'Get through a modal dialog that asks for typed confirmation.',
  goal: 'Delete the project {name}.',
  setup(random) {
    const projects = random.sample(WORDS, 7).map((word) => ({
      name: `${word}-${random.pick(['app', 'docs', 'server', 'shop'])}`,
      owner: person(random),
      updated: day(random),
    }));
    const { name } = random.pick(projects);
    return { params: { name }, data: projects, checks: [didOnly('delete', { name })] };
  },
  solution: [
    { click: { text: 'Delete', near: '{name}' } },
    { type: '{name}', into: { text: 'Type its name to confirm' } },
    { click: { text: 'Remove forever' } },
  ],
});
