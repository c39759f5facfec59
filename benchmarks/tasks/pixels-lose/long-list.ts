import { defineTask, didOnly } from '../../../src/tasks/index.js';
import { PEOPLE } from '../made-up.js';

export default defineTask({
  id: 'long-list',
  category: 'pixels-lose',
  source: import.meta.url,
  pages: 'guests',
  about: 'Find one row in a list five screens long, where each screen costs an image.',
  maxSteps: 20,
  goal: 'Check in the guest {name}, and nobody else.',
  setup(random) {
    const guests = random.sample(PEOPLE, 80).sort();
    const name = random.pick(guests.slice(50));
    return { params: { name }, data: guests, checks: [didOnly('check-in', { name })] };
  },
  solution: [{ click: { text: 'Check in', near: '{name}' } }],
});
