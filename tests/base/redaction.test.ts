import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { keyRedactor, Redactor, replaceMatches } from '../../src/base/redaction.js';

const SEEDED = { seed: 7, numRuns: 200 };
const redact = (value, text, breaks?) =>
  replaceMatches(text, new Redactor([[value, 'v']]).find(text, breaks), (name) => `<${name}>`);
const made = (characters, minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom(...characters), minLength, maxLength });

const values = made('abXY19 "\'\\/&%+.*(<é张😀\n', 1, 30).filter((value) => value.trim() === value);
const words = made('abcdefghijklmnopqrstuvwxyzéж', 3, 9);
const digits = (least, most) => made('0123456789', least, most);

test('a short number is not found inside a decimal or a time', () => {
  expect(redact('2', '1.2 kg, 2.05 m, 2:30, 2 items, $2.00')).toBe(
    '1.2 kg, 2.05 m, 2:30, <v> items, $<v>.00',
  );
  expect(redact('2024-03-09', 'Open 09:00, aisle 03, © 2024')).toBe('Open 09:00, aisle 03, © 2024');
});

describe('a value is hidden', () => {
  test.each([
    ['as it is', (value) => value],
    ['in upper case', (value) => value.toUpperCase()],
    ['with its accents apart', (value) => value.normalize('NFD')],
    ['in JSON', (value) => JSON.stringify(value).slice(1, -1)],
    [
      'in ASCII JSON',
      (value) => value.replace(/[^\w ]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    ],
    ['in HTML', (value) => value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll("'", '&#039;')],
    ['in an address', encodeURIComponent],
    ['in an address within an address', (value) => encodeURIComponent(encodeURIComponent(value))],
    ['in a form', (value) => new URLSearchParams({ q: value }).toString().slice(2)],
  ])('%s', (_how, encode) => {
    fc.assert(
      fc.property(values, (value) => void expect(redact(value, `=${encode(value)}!`)).toBe('=<v>!')),
      SEEDED,
    );
  });

  test.each(['base64', 'base64url'])('in %s, at any place in a longer string', (encoding) => {
    const around = made('user:{}', 0, 7);
    fc.assert(
      fc.property(around, made('abXY19?>~é', 4, 40), around, (before, value, after) => {
        // What is left must not depend on the value: another of the same size leaves the same text.
        const [one, other] = [value, 'Q'.repeat(Buffer.byteLength(value))].map((each) =>
          redact(each, Buffer.from(before + each + after).toString(encoding)),
        );
        expect(one).toContain('<v_base64>');
        expect(one).toBe(other);
      }),
      SEEDED,
    );
  });

  test('with its digits in any groups', () => {
    const separators = fc.constantFrom(' ', '-', ' | ', '.', '\n');
    fc.assert(
      fc.property(fc.array(digits(3, 5), { minLength: 3, maxLength: 5 }), separators, (groups, between) => {
        expect(redact(groups.join(''), `No. ${groups.join(between)}!`)).toBe('No. <v>!');
      }),
      SEEDED,
    );
  });

  test('with all its words shown apart, in any order', () => {
    fc.assert(
      fc.property(fc.uniqueArray(words, { minLength: 2, maxLength: 4 }), (parts) => {
        const text = parts.map((part, at) => `${at}: ${part}`).reverse();
        expect(redact(parts.join(' '), text.join('\n'))).toMatch(/^(\d: <v_\d+to\d+>\n?)+$/);
      }),
      SEEDED,
    );
  });

  test.each([
    ['Ada Lovelace', '?first=Ada&last=Lovelace', '?first=<v_1to3>&last=<v_5to12>'],
    ['12 High St, London', 'Town: London. Street: 12 High St', 'Town: <v_13to18>. Street: <v_1to10>'],
    ['411122223333', 'A 4111, B 2222, C 3333', 'A <v_1to4>, B <v_5to8>, C <v_9to12>'],
    ['anna@example.com', 'To anna@exa… or anna@...', 'To <v_1to8>… or <v_1to5>...'],
    ['anna@example.com', 'orders_anna@example.com.csv, anna@example.com-2.pdf', 'orders_<v>.csv, <v>-2.pdf'],
    ['anna@example.com', '?q=for+anna%40example.com. Next', '?q=for+<v>. Next'],
    ['Blue#Kettle42', 'PasswordBlue#Kettle42x', 'Password<v>x'],
    ['张三', '欢迎张三光临', '欢迎<v>光临'],
  ])('%j in %j', (value, text, redacted) => {
    expect(redact(value, text)).toBe(redacted);
  });

  test('where the next cell begins straight after it', () => {
    expect(redact('anna', 'NameannaRole', [4, 8])).toBe('Name<v>Role');
    expect(redact('Ada Lovelace', 'AdaLovelace', [3])).toBe('<v>');
  });

  test('when it is very long, whole or cut short', () => {
    const long = Array.from({ length: 15_000 }, (_, at) => `w${at}`).join(' ');
    expect(redact(long, `So: ${long}.`)).toBe('So: <v>.');
    expect(redact(long, `${long.slice(0, 299)}…`)).toBe('<v_1to299>…');
  });
});

describe('text is left alone', () => {
  test('if it is a longer word or number', () => {
    const pairs = fc.oneof(fc.tuple(words, words), fc.tuple(digits(1, 16), digits(1, 3)));
    fc.assert(
      fc.property(pairs, ([value, more]) => {
        for (const text of [more + value, value + more]) expect(redact(value, text)).toBe(text);
      }),
      SEEDED,
    );
  });

  test('if it is another e-mail address', () => {
    const ascii = made('abcdefghij12', 2, 8);
    fc.assert(
      fc.property(ascii, ascii, fc.constantFrom('', '.', '-', '_'), (user, more, joint) => {
        const [short, long] = [user, more + joint + user].map((each) => `${each}@northwind-traders.com`);
        for (const [value, text] of [
          [short, long],
          [long, short],
          [short, `${more}${short}.csv`],
          [short, `${short}.au`],
        ])
          expect(redact(value, text)).toBe(text);
      }),
      SEEDED,
    );
  });

  test('if it differs in one character, however long the two are', () => {
    fc.assert(
      fc.property(made('abcdefgh', 2, 200), fc.nat(), (value, place) => {
        const at = place % value.length;
        const text = `${value.slice(0, at)}z${value.slice(at + 1)}`;
        expect(redact(value, text)).toBe(text);
      }),
      SEEDED,
    );
  });

  test.each([
    ['Ada Lovelace', 'Hi, Ada'],
    ['Blue Shirt', 'Blue Hat, Red Shirt'],
    ['4111222233334444', 'Orders 4111, 2222 and 3333'],
    ['now here', 'nowhere'],
    ['12345.67', '1234567'],
    ['INV-2024-1', 'INV-2024-12'],
  ])('%j is not in %j', (value, text) => {
    expect(redact(value, text)).toBe(text);
  });
});

test('a key is hidden whole, encoded and in pieces, but a stand-in is not', () => {
  const key = 'sk-made-up-0123456789/abcdef+XYZ';
  const echo = [key, encodeURIComponent(key), btoa(key), `${key.slice(0, 14)}***`, `***${key.slice(-12)}`];
  expect(keyRedactor(undefined, key)(echo.join(' '))).toBe('[key] [key] [key] [key]*** ***[key]');
  expect(keyRedactor('EMPTY')('The cart is EMPTY')).toBe('The cart is EMPTY');
});
