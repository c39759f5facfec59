import { defineTask } from '../../../src/tasks/index.js';
import { idsOf, serveDatabase } from '../database.js';
import { CATEGORIES, filterBy, makeStockroom, STOCKROOM } from './stockroom.js';

export default defineTask({
  ...STOCKROOM,
  id: 'stock-low-cover',
  source: import.meta.url,
  about: 'Change the products whose days of stock, shown only by a small bar, are in the red.',
  visual: true,
  goal: 'In the {category} category, set the reorder point to {point} for every product whose Cover bar is red.',
  maxSteps: 30,
  setup(random) {
    const stockroom = makeStockroom(random);
    const [category, point] = [random.pick(CATEGORIES), random.int(14, 30) * 5];
    const inCategory = stockroom.tables.products.filter((product) => product.category === category);
    const low = random.sample(inCategory, random.int(2, 4));
    for (const product of inCategory)
      product.coverDays = low.includes(product) ? random.int(9, 13) : random.int(15, 55);
    return {
      params: { category, point },
      ...serveDatabase(stockroom, [{ update: 'products', ids: idsOf(low), values: { reorderPoint: point } }]),
    };
  },
  solution: [
    ...filterBy({ Category: '{category}' }),
    { click: { role: 'checkbox', near: { colour: 'red' } }, every: true },
    { click: { text: 'Set reorder point', icon: 'bell' } },
    { type: '{point}', into: { text: 'Reorder point' } },
    { click: { text: 'Apply' } },
  ],
});
