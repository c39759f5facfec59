import fc from 'fast-check';
import { expect, test } from 'vitest';
import { messageOf } from '../../../src/base/errors.js';
import { parseAddress } from '../../../src/extensions/distributed/address.js';

const none = () => undefined;

test.each([
  ['redis://cache', { host: 'cache', port: 6379, db: 0 }],
  [' redis://[::1]:7000/3 ', { host: '::1', port: 7000, db: 3 }],
  ['redis://:100%@cache/', { host: 'cache', port: 6379, db: 0, password: '100%' }],
  [
    'rediss://me:p%40ss@q.example.com:6380',
    {
      host: 'q.example.com',
      port: 6380,
      db: 0,
      username: 'me',
      password: 'p@ss',
      tls: { servername: 'q.example.com' },
    },
  ],
])('%s is read', (text, options) => {
  expect(parseAddress(text, none).options).toEqual(options);
});

test('a password shows in no name or error, whatever it holds', () => {
  fc.assert(
    fc.property(
      fc.string(),
      fc.string(),
      fc.constantFrom('redis://:', 'redis://me:', ':'),
      (before, after, start) => {
        let shown;
        try {
          shown = parseAddress(`${start}${before}hunter2${after}@cache:6379`, none).name;
        } catch (error) {
          shown = messageOf(error);
        }
        expect(shown).toMatch(/^(cache:6379$|--queue must be)/);
        expect(shown).not.toContain('hunter2');
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
