import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ActionFailure } from '../../../src/browser/driver-types.js';
import { fieldValue } from '../../../src/browser/input/fields/values.js';
import { parseKeys } from '../../../src/browser/input/keys.js';

test.each([
  ['ENTER', [['Enter']]],
  ['\n', [['Enter']]],
  [' ', [[' ']]],
  ['page down', [['PageDown']]],
  ['Ctrl+Shift+t', [['ControlOrMeta', 'Shift', 'T']]],
  ['Ctrl++', [['ControlOrMeta', '+']]],
  ['shift+arrow_left', [['Shift', 'ArrowLeft']]],
  ['Tab, Tab Enter', [['Tab'], ['Tab'], ['Enter']]],
  ['Control+KeyA Del', [['ControlOrMeta', 'a'], ['Delete']]],
])('the keys %j', (text, chords) => expect(parseKeys(text)).toEqual(chords));

test.each([
  '2025-03-14',
  '2025/3/14',
  '2025年3月14日',
  '03/14/2025',
  '14.03.2025',
  'March 14th, 2025',
  '14 Mar 2025',
])('the date %s', (text) => expect(fieldValue('date', text)).toBe('2025-03-14'));

test.each([
  ['date', '03/04/2025'],
  ['date', '2025-02-30'],
  ['date', 'tomorrow'],
  ['time', '13:00 PM'],
  ['number', '1,500'],
  ['color', 'reddish'],
])('a %s field refuses %s', (type, text) => expect(() => fieldValue(type, text)).toThrow(ActionFailure));

test('any text is read or refused as a failed action', () => {
  const types = fc.constantFrom(
    'date',
    'time',
    'datetime-local',
    'month',
    'week',
    'color',
    'range',
    'number',
  );
  const property = fc.property(types, fc.string(), (type, text) => {
    for (const read of [() => parseKeys(text), () => fieldValue(type, text)]) {
      try {
        expect(read()).toBeDefined();
      } catch (error) {
        expect(error).toBeInstanceOf(ActionFailure);
      }
    }
  });
  fc.assert(property, { seed: 1 });
});
