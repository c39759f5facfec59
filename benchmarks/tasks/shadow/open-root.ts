import { defineTask, didLast } from '../../../src/tasks/index.js';
import { CITIES, people } from '../made-up.js';

export default defineTask({
  id: 'open-root',
  category: 'shadow',
  source: import.meta.url,
  pages: 'profile',
  about: 'Edit a form inside an open shadow root.',
  goal: 'Change the display name to "{name}" and the office to {office}, and save the profile.',
  setup(random) {
    const [before = '', name = ''] = people(random, 2);
    const offices = random.sample(CITIES, 6);
    const params = { name, office: random.pick(offices.slice(1)) };
    return { params, data: { name: before, offices }, checks: [didLast('save', params)] };
  },
  solution: [
    { type: '{name}', into: { text: 'Display name' } },
    { select: '{office}', in: { text: 'Office' } },
    { click: { text: 'Save profile' } },
  ],
});
