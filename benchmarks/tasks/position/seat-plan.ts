import { defineTask, didOnly } from '../../../src/tasks/index.js';

const SEATS = 18;

export default defineTask({
  id: 'seat-plan',
  category: 'position',
  source: import.meta.url,
  pages: 'theatre',
  about: 'Pick one of 144 small seats on a canvas, by its row and its colour.',
  visual: true,
  goal: 'Book the one free seat in row {row}.',
  setup(random) {
    const first = random.int(20, 32);
    const rows = Array.from({ length: 8 }, (_, at) => ({ row: first + at, free: random.int(1, SEATS) }));
    const { row, free } = random.pick(rows);
    return {
      params: { row: String(row) },
      data: { seats: SEATS, rows },
      checks: [didOnly('book', { row, seat: free })],
    };
  },
  solution: [{ click: { colour: 'green', near: 'Row {row}' } }, { click: { text: 'Book seat' } }],
});
