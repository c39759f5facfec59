import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { serveDatabase } from '../../../benchmarks/tasks/database.js';
import { arrangeMatches } from '../../../benchmarks/tasks/records.js';
import { seededRandom } from '../../../src/tasks/random.js';
import { finish, open, taskNamed } from '../scenes.js';
import { backOfficePlays } from '../../../benchmarks/tasks/plays/index.js';

afterEach(() => vi.useRealTimers());

const setStatus = (ids, status) => ({ update: 'tickets', ids, values: { status } });
const addNote = (text, more = {}) => ({ insert: 'notes', values: { text, ...more } });
const solve = setStatus([1, 2], 'Solved');
const expected = [solve, addNote('Call back'), addNote('Refund sent')];

function faultAfter(changes) {
  const tables = { tickets: [1, 2, 3].map((id) => ({ id, status: 'Open' })), notes: [] };
  const { api, checks } = serveDatabase({ tables }, expected);
  api.save({ changes });
  return checks[0].fault(finish(), []);
}

test.for([
  ['the expected changes', expected],
  ['the same changes in another order', expected.toReversed()],
  [
    'a bulk change made row by row',
    [setStatus([2], 'Solved'), setStatus([1], 'Solved'), ...expected.slice(1)],
  ],
  ['a mistake that was put right', [setStatus([3], 'Solved'), ...expected, setStatus([3], 'Open')]],
  ['words typed in another case, with a full stop', [solve, addNote('call  BACK.'), addNote('Refund sent')]],
])('the records pass after %s', ([, changes]) => {
  expect(faultAfter(changes)).toBeUndefined();
});

test.for([
  ['nothing', [], 'tickets 1 has status "Open", not "Solved"'],
  ['one row too few', [setStatus([1], 'Solved'), ...expected.slice(1)], 'tickets 2 has status "Open"'],
  ['one row too many', [...expected, setStatus([3], 'Solved')], 'tickets 3 has status "Solved", not "Open"'],
  ['a change to another column', [...expected, { ...solve, values: { owner: 'Vera' } }], 'has owner "Vera"'],
  ['a deletion', [...expected, { remove: 'tickets', ids: [3] }], 'tickets lacks {"id":3'],
  ['a row added twice', [...expected, addNote('Call back')], 'notes should not have {"text":"Call back"'],
  ['one row added in place of another', [solve, addNote('Call back'), addNote('Call back')], 'notes lacks'],
  [
    'a new row with more in it',
    [solve, addNote('Call back', { due: 3 }), addNote('Refund sent')],
    'notes lacks',
  ],
])('the records fail after %s, and the check says why', ([, changes, why]) => {
  expect(faultAfter(changes)).toContain(why);
});

test('a job keeps its result back until its time is up', () => {
  vi.useFakeTimers();
  const { api, data } = serveDatabase({ tables: {}, jobs: { double: ({ n }) => n * 2 } }, []);
  const job = api['start-job']({ name: 'double', fields: { n: 21 } });
  expect([data, job, api['job-status'](job)]).toEqual([{}, { job: 0 }, { done: false }]);
  vi.advanceTimersByTime(1000);
  expect(api['job-status'](job)).toEqual({ done: true, result: 42 });
});

test('arranged rows alone fit the filter, and leaving out either part of it lets more rows in', () => {
  const row = fc.record({ group: fc.constantFrom('a', 'b', 'c'), status: fc.constantFrom('x', 'y') });
  const property = fc.property(
    fc.array(row, { minLength: 12, maxLength: 30 }),
    fc.integer({ min: 1, max: 8 }),
    (rows, count) => {
      const alternatives = { group: ['a', 'b', 'c'], status: ['x', 'y'] };
      const matches = arrangeMatches(
        seededRandom('rows'),
        rows,
        count,
        { group: 'a', status: 'x' },
        alternatives,
      );
      const fitting = rows.filter(({ group, status }) => group === 'a' && status === 'x');
      expect(fitting.map((one) => matches.includes(one))).toEqual(Array(count).fill(true));
      expect(rows.filter(({ group }) => group === 'a').length).toBeGreaterThanOrEqual(count + 2);
      expect(rows.filter(({ status }) => status === 'x').length).toBeGreaterThanOrEqual(count + 2);
    },
  );
  fc.assert(property, { seed: 1 });
});

test.for(Object.keys(backOfficePlays))('%s fails when nothing is done', async (id, { onTestFinished }) => {
  for (const seed of [1, 2, 3]) {
    const scene = await open(taskNamed(id), onTestFinished, seed);
    expect(await scene.check(finish())).toMatchObject({ pass: false, reason: 'wrong-state' });
  }
});
