import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CacheStore } from '../../../src/extensions/library/action-cache/store.js';
import { folderWith } from '../../runtime/stage.js';

const entry = (answer: string) => ({
  steps: [],
  end: { address: '', answer, whole: '' },
});

test("stores on one file see each other's entries, past a torn line and Windows line ends", () => {
  const file = join(folderWith(), 'cache.jsonl');
  const [one, two] = [new CacheStore(file), new CacheStore(file)];
  one.set('a', entry('first'));
  appendFileSync(file, '{"routebenchCache":1,"key":"a","steps":[');
  two.set('b', entry('second'));
  writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
  expect([two.get('a'), one.get('b'), one.get('c')]).toEqual([entry('first'), entry('second'), undefined]);
});

test('an entry that keeps changing does not grow the file without end', () => {
  const file = join(folderWith(), 'cache.jsonl');
  const store = new CacheStore(file);
  store.set('kept', entry('kept'));
  for (let time = 0; time < 520; time++) {
    store.set('changing', entry(String(time)));
    if (time > 500) store.get('changing');
  }
  expect(readFileSync(file, 'utf8').split('\n').length).toBeLessThan(100);
  expect(['kept', 'changing'].map((key) => new CacheStore(file).get(key)?.end.answer)).toEqual([
    'kept',
    '519',
  ]);
});
