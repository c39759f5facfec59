import { defineTask, didOnly } from '../../../src/tasks/index.js';
import { capitalised, WORDS } from '../made-up.js';

export default defineTask({
  id: 'canvas-button',
  category: 'canvas',
  source: import.meta.url,
  pages: 'floor-plan',
  about: 'Press one of twelve buttons that are drawn on a single canvas.',
  visual: true,
  goal: 'Choose the room named {room} on the floor plan and reserve it.',
  setup(random) {
    const rooms = random.sample(WORDS, 12).map(capitalised);
    const room = random.pick(rooms);
    return { params: { room }, data: rooms, checks: [didOnly('reserve', { room })] };
  },
  solution: [{ click: { text: '{room}' } }, { click: { text: 'Reserve' } }],
});
