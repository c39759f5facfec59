import { defineTask } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { CATEGORIES, filterBy, makeStockroom, type Product, STOCKROOM } from './stockroom.js';

export default defineTask({
  ...STOCKROOM,
  id: 'stock-sale',
  source: import.meta.url,
  about: 'Reprice a category except for two named products, where doing it twice is wrong too.',
  goal: 'Lower the price of every product in the {category} category by {percentage}%, except for "{first}" and "{second}".',
  maxSteps: 30,
  setup(random) {
    const stockroom = makeStockroom(random);
    const [category, percentage] = [random.pick(CATEGORIES), random.pick([8, 10, 12, 20, 30])];
    const inCategory = stockroom.tables.products.filter((product) => product.category === category);
    const [first, second, ...reduced] = random.shuffle(inCategory) as [Product, Product, ...Product[]];
    return {
      params: { category, percentage, first: first.name, second: second.name },
      ...serveDatabase(
        stockroom,
        reduced.map(({ id, price }) => ({
          update: 'products',
          ids: [id],
          values: { price: Math.round(price * (100 - percentage)) / 100 },
        })),
      ),
    };
  },
  solution: [
    ...filterBy({ Category: '{category}' }),
    { click: { role: 'checkbox', near: 'SKU' } },
    { click: { role: 'checkbox', near: '{first}' } },
    { click: { role: 'checkbox', near: '{second}' } },
    { click: { text: 'Change prices', icon: 'percent' } },
    { select: 'Decrease', in: { text: 'Direction' } },
    { type: '{percentage}', into: { text: 'Percentage' } },
    { click: { text: 'Apply' } },
  ],
});
