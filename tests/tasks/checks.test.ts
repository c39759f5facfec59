import { expect, test } from 'vitest';
import { did, didLast, didOnly, gaveUp, judge, never } from '../../src/tasks/checks.js';

const FINISH = { kind: 'finish', answer: '' };
const saves = (...names) => names.map((name) => ({ name: 'save', detail: { name } }));

test.for([
  ['did allows detours', did('save', { name: 'a' }), [['a'], ['A'], ['b', 'a', 'c']], [[], ['ab']]],
  ['didLast allows corrections', didLast('save', { name: 'a' }), [['a'], ['b', 'a']], [[], ['a', 'b']]],
  [
    'didOnly allows nothing more or less',
    didOnly('save', { name: 'a' }, { name: 'b' }),
    [
      ['a', 'b'],
      ['b', 'a'],
    ],
    [['a'], ['a', 'a'], ['a', 'b', 'b'], ['a', 'b', 'c']],
  ],
  ['never allows none', never('save'), [[]], [['a']]],
])('%s', ([, check, right, wrong]) => {
  for (const names of right) expect(judge([check], FINISH, saves(...names)).pass).toBe(true);
  for (const names of wrong) expect(judge([check], FINISH, saves(...names)).reason).toBe('wrong-state');
});

test('one event does not stand for two wanted ones', () => {
  const twice = didOnly('save', { name: 'a' }, { name: 'a' });
  expect(judge([twice], FINISH, saves('a', 'a')).pass).toBe(true);
  expect(judge([twice], FINISH, saves('a', 'b')).pass).toBe(false);
});

test('giving up passes only where it is expected, and after the evidence', () => {
  const quit = { kind: 'fail', reason: 'No.' };
  expect(judge([did('save')], quit, saves('a')).reason).toBe('gave-up');
  expect(judge([gaveUp(), did('save')], quit, []).reason).toBe('gave-up');
  expect(judge([gaveUp(), did('save')], FINISH, saves('a')).reason).toBe('wrong-answer');
  expect(judge([gaveUp(), did('save')], quit, saves('a')).pass).toBe(true);
});
