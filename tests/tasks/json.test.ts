import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonDifferences } from '../../src/tasks/compare/json.js';

test.for([
  [{ price: 42.5 }, { id: 17, price: 42.5 }],
  [{ price: 42.5 }, { price: '42.50' }],
  [{ id: '17' }, { id: 17 }],
  [{ tags: ['sale'] }, { tags: ['new', 'sale'] }],
  [{ owner: null }, { owner: null }],
  // The looser item must not take the only match of the stricter one.
  [
    [{ a: 1 }, { a: 1, b: 2 }],
    [{ a: 1, b: 2 }, { a: 1 }],
  ],
])('%j is held by %j', ([expected, found]) => expect(jsonDifferences(expected, found)).toEqual([]));

test.for([
  [{ a: { price: 42.5 } }, { a: { price: 40 } }, 'a.price: expected 42.5, found 40'],
  [{ owner: null }, {}, 'owner: expected null, found nothing'],
  [{ version: '1.10' }, { version: '1.1' }, 'version: expected "1.10", found "1.1"'],
  [{ code: 7 }, { code: '007' }, 'code: expected 7, found "007"'],
  [{ count: 0 }, { count: '' }, 'count: expected 0, found ""'],
  [{ name: 'Ann' }, { name: 'ann' }, 'name: expected "Ann", found "ann"'],
  [{ items: [] }, { items: [1] }, 'items: expected [], found [1]'],
  [['a', 'a'], ['a', 'b'], 'expected an item "a", found ["a","b"]'],
  [{ id: 1 }, [{ id: 1 }], 'expected {"id":1}, found [{"id":1}]'],
  [
    [{ id: 2, price: 5 }],
    [
      { id: 1, price: 3 },
      { id: 2, price: 4, more: true },
    ],
    'expected an item {"id":2,"price":5}, found a list of 2, of which the nearest has {"id":2,"price":4}',
  ],
])('%j is not held by %j', ([expected, found, phrase]) =>
  expect(jsonDifferences(expected, found)).toEqual([phrase]),
);

test('a list holds any of its own items in any order, and no more of them than it has', () => {
  const lists = fc
    .array(fc.jsonValue({ maxDepth: 2 }), { minLength: 1, maxLength: 6 })
    .chain((list) => fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: 1 })));
  fc.assert(
    fc.property(lists, ([list, some]) => {
      expect(jsonDifferences(some, list)).toEqual([]);
      expect(jsonDifferences([...list, ...some], list)).toHaveLength(1);
    }),
    { seed: 1 },
  );
});
