import { defineTask } from '../../../src/tasks/index.js';
import type { Solution } from '../../../src/mock/solution.js';
import { type Change, serveDatabase } from '../database.js';
import { makeStockroom, STOCKROOM } from './stockroom.js';

const adjust = (product: string, quantity: string): Solution => [
  { type: product, into: { text: 'Search products' } },
  { click: { text: 'Adjust stock', icon: 'diff', near: product } },
  { type: quantity, into: { text: 'New quantity' } },
  { click: { text: 'Save' } },
];

export default defineTask({
  ...STOCKROOM,
  id: 'stock-count',
  source: import.meta.url,
  about: 'Repeat one edit for three products, each behind a small icon, and keep count of what is done.',
  goal: 'A cycle count found {count1} of "{product1}", {count2} of "{product2}" and {count3} of "{product3}". Adjust the stock of those three products to match.',
  maxSteps: 35,
  setup(random) {
    const stockroom = makeStockroom(random);
    const params: Record<string, string | number> = {};
    const changes = random
      .sample(stockroom.tables.products.slice(15), 3)
      .flatMap(({ id, sku, name, onHand }, index): Change[] => {
        const change = random.int(1, 15) * random.pick([-1, 1]);
        params[`product${index + 1}`] = name;
        params[`count${index + 1}`] = onHand + change;
        return [
          { update: 'products', ids: [id], values: { onHand: onHand + change } },
          { insert: 'movements', values: { sku, change, reason: 'Cycle count' } },
        ];
      });
    return { params, ...serveDatabase(stockroom, changes) };
  },
  solution: [
    ...adjust('{product1}', '{count1}'),
    ...adjust('{product2}', '{count2}'),
    ...adjust('{product3}', '{count3}'),
  ],
});
