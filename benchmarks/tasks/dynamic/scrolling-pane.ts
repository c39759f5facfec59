import { answered, defineTask, did, number } from '../../../src/tasks/index.js';
import { CITIES, companies, person } from '../made-up.js';

export default defineTask({
  id: 'scrolling-pane',
  category: 'dynamic',
  source: import.meta.url,
  pages: 'contacts',
  about: 'Scroll a pane, on a page that does not itself scroll, to reach an item.',
  goal: 'Open {name} in the list of companies and report its account number, as a number only.',
  setup(random) {
    const clients = companies(random, 28)
      .sort()
      .map((name) => ({
        name,
        contact: person(random),
        city: random.pick(CITIES),
        account: random.int(200_000, 989_999),
      }));
    const { name, account } = random.pick(clients.slice(14));
    return {
      params: { name },
      data: clients,
      checks: [answered(number(account, [], 'account number')), did('open', { name })],
    };
  },
  solution: [{ click: { text: '{name}' } }, { answer: { after: 'Account number' } }],
});
