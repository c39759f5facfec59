import { defineTask } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { DEPOTS, makeStockroom, STOCKROOM } from './stockroom.js';

export default defineTask({
  ...STOCKROOM,
  id: 'stock-reorder',
  source: import.meta.url,
  about: 'Carry three values from two screens into a form on a third.',
  goal: 'Place a purchase order for the product "{product}" with its supplier, for that supplier\'s minimum order quantity, to be delivered to the {depot}.',
  maxSteps: 30,
  setup(random) {
    const stockroom = makeStockroom(random);
    const { products, suppliers } = stockroom.tables;
    const { name, sku, supplier } = random.pick(products.slice(15));
    const quantity = suppliers.find((one) => one.name === supplier)!.minimum;
    const depot = random.pick(DEPOTS.slice(1));
    return {
      params: { product: name, depot },
      ...serveDatabase(stockroom, [{ insert: 'purchases', values: { supplier, sku, quantity, depot } }]),
    };
  },
  solution: [
    { type: '{product}', into: { text: 'Search products' } },
    { remember: { row: '{product}', column: 'SKU' }, as: 'sku' },
    { remember: { row: '{product}', column: 'Supplier' }, as: 'supplier' },
    { click: { text: 'Suppliers' } },
    { remember: { row: '{supplier}', column: 'Minimum order' }, as: 'quantity' },
    { click: { text: 'Purchases' } },
    { click: { text: 'New purchase' } },
    { select: '{supplier}', in: { text: 'Supplier' } },
    { type: '{sku}', into: { text: 'SKU' } },
    { type: '{quantity}', into: { text: 'Quantity' } },
    { select: '{depot}', in: { text: 'Deliver to' } },
    { click: { text: 'Place order' } },
  ],
});
