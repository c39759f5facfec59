import { answered, defineTask, did, text } from '../../../src/tasks/index.js';
import { CITIES, code, person } from '../made-up.js';

export default defineTask({
  id: 'closed-root',
  category: 'shadow',
  source: import.meta.url,
  pages: 'lockers',
  about: 'Type, click and read inside a closed shadow root.',
  goal: 'Find the locker for the parcel with tracking number {parcel} and report its door code. Answer with the code only.',
  setup(random) {
    const [parcel, door] = [String(random.int(20_000_000, 98_999_999)), code(random)];
    const locker = { Station: random.pick(CITIES), 'Door code': door, Addressee: person(random) };
    return {
      params: { parcel },
      api: { locker: (fields) => fields.parcel === parcel && locker },
      checks: [answered(text(door, 'door code', 'code')), did('look-up', { parcel })],
    };
  },
  solution: [
    { type: '{parcel}', into: { text: 'Tracking number' } },
    { click: { text: 'Find locker' } },
    { answer: { after: 'Door code' } },
  ],
});
