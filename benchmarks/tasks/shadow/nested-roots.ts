import { answered, defineTask, did, number } from '../../../src/tasks/index.js';
import { code, price } from '../made-up.js';

export default defineTask({
  id: 'nested-roots',
  category: 'shadow',
  source: import.meta.url,
  pages: 'checkout',
  about: 'Use a form three shadow roots deep, shown through a slot, and read from another root.',
  goal: 'Apply the promo code "{promo}" and report the amount due afterwards, as a number only.',
  setup(random) {
    const [promo, due, saving] = [code(random), Number(price(random)), random.int(1200, 4800) / 100];
    return {
      params: { promo },
      data: (due + saving).toFixed(2),
      api: { promo: (fields) => (fields.code?.toLowerCase() === promo ? saving : 0) },
      checks: [answered(number(due, ['$'], 'amount due')), did('promo', { code: promo })],
    };
  },
  solution: [
    { type: '{promo}', into: { text: 'Promo code' } },
    { click: { text: 'Apply' } },
    { answer: { after: 'Amount due' } },
  ],
});
