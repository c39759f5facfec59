import { answered, defineTask, did, text } from '../../../src/tasks/index.js';
import { CITIES, code, day, person, price } from '../made-up.js';

export default defineTask({
  id: 'canvas-text',
  category: 'canvas',
  source: import.meta.url,
  pages: 'tickets',
  about: 'Open a ticket and read text that is drawn on a canvas.',
  visual: true,
  goal: 'Open the ticket for the trip to {city} and report its booking code. Answer with the code only.',
  setup(random) {
    const passenger = person(random);
    const trips = random
      .sample(CITIES, 6)
      .map((city) => ({ city, passenger, day: day(random), code: code(random), fare: price(random) }));
    const target = random.pick(trips);
    return {
      params: { city: target.city },
      data: trips,
      checks: [answered(text(target.code, 'booking code', 'code')), did('open', { city: target.city })],
    };
  },
  solution: [{ click: { text: 'View ticket', near: '{city}' } }, { answer: { after: 'Booking code' } }],
});
