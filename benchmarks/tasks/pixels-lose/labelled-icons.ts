import { defineTask, didOnly } from '../../../src/tasks/index.js';
import { companies, day } from '../made-up.js';

export default defineTask({
  id: 'labelled-icons',
  category: 'pixels-lose',
  source: import.meta.url,
  pages: 'exports',
  about: 'Choose between identical icons that only their labels tell apart.',
  goal: 'Download the statement of {first} as {firstFormat} and that of {second} as {secondFormat}. Download nothing else.',
  setup(random) {
    const customers = companies(random, 7);
    const formats = random.shuffle(['PDF', 'CSV', 'Excel', 'JSON', 'XML']);
    const [first = '', second = ''] = random.sample(customers, 2);
    const [firstFormat = '', secondFormat = ''] = random.sample(formats, 2);
    return {
      params: { first, firstFormat, second, secondFormat },
      data: { formats, statements: customers.map((customer) => ({ customer, issued: day(random) })) },
      checks: [
        didOnly(
          'download',
          { customer: first, format: firstFormat },
          { customer: second, format: secondFormat },
        ),
      ],
    };
  },
  solution: [
    { click: { text: 'Download as {firstFormat}', icon: 'download', near: '{first}' } },
    { click: { text: 'Download as {secondFormat}', icon: 'download', near: '{second}' } },
  ],
});
