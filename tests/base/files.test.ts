import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFileAtomic } from '../../src/base/files.js';
import { scratch } from '../cli/command.js';

const parent = scratch();

test('replaces a file in a folder that it makes, with the mode that was asked for', () => {
  const file = join(parent, 'new', 'login.json');
  writeFileAtomic(file, 'old');
  writeFileAtomic(file, 'new', { mode: 0o600 });
  expect(readFileSync(file, 'utf8')).toBe('new');
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('leaves no draft behind when it fails', () => {
  mkdirSync(join(parent, 'failing', 'taken'), { recursive: true });
  expect(() => writeFileAtomic(join(parent, 'failing', 'taken'), 'text')).toThrow();
  expect(readdirSync(join(parent, 'failing'))).toEqual(['taken']);
});
