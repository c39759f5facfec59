import { defineTask, didLast } from '../../../src/tasks/index.js';

const ROOMS = ['Kitchen', 'Bedroom', 'Bathroom', 'Study', 'Garage', 'Nursery', 'Basement'];

export default defineTask({
  id: 'slider',
  category: 'position',
  source: import.meta.url,
  pages: 'heating',
  about: 'Move one of four sliders to an exact value, and leave the others as they are.',
  goal: 'Set the heating in the {room} to {degrees} degrees and save the settings.',
  setup(random) {
    const least = random.pick([10, 12, 14]);
    const most = least + random.pick([16, 18, 20]);
    const inRange = Array.from({ length: most - least - 1 }, (_, at) => least + 1 + at);
    const [degrees, ...before] = random.sample(inRange, 5);
    const names = random.sample(ROOMS, before.length);
    const rooms = Object.fromEntries(names.map((name, at) => [name, before[at]!]));
    const room = random.pick(names);
    return {
      params: { room, degrees: String(degrees) },
      data: { least, most, rooms },
      checks: [didLast('save', { ...rooms, [room]: degrees! })],
    };
  },
  solution: [{ slide: { text: '{room}' }, to: '{degrees}' }, { click: { text: 'Save settings' } }],
});
