import { answered, defineTask, did, number } from '../../../src/tasks/index.js';
import { code, person, price } from '../made-up.js';

export default defineTask({
  id: 'sign-in',
  category: 'dom',
  source: import.meta.url,
  pages: 'bank',
  about: 'Sign in and read a figure that only the account shows.',
  goal: 'Sign in with the username "{user}" and the password "{password}". Report the savings balance, as a number only.',
  setup(random) {
    const holder = person(random);
    const params = { user: holder.toLowerCase().replace(' ', '.'), password: code(random) };
    const savings = price(random);
    const account = {
      Holder: holder,
      'Checking balance': `$${price(random)}`,
      'Savings balance': `$${savings}`,
      'Card spending': `$${price(random)}`,
    };
    return {
      params,
      api: {
        'sign-in': ({ user, password }) => user === params.user && password === params.password && account,
      },
      checks: [answered(number(Number(savings), ['$'], 'savings balance', 'balance')), did('sign-in')],
    };
  },
  solution: [
    { type: '{user}', into: { text: 'Username' } },
    { type: '{password}', into: { text: 'Password' } },
    { click: { text: 'Sign in' } },
    { answer: { after: 'Savings balance' } },
  ],
});
