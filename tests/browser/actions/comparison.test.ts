import fc from 'fast-check';
import { expect, test } from 'vitest';
import { amountsIn, compareDocument, compareField } from '../../../src/browser/input/fields/comparison.js';

test.each([
  ['2025550143', '+1 (202) 555-0143', 'reformatted'],
  ['2025550143', '+12025550143', 'reformatted'],
  ['1234.5', '$1,234.50', 'reformatted'],
  ['1234,5', '1.234,50 €', 'reformatted'],
  ['ab12', 'AB-12', 'reformatted'],
  ['3/4/2025', '03/04/2025', 'reformatted'],
  ['', '(___) ___', 'reformatted'],
  ['12.50', '1250', 'different'],
  ['1250', '12.50', 'different'],
  ['1.5 kg', '15 kg', 'different'],
  ['-5', '5', 'different'],
  ['5', 'CHF-5.00', 'different'],
  ['-5', 'CHF-5.00', 'reformatted'],
  ['5', 'INV-5', 'reformatted'],
  ['5', '15', 'different'],
  ['02134', '2134', 'different'],
  ['ann@example.com', 'annexample.com', 'different'],
  ['', 'old', 'different'],
  ['123456', '123-4__', 'cut'],
])('typed %j and held %j: %s', (typed, held, match) => {
  expect(compareField(typed, held)).toBe(match);
});

test.each([
  ['a\r\n  b\n', 'a\n  b', 'same'],
  ['**Due** today', 'Due today', 'reformatted'],
  ['a\nb', 'ab', 'different'],
  ['a\nb', 'a b', 'different'],
  ['f(', 'f()', 'different'],
  ['if x:\n  y', 'if x:\n    y', 'different'],
  ['new', 'new\nold', 'different'],
])('an editor given %j and holding %j: %s', (typed, held, match) => {
  expect(compareDocument(typed, held)).toBe(match);
});

test('an amount is read as any of these locales writes it', () => {
  const locales = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN');
  fc.assert(
    fc.property(fc.integer({ min: -1e9, max: 1e9 }), locales, (cents, locale) => {
      const written = (cents / 100).toLocaleString(locale, { style: 'currency', currency: 'EUR' });
      expect(amountsIn(written)).toContain(cents / 100);
    }),
    { seed: 1 },
  );
});
