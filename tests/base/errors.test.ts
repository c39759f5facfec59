import { expect, test } from 'vitest';
import { hasCode, messageOf, unknownName, UsageError } from '../../src/base/errors.js';

const overBudget = () =>
  new UsageError((option) => `The page said --budget; raise ${option}.`, { option: '--budget' });

test('names its option as the reader does, and leaves quoted text alone', () => {
  expect(overBudget().message).toBe('The page said --budget; raise --budget.');
  expect(messageOf(overBudget(), () => 'the cap')).toBe('The page said --budget; raise the cap.');
});

test('keeps its wording when it is wrapped in another error', () => {
  const inner = overBudget();
  expect(messageOf(new UsageError(inner.wording, inner), () => 'the cap')).toMatch(/raise the cap\.$/);
});

test('does not bring back what was redacted from its message', () => {
  const error = Object.assign(overBudget(), { message: 'Redacted.' });
  expect(messageOf(error, () => 'the cap')).toBe('Redacted.');
});

test('is told apart by its code, which a foreign error cannot imitate', () => {
  expect(hasCode(unknownName('task', 'x', ['y']), 'unknown-name')).toBe(true);
  expect(hasCode(overBudget(), 'unknown-name')).toBe(false);
  expect(hasCode(Object.assign(new Error('x'), { code: 'usage' }), 'usage')).toBe(false);
});
