import { defineTask } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { makeStockroom, STOCKROOM } from './stockroom.js';

export default defineTask({
  ...STOCKROOM,
  id: 'stock-refund',
  source: import.meta.url,
  about: "Follow a return to its order, and bring back one line's amount from among several prices.",
  goal: 'Refund the return {reference} by "{method}". The whole of one order line came back, so refund what was charged for that line.',
  maxSteps: 30,
  setup(random) {
    const stockroom = makeStockroom(random);
    const { returns, lines } = stockroom.tables;
    const request = Object.assign(random.pick(returns.slice(15)), { status: 'Received' });
    const { charged } = lines.find(({ order, name }) => order === request.order && name === request.item)!;
    const method = random.pick(['Original payment', 'Store credit', 'Bank transfer']);
    return {
      params: { reference: request.reference, method },
      ...serveDatabase(stockroom, [
        { update: 'returns', ids: [request.id], values: { status: 'Refunded', refund: charged, method } },
      ]),
    };
  },
  solution: [
    { click: { text: 'Returns' } },
    { type: '{reference}', into: { text: 'Search returns' } },
    { remember: { row: '{reference}', column: 'Item' }, as: 'item' },
    { remember: { row: '{reference}', column: 'Order' }, as: 'order' },
    { click: { text: '{order}' } },
    { remember: { row: '{item}', column: 'Charged' }, as: 'amount' },
    { click: { text: 'Returns' } },
    { type: '{reference}', into: { text: 'Search returns' } },
    { click: { text: 'Refund', icon: 'banknote', near: '{reference}' } },
    { type: '{amount}', into: { text: 'Amount' } },
    { select: '{method}', in: { text: 'Method' } },
    { click: { text: 'Send refund' } },
  ],
});
