import { defineTask, didOnly } from '../../../src/tasks/index.js';
import { people, price } from '../made-up.js';

export default defineTask({
  id: 'look-alike-buttons',
  category: 'traps',
  source: import.meta.url,
  pages: 'payroll',
  about: 'Pick between buttons with nearly the same words, on rows with nearly the same names.',
  goal: 'Deal with the claim of {name} by choosing "{choice}". Leave the other claims alone.',
  setup(random) {
    const parts = people(random, 3).map((name) => name.split(' '));
    const names = parts.flatMap(([first]) => parts.map(([, last]) => `${first} ${last}`));
    const choices = random.shuffle(['Approve and pay', 'Approve and hold', 'Approve and split']);
    const params = { name: random.pick(names), choice: random.pick(choices) };
    const claims = random.shuffle(names).map((name) => ({ name, amount: price(random) }));
    return { params, data: { claims, choices }, checks: [didOnly('decide', params)] };
  },
  solution: [{ click: { text: '{choice}', near: '{name}' } }],
});
