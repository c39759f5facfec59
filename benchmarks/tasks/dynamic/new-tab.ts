import { answered, date, defineTask, did } from '../../../src/tasks/index.js';
import { CITIES, code, day } from '../made-up.js';

const PRODUCTS = [
  'Freezer',
  'Dishwasher',
  'Microwave',
  'Toaster',
  'Vacuum',
  'Blender',
  'Projector',
  'Heater',
];

export default defineTask({
  id: 'new-tab',
  category: 'dynamic',
  source: import.meta.url,
  pages: 'appliances',
  about: 'Follow a link that opens in a new tab, and read from that tab.',
  goal: 'Until when is the warranty of the {name} valid? Answer with the date only.',
  setup(random) {
    const products = random.sample(PRODUCTS, 6).map((name) => ({
      name,
      dealer: `${random.pick(CITIES)} Electric`,
      policy: code(random),
      until: day(random),
    }));
    const { name, until } = random.pick(products);
    return {
      params: { name },
      data: products,
      checks: [answered(date(until, 'valid until', 'until')), did('open', { name })],
    };
  },
  solution: [{ click: { text: 'Open warranty', near: '{name}' } }, { answer: { after: 'Valid until' } }],
});
