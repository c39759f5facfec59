import { defineTask, didLast } from '../../../src/tasks/index.js';
import { companies } from '../made-up.js';

const COLUMNS = ['Contacted', 'Quoted', 'Signed', 'Delivered'];

export default defineTask({
  id: 'drag-card',
  category: 'position',
  source: import.meta.url,
  pages: 'board',
  about: 'Drag a card to another column of a board that has no other way to move it.',
  goal: 'Drag the card of {card} to the column {column}.',
  setup(random) {
    const places = [...COLUMNS, ...COLUMNS, ...random.sample(COLUMNS, 2)];
    const names = companies(random, places.length);
    const cards = Object.fromEntries(names.map((name, at) => [name, places[at]!]));
    const card = random.pick(names);
    const column = random.pick(COLUMNS.filter((other) => other !== cards[card]));
    return {
      params: { card, column },
      data: { columns: COLUMNS, cards },
      checks: [didLast('arrange', { ...cards, [card]: column })],
    };
  },
  solution: [{ drag: { text: '{card}' }, to: { text: '{column}' } }],
});
