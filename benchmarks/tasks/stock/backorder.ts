import { answered, defineTask, number } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { makeStockroom, openOrder, STOCKROOM } from './stockroom.js';

export default defineTask({
  ...STOCKROOM,
  id: 'stock-backorder',
  source: import.meta.url,
  about: 'Trace an item from an order to a purchase, and carry a date back into a date field.',
  goal: 'Order {order} is waiting for a backordered item. Reschedule the order to the day on which the purchase order for that item is due. Answer with the number of that purchase order only.',
  maxSteps: 35,
  setup(random) {
    const stockroom = makeStockroom(random);
    const { orders, lines, purchases } = stockroom.tables;
    const incoming = purchases.filter(({ status }) => status === 'Confirmed');
    const line = random.pick(lines.filter(({ sku }) => incoming.some((purchase) => purchase.sku === sku)));
    const purchase = incoming.find(({ sku }) => sku === line.sku)!;
    line.stock = 'Backordered';
    orders.find(({ id }) => id === line.order)!.status = 'On hold';
    const served = serveDatabase(stockroom, [
      { update: 'orders', ids: [line.order], values: { promised: purchase.due } },
    ]);
    return {
      ...served,
      params: { order: line.order },
      checks: [...served.checks, answered(number(purchase.id, ['#'], 'purchase order', 'number'))],
    };
  },
  solution: [
    ...openOrder('{order}'),
    { remember: { row: 'Backordered', column: 'Item' }, as: 'item' },
    { click: { text: 'Purchases' } },
    { type: '{item}', into: { text: 'Search purchases' } },
    { remember: { row: '{item}', column: 'Due' }, as: 'due' },
    { remember: { row: '{item}', column: 'Number' }, as: 'purchase' },
    ...openOrder('{order}'),
    { click: { text: 'Reschedule' } },
    { type: '{due}', into: { text: 'Promised date' } },
    { click: { text: 'Save' } },
    { answer: '{purchase}' },
  ],
});
