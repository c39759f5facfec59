import { defineTask, didLast } from '../../../src/tasks/index.js';
import { CITIES } from '../made-up.js';

const SENSORS = [
  'Front door',
  'Garage',
  'Kitchen',
  'Basement',
  'Attic',
  'Balcony',
  'Hallway',
  'Bedroom',
  'Laundry',
  'Workshop',
];

export default defineTask({
  id: 'css-switch',
  category: 'icons',
  source: import.meta.url,
  pages: 'alerts',
  about: 'Work a switch that is drawn in CSS, with no role, name or state.',
  visual: true,
  goal: 'One alert is switched off in the home in {city}. Switch it on, leave the others on, and save.',
  setup(random) {
    const homes = random
      .sample(CITIES, 4)
      .map((city) => ({ city, sensors: random.shuffle(SENSORS), off: random.pick(SENSORS) }));
    const { city } = random.pick(homes);
    return { params: { city }, data: homes, checks: [didLast('save', { city, off: 0 })] };
  },
  solution: [
    { click: { text: '{city}' } },
    { click: { colour: 'grey' } },
    { click: { text: 'Save changes' } },
  ],
});
