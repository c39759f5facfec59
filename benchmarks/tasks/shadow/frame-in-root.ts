import { defineTask, didOnly } from '../../../src/tasks/index.js';
import { people } from '../made-up.js';

export default defineTask({
  id: 'frame-in-root',
  category: 'shadow',
  source: import.meta.url,
  pages: 'clinic',
  about: 'Click in a shadow root, in a frame, in a shadow root.',
  goal: 'Book one visit with the doctor {doctor}.',
  setup(random) {
    const slots = people(random, 7).map((doctor) => ({
      doctor,
      weekday: random.pick(['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday']),
    }));
    const { doctor } = random.pick(slots);
    return { params: { doctor }, data: slots, checks: [didOnly('book', { doctor })] };
  },
  solution: [{ click: { text: 'Book visit', near: '{doctor}' } }],
});
