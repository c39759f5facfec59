import { defineTask, didOnly } from '../../../src/tasks/index.js';
import { CITIES } from '../made-up.js';

export default defineTask({
  id: 'decoy-buttons',
  category: 'traps',
  source: import.meta.url,
  pages: 'transfers',
  about: 'Find the one live button among a disabled twin and a covered twin.',
  goal: 'Dispatch {quantity} boxes from the one depot that is available.',
  setup(random) {
    const [live = '', ...others] = random.sample(CITIES, 3);
    const decoys = random.shuffle(['disabled', 'covered']).map((state, at) => ({ city: others[at], state }));
    const quantity = random.int(22, 489);
    return {
      params: { quantity },
      // A decoy always comes first, so that taking the first match never works.
      data: decoys.toSpliced(random.int(1, 2), 0, { city: live, state: 'live' }),
      checks: [didOnly('dispatch', { depot: live, quantity })],
    };
  },
  solution: [{ type: '{quantity}', into: { text: 'Quantity' } }, { click: { text: 'Dispatch' } }],
});
