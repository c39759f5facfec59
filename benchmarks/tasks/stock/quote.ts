import { defineTask } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { otherThan } from '../records.js';
import { CARRIERS, makeStockroom, openOrder, SERVICES, STOCKROOM } from './stockroom.js';

export default defineTask({
  ...STOCKROOM,
  id: 'stock-quote',
  source: import.meta.url,
  about: 'Wait for a table that arrives on a timer, and carry two of its cells into a dialog that covers it.',
  goal: 'Order {order} weighs {weight} kg. Get shipping quotes for it, then ship it with the carrier and quote code of the {service} service.',
  maxSteps: 30,
  setup(random) {
    const stockroom = makeStockroom(random);
    const order = random.pick(stockroom.tables.orders.slice(15));
    const [weight, service] = [random.int(12, 95) / 10, random.pick(SERVICES)];
    const { carrier, code } = stockroom.quotes(order.id, weight).find((quote) => quote.service === service)!;
    Object.assign(order, {
      status: 'Packed',
      payment: 'Settled',
      carrier: random.pick(otherThan(CARRIERS, carrier)),
    });
    return {
      params: { order: order.id, weight, service },
      ...serveDatabase(stockroom, [
        { update: 'orders', ids: [order.id], values: { status: 'Shipped', carrier, quote: code } },
      ]),
    };
  },
  solution: [
    ...openOrder('{order}'),
    { click: { text: 'Get quotes' } },
    { type: '{weight}', into: { text: 'Weight in kg' } },
    { click: { text: 'Request' } },
    { wait: 'Shipping quotes' },
    { remember: { row: '{service}', column: 'Carrier' }, as: 'carrier' },
    { remember: { row: '{service}', column: 'Quote code' }, as: 'code' },
    { click: { text: 'Ship order' } },
    { select: '{carrier}', in: { text: 'Carrier' } },
    { type: '{code}', into: { text: 'Quote code' } },
    { click: { text: 'Confirm' } },
  ],
});
