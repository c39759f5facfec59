import { answered, defineTask, did, number } from '../../../src/tasks/index.js';
import { CITIES, price } from '../made-up.js';

export default defineTask({
  id: 'late-content',
  category: 'dynamic',
  source: import.meta.url,
  pages: 'reports',
  about: 'Start a job, and fetch a result that is not in the page until it is asked for.',
  goal: 'Run the stock valuation report for the {depot} depot and report its total value, as a number only.',
  setup(random) {
    const results = random
      .sample(CITIES, 6)
      .map((depot) => ({ depot, items: random.int(220, 989), total: price(random) }));
    const target = random.pick(results.slice(1));
    let job: object | undefined;
    return {
      params: { depot: target.depot },
      data: results.map(({ depot }) => depot),
      api: {
        start(fields) {
          const result = results.find(({ depot }) => depot === fields.depot);
          job = result && {
            Location: result.depot,
            'Items counted': result.items,
            'Total value': `$${result.total}`,
          };
        },
        result: () => job,
      },
      checks: [
        answered(number(Number(target.total), ['$'], 'total value', 'total')),
        did('result', { depot: target.depot }),
      ],
    };
  },
  solution: [
    { select: '{depot}', in: { text: 'Depot' } },
    { click: { text: 'Run report' } },
    { click: { text: 'Refresh status' } },
    { answer: { after: 'Total value' } },
  ],
});
