import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, properties } from '../../scripts/reply-properties.js';

test.each(Object.entries(properties))('%s', (_, property) => {
  fc.assert(property, { numRuns: 500, seed: 1 });
});

// At this size, time that grew with the square of the length would never end.
test.each([
  'click(',
  'type(3, "',
  '{"action":',
  '{a:1,}',
  '"\\',
  '(" ',
  '“',
  ' ',
  '<think>',
  '</a>',
  '<a>\n',
  '<|end|>',
  '<function=a>',
  '<function=a></function>',
  'Note: ',
  'Action: click ',
])('a flood of %j is refused', (unit) => {
  expect(parse(unit.repeat(900_000 / unit.length)).problem).toBeDefined();
});
