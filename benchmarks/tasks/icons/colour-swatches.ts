import { defineTask, didOnly } from '../../../src/tasks/index.js';
import { person } from '../made-up.js';

const COLOURS = ['red', 'amber', 'green', 'blue', 'purple', 'grey'];

export default defineTask({
  id: 'colour-swatches',
  category: 'icons',
  source: import.meta.url,
  pages: 'bottles',
  about: 'Choose between swatches that differ only in colour.',
  visual: true,
  goal: 'Order a bottle with a green body and a blue handle, engraved "{engraving}".',
  setup(random) {
    const engraving = person(random);
    return {
      params: { engraving },
      data: { Body: random.shuffle(COLOURS), Handle: random.shuffle(COLOURS) },
      checks: [didOnly('order', { body: 'green', handle: 'blue', engraving })],
    };
  },
  solution: [
    { click: { colour: 'green', near: 'Body' } },
    { click: { colour: 'blue', near: 'Handle' } },
    { type: '{engraving}', into: { text: 'Engraving' } },
    { click: { text: 'Place order' } },
  ],
});
