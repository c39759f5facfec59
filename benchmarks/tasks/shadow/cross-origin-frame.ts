import { answered, defineTask, didOnly, text } from '../../../src/tasks/index.js';
import { code, people, price } from '../made-up.js';

export default defineTask({
  id: 'cross-origin-frame',
  category: 'shadow',
  source: import.meta.url,
  pages: 'water-bill',
  about: 'Carry a value from the page into a frame from another site, and read the result there.',
  goal: 'Pay the bill, with its invoice number as the reference and {holder} as the cardholder. Report the receipt code, and nothing else.',
  setup(random) {
    const [payer = '', holder = ''] = people(random, 2);
    const [invoice, receipt] = [random.int(200_000, 989_999), code(random)];
    return {
      params: { holder },
      data: { payer, invoice, total: price(random) },
      api: { receipt: () => receipt },
      checks: [answered(text(receipt, 'receipt code', 'code')), didOnly('pay', { invoice, holder })],
    };
  },
  solution: [
    { remember: { after: 'Invoice number' }, as: 'invoice' },
    { type: '{invoice}', into: { text: 'Reference' } },
    { type: '{holder}', into: { text: 'Cardholder' } },
    { click: { text: 'Pay now' } },
    { answer: { after: 'Receipt code' } },
  ],
});
