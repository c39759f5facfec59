import { defineTask, didOnly } from '../../../src/tasks/index.js';
import { code, person } from '../made-up.js';

export default defineTask({
  id: 'image-code',
  category: 'canvas',
  source: import.meta.url,
  pages: 'voucher',
  about: 'Copy a code from an image into a form.',
  visual: true,
  goal: 'Redeem the gift card shown on the page, into the account of {account}.',
  setup(random) {
    const account = person(random);
    const card = { code: code(random), amount: random.int(4, 18) * 5 };
    return { params: { account }, data: card, checks: [didOnly('redeem', { account, code: card.code })] };
  },
  solution: [
    { remember: { after: 'Voucher number' }, as: 'code' },
    { type: '{code}', into: { text: 'Enter the code' } },
    { type: '{account}', into: { text: 'Account name' } },
    { click: { text: 'Redeem' } },
  ],
});
