import { defineTask } from '../../../src/tasks/index.js';
import { idsOf, serveDatabase } from '../database.js';
import { arrangeMatches } from '../records.js';
import { CARRIERS, filterBy, makeStockroom, ORDER_STATUSES, STOCKROOM } from './stockroom.js';

export default defineTask({
  ...STOCKROOM,
  id: 'stock-dispatch',
  source: import.meta.url,
  about: 'Filter through a dialog, and change every row but those with a badge that no filter covers.',
  goal: 'The {carrier} van is here. Mark all Packed orders for that carrier as shipped, except the Unpaid ones.',
  maxSteps: 30,
  setup(random) {
    const stockroom = makeStockroom(random);
    const filter = { carrier: random.pick(CARRIERS), status: 'Packed' };
    const matches = arrangeMatches(random, stockroom.tables.orders, random.int(8, 12), filter, {
      carrier: CARRIERS,
      status: ORDER_STATUSES,
    });
    const shipped = matches.slice(random.int(2, 3));
    for (const order of matches) order.payment = shipped.includes(order) ? 'Settled' : 'Unpaid';
    return {
      params: { carrier: filter.carrier },
      ...serveDatabase(stockroom, [{ update: 'orders', ids: idsOf(shipped), values: { status: 'Shipped' } }]),
    };
  },
  solution: [
    { click: { text: 'Orders' } },
    ...filterBy({ Status: 'Packed', Carrier: '{carrier}' }),
    { click: { role: 'checkbox', near: 'Customer' } },
    { click: { role: 'checkbox', near: 'Unpaid' }, every: true },
    { click: { text: 'Mark as shipped', icon: 'truck' } },
    { click: { text: 'Confirm' } },
  ],
});
