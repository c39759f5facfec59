import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEnvironment } from '../../src/base/environment.js';
import '../models/set-up.js';

function read(content: string | Buffer, name = 'PW') {
  writeFileSync('.env', content);
  return readEnvironment()(name)?.value;
}

test.each([
  ['PW=Blue#Kettle42', 'Blue#Kettle42'],
  ['PW=#Kettle#42#', '#Kettle#42#'],
  ['export PW = Blue#Kettle42 # the new one\r\n', 'Blue#Kettle42'],
  ['PW=Blue"#Kettle"#42', 'Blue"#Kettle"#42'],
  ['PW="Blue #Kettle42"#the new one', 'Blue #Kettle42'],
  ["PW='Blue#Kettle42' # the new one", 'Blue#Kettle42'],
  ['PW=“Blue#Kettle42”', 'Blue#Kettle42'],
  [`PW='"Blue"'`, '"Blue"'],
  ['PW=Blue # Kettle42', 'Blue'],
  ['PW= # not set yet', undefined],
  ['##PW=old\n#PW=older', undefined],
])('%j gives %j', (text, value) => {
  expect(read(text)).toBe(value);
});

test('a password with no space or quote is read as it was typed', () => {
  const password = fc.stringMatching(/^[!#-&(-_a-~]+$/);
  const isKept = (typed) => read(`A=1\nPW=${typed}\nB=2`) === typed;
  fc.assert(fc.property(password, isKept), { seed: 1, numRuns: 300 });
});

const text = '# Zugang für den Shop\r\nUSER_NAME=ada\r\nPW=Größe#42\r\n';
const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(text)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${text}`)],
  ['UTF-16LE', utf16],
  ['UTF-16BE', Buffer.from(utf16).swap16()],
])('a file in %s gives the same value', (_encoding, bytes) => {
  expect(read(bytes)).toBe('Größe#42');
});

test('in Windows-1252, a value that cannot be read is refused by its line, and the others are read', () => {
  const bytes = Buffer.from(text, 'latin1');
  expect(() => read(bytes)).toThrow(/^Line 3 of \.env is not valid UTF-8; save the file in that encoding\.$/);
  expect(read(bytes, 'USER_NAME')).toBe('ada');
});

test('UTF-16 that was added to a UTF-8 file is refused by its line', () => {
  const bytes = Buffer.concat([Buffer.from('A=1\n'), Buffer.from('PW=密码\r\n', 'utf16le')]);
  expect(() => read(bytes)).toThrow(/^Line 2 of \.env is not valid UTF-8/);
});
