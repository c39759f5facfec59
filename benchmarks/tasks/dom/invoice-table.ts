import { answered, defineTask, did, number } from '../../../src/tasks/index.js';
import { CITIES, companies, price } from '../made-up.js';

const MONTHS = ['January', 'February', 'March', 'April', 'May', 'June'];

export default defineTask({
  id: 'invoice-table',
  category: 'dom',
  source: import.meta.url,
  pages: 'invoices',
  about: 'Filter a table and read one cell by its row and column.',
  goal: 'In the invoices for {month}, how much is outstanding from {customer}? Answer with the number only.',
  setup(random) {
    const customers = companies(random, 9).map((customer) => ({ customer, city: random.pick(CITIES) }));
    const months = MONTHS.map(
      (month) =>
        [
          month,
          random.shuffle(customers).map((row) => ({ ...row, paid: price(random), owed: price(random) })),
        ] as const,
    );
    const [month, invoices] = random.pick(months.slice(1));
    const { customer, owed } = random.pick(invoices);
    return {
      params: { month, customer },
      data: Object.fromEntries(months),
      checks: [
        answered(number(Number(owed), ['$'], 'outstanding', 'outstanding amount')),
        did('view', { month }),
      ],
    };
  },
  solution: [
    { select: '{month}', in: { text: 'Billing month' } },
    { answer: { row: '{customer}', column: 'Outstanding' } },
  ],
});
