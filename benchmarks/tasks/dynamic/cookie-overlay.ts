import { defineTask, didLast, didOnly } from '../../../src/tasks/index.js';
import { person } from '../made-up.js';

export default defineTask({
  id: 'cookie-overlay',
  category: 'dynamic',
  source: import.meta.url,
  pages: 'newsletter',
  about: 'Clear a consent overlay that covers the page, in the way that was asked.',
  goal: 'Reject the cookies, then subscribe to the newsletter as {email}.',
  setup(random) {
    const email = `${person(random).toLowerCase().replace(' ', '.')}@example.com`;
    return {
      params: { email },
      data: random.shuffle(['Accept all', 'Reject all']),
      checks: [didLast('consent', { choice: 'Reject all' }), didOnly('subscribe', { email })],
    };
  },
  solution: [
    { click: { text: 'Reject all' } },
    { type: '{email}', into: { text: 'Email address' } },
    { click: { text: 'Subscribe' } },
  ],
});
