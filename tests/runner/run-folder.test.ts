import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claimFolder } from '../../src/runner/folder/lock.js';
import { scratch } from '../cli/command.js';

const parent = scratch();
const claim = (options) => claimFolder(options, '2026-01-01T00:00:00.000Z');
const locked = expect.objectContaining({ code: 'folder-locked' });

function folderWith(name, files) {
  const folder = join(parent, name);
  mkdirSync(folder);
  for (const [file, text] of Object.entries<string>(files)) writeFileSync(join(folder, file), text);
  return folder;
}

test("a second run is refused before it touches the first one's bills, and so is a resume", () => {
  const out = join(parent, 'busy');
  const first = claim({ out });
  expect(() => claim({ out })).toThrow(locked);
  writeFileSync(join(out, 'episodes.jsonl'), '');
  writeFileSync(join(out, 'spending.jsonl'), 'bills');
  expect(() => claim({ out })).toThrow(locked);
  expect(() => claim({ resume: out })).toThrow(locked);
  expect(readFileSync(join(out, 'spending.jsonl'), 'utf8')).toBe('bills');

  first.release();
  claim({ resume: out }).release();
  expect(readdirSync(out).sort()).toEqual(['episodes.jsonl', 'spending.jsonl']);
});

test('a lock file that nobody holds does not count, even if it names a live process', () => {
  const resume = folderWith('stale', { 'episodes.jsonl': '', 'run.lock': String(process.ppid) });
  claim({ resume }).release();
  expect(readdirSync(resume)).toEqual(['episodes.jsonl']);
});

test('the bill of a start that failed its probes is dropped by a new run, and not by a dry run', () => {
  const out = folderWith('probed', { 'episodes.jsonl': '', 'spending.jsonl': 'bills' });
  claim({ out, dryRun: true }).release();
  expect(readdirSync(out).sort()).toEqual(['episodes.jsonl', 'spending.jsonl']);
  claim({ out }).release();
  expect(readdirSync(out)).toEqual(['episodes.jsonl']);
});

test.each(['run.lock', 'spending.jsonl'])("a user's own %s is refused and kept", (file) => {
  const out = folderWith(`own-${file}`, { [file]: 'mine' });
  expect(() => claim({ out })).toThrow('would be overwritten');
  expect(readFileSync(join(out, file), 'utf8')).toBe('mine');
});

test('a run that never began leaves no folder of its making, and removes none of the user', () => {
  const theirs = folderWith('theirs', {});
  claim({ out: join(theirs, 'runs', 'first') }).release();
  expect(readdirSync(theirs)).toEqual([]);
  claim({ out: theirs }).release();
  expect(existsSync(theirs)).toBe(true);
});
