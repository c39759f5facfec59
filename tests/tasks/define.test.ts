import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { builtInTasks } from '../../benchmarks/tasks/index.js';
import { UsageError } from '../../src/base/errors.js';
import { packageRoot } from '../../src/base/paths.js';
import { answered, defineTask, did, gaveUp, never, number } from '../../src/tasks/index.js';

const scratch = mkdtempSync(join(tmpdir(), 'routebench-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function example({ page = '<p>\nHi', code = 'one\ntwo', ...changes } = {}) {
  const folder = mkdtempSync(join(scratch, 'task-'));
  mkdirSync(join(folder, 'site'));
  writeFileSync(join(folder, 'site', 'index.html'), page);
  writeFileSync(join(folder, 'task.ts'), code);
  return defineTask({
    id: 'example',
    category: 'dom',
    about: 'An example.',
    source: pathToFileURL(join(folder, 'task.ts')).href,
    pages: pathToFileURL(join(folder, 'site')),
    goal: 'Save {name}.',
    setup: () => ({ params: { name: '$& {name}' }, data: ['secret'], checks: [did('save')] }),
    ...changes,
  });
}

test.for([[[]], [undefined], [[never('save')]], [[gaveUp()]]])(
  'checks that doing nothing would meet are refused (%#)',
  ([checks]) => {
    expect(() => example({ goal: 'Go.', setup: () => ({ checks }) })).toThrow(/no check/);
  },
);

test('a goal with a parameter that the set-up lacks is refused', () => {
  expect(() => example({ goal: 'Save {other}.' })).toThrow(UsageError);
});

test('a fingerprint follows pages, source, goal, data and answer, but not place or line endings', () => {
  const setup = (data, answer) => () => ({ params: { name: 'a' }, data, checks: [answered(number(answer))] });
  const variants = [
    {},
    { page: '<p>Bye' },
    { code: 'three' },
    { goal: 'Keep {name}.' },
    { setup: setup(1, 1) },
    { setup: setup(2, 1) },
    { setup: setup(1, 2) },
  ];
  expect(new Set(variants.map((changes) => example(changes).fingerprint)).size).toBe(variants.length);
  expect(example({ page: '<p>\r\nHi', code: 'one\r\ntwo' }).fingerprint).toBe(example().fingerprint);
});

test('a comment, new layout or moved import in a task’s file leaves its fingerprint as it was', () => {
  const code = `import { a } from '../a.js';\nconst pages = new URL('./site/', import.meta.url);\nf(a, /x\\/\\/1/, 'http://b/1');`;
  const of = (from, to) => example({ code: code.replace(from, to) }).fingerprint;
  const first = of('', '');
  expect(first).toMatch(/^v2-/);
  for (const [from, to] of [
    ['f(a', '// Why.\nf(/* this */ a'],
    ["f(a, /x\\/\\/1/, 'http://b/1')", 'f(\n  a,\n  /x\\/\\/1/,\n  "http://b/1",\n)'],
    ['../a.js', '../../lib/a.js'],
    ['./site/', '../site/'],
  ])
    expect(of(from, to), to).toBe(first);
  for (const [from, to] of [
    ['f(a', 'f(!a'],
    ['1/,', '2/,'],
    ['b/1', 'b/2'],
  ])
    expect(of(from, to), to).not.toBe(first);
});

test('the build has the same fingerprints as the source, and lists tasks without loading express', () => {
  const script = `
    const { builtInTasks } = await import('./dist/benchmarks/tasks/index.js');
    const loaded = Object.keys((await import('node:module')).createRequire(import.meta.url).cache);
    console.log(JSON.stringify([builtInTasks.map((task) => task.fingerprint), loaded.some((path) => /express/.test(path))]));`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: packageRoot,
    encoding: 'utf8',
  });
  expect(JSON.parse(output)).toEqual([builtInTasks.map((task) => task.fingerprint), false]);
});

test('a scene serves its pages and data, hears events, and stops when closed', async () => {
  const scene = await example().open(1);
  const post = (event) =>
    fetch(`${scene.url}events`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(event),
    });
  expect(scene.goal).toBe('Save $& {name}.');
  expect(await (await fetch(scene.url)).text()).toBe('<p>\nHi');
  expect(await (await fetch(`${scene.url}data.js`)).text()).toContain('secret');
  expect((await fetch(`${scene.url}data.js`, { headers: { 'sec-fetch-dest': 'document' } })).status).toBe(
    404,
  );
  expect(await (await fetch(`${scene.url}icons/star.js`)).text()).not.toMatch(/star|lucide/);

  expect((await post({ name: 'save' })).status).toBe(400);
  expect((await scene.check({ kind: 'over' })).pass).toBe(false);
  await post({ name: 'save', detail: {} });
  expect((await scene.check({ kind: 'over' })).pass).toBe(true);

  await scene.close();
  await expect(fetch(scene.url)).rejects.toThrow();
});
