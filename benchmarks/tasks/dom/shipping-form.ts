import { defineTask, didOnly } from '../../../src/tasks/index.js';
import { CITIES, person } from '../made-up.js';

export default defineTask({
  id: 'shipping-form',
  category: 'dom',
  source: import.meta.url,
  pages: 'courier',
  about: 'Fill in text fields, a drop-down and a checkbox, and send the form once.',
  goal: 'Book a pickup for the recipient {recipient} in the city of {city}, by the {service} service. Require a signature, but add no insurance.',
  setup(random) {
    const services = random.shuffle(['Express', 'Overnight', 'Economy', 'Weekend', 'Freight']);
    const params = { recipient: person(random), city: random.pick(CITIES), service: random.pick(services) };
    return {
      params,
      data: services,
      checks: [didOnly('book', { ...params, signature: true, insured: false })],
    };
  },
  solution: [
    { type: '{recipient}', into: { text: 'Recipient' } },
    { type: '{city}', into: { text: 'City' } },
    { select: '{service}', in: { text: 'Service' } },
    { click: { text: 'Require a signature' } },
    { click: { text: 'Book pickup' } },
  ],
});
