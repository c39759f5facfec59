import fc from 'fast-check';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { UsageError } from '../../../src/base/errors.js';
import { isAt } from '../../../src/tasks/files/check.js';
import { writeExample } from '../../../src/tasks/files/example.js';
import { loadSuite } from '../../../src/tasks/files/load.js';
import { readYaml } from '../../../src/tasks/files/yaml.js';
import { folderWith, sharedBrowser } from '../../runtime/stage.js';

const task = (more = '', check = 'answer: 7') =>
  `tasks:\n  - id: one\n    url: ./index.html\n    goal: Report the total.\n    check:\n      ${check}\n${more}`;
const load = (text, name = 'tasks.yaml') =>
  loadSuite(join(folderWith({ [name]: text, 'index.html': 'Hi' }), name));

const page = await (await sharedBrowser()).newPage();

async function accepts(typed, answer) {
  const [{ open }] = await load(task('', `answer: ${typed}`));
  const scene = await open(1);
  return scene
    .check({ kind: 'finish', answer }, page)
    .then(({ pass }) => pass)
    .finally(scene.close);
}

test.each([
  ['42.50', 'The total is $42.5.', '42.51'],
  ['42.50', '42.50', 'not 42.50'],
  ['007', '007', '7'],
  ['"1.10"', '1.10', '1.1'],
  ['no', 'No', 'false'],
  ['1e3', '1e3', '1000'],
  ['12345678901234567891', '12345678901234567891', '12345678901234567890'],
  ['2024-03-09', '9 March 2024', '3 September 2024'],
  ['12:30', '12:30', '750'],
  ['$42.50', '42.5 USD', '€42.50'],
  ['1,234.50', '$1234.5', '1234'],
  ['31 Jan 2024', '2024-01-31', '2024-01-30'],
  ['{ run: echo 1.10 }', '1.1', '1.11'],
  ['{ run: echo 1.10, as: text }', 'v1.10', '1.1'],
  ['{ text: 1.10 }', '1.10', '1.1'],
  ['{ number: 3, unit: kg }', '3 kg', '3 lb'],
])('answer: %s takes %s and not %s', async (typed, right, wrong) => {
  expect([await accepts(typed, right), await accepts(typed, wrong)]).toEqual([true, false]);
});

test('unquoted text is kept as typed', () => {
  const path = join(folderWith(), 'a.yaml');
  fc.assert(
    fc.property(fc.stringMatching(/^[0-9a-fxoTN+][0-9a-fxo._+-]{0,8}$/), (typed) => {
      writeFileSync(path, `text: ${typed}`);
      expect(readYaml(path).data).toEqual({ text: typed });
    }),
    { seed: 1 },
  );
});

test.each([
  [task('    max_steps: 3'), ':7: tasks[0].max_steps: no such field; did you mean "maxSteps"?'],
  [task('    maxSteps: many'), ':7: tasks[0].maxSteps: give a number, not "many"'],
  [task('', 'anwser: 7'), /:6: tasks\[0\].check.anwser: no such field; did you mean "answer"\?$/],
  [task('', 'URL: /done'), ':6: tasks[0].check.URL: no such field; did you mean "url"?'],
  [task('login: ./login.ts'), ':7: login: put it under "defaults:", or in a task.'],
  [task('', 'request: GTE /api'), ':6: tasks[0].check.request: write an address'],
  [task('    reset: { request: /reset }'), ':7: tasks[0].reset.request: write a method and an address'],
  [task('', '{}'), ':5: tasks[0].check: give answer, text, url, js, request or run'],
  [task('', 'text: Order #12'), ':6: tasks[0].check.text: # starts a comment'],
  [task('', 'text: “Saved”'), ':6: tasks[0].check.text: it has curly quotes'],
  [task('', 'text: Total: 7'), /:6: text: .*single quotes/],
  [task('', 'js: !window.x'), ':6: js: it starts with !'],
  [task('', 'js: a ==== b'), ':6: tasks[0].check.js: it does not parse'],
  [
    task('', 'answer: 1.10').replace('total', 'version'),
    ':6: tasks[0].check.answer: as a number, 1.10 is 1.1',
  ],
  [task('\tweight: 2'), ':7: weight: indent with spaces'],
  [task('    goal: Again'), ':7: goal: this field is given twice'],
  [task('    mask: #name'), /:7: tasks\[0\].mask: it is empty.*needs quotes/],
  [task('    setup: node seed.js'), ':7: tasks[0].setup: give { run: COMMAND }'],
  [
    task('    solution:\n      - clik: { text: A }'),
    ':8: tasks[0].solution[0].clik: no such field; did you mean "click"?',
  ],
  [task('    solution:\n      - drag: { text: A }'), ':8: tasks[0].solution[0].to: it is missing'],
  [task('    solution:\n      - type: A'), ':8: tasks[0].solution[0].into: it is missing'],
  [
    task("    solution:\n      - answer: '42.50'"),
    ':8: tasks[0].solution[0]: a solution may not hold the answer',
  ],
  [task('    secrets: [ROUTEBENCH_UNSET]'), ':7: tasks[0].secrets: ROUTEBENCH_UNSET is not set'],
  [task('    allow: file:///'), ':7: tasks[0].allow: name each site in full'],
  [task(task().slice(7)), /:7: id: "one" is also at .*:2;/],
  [task().replace('index', 'indx'), /:3: tasks\[0\].url: .*did you mean "index.html"/],
  [task().replace('./index.html', '".\\new\\table.html"'), ':3: tasks[0].url: a backslash in double quotes'],
  [task().replace('./index.html', 'localhost:3000'), ':3: tasks[0].url: start a web address with http'],
  [task().replace('./index.html', '..'), ":3: tasks[0].url: only the task file's own folder is served"],
  [Buffer.from(`\ufeff${task()}`, 'utf16le'), 'save the file as UTF-8'],
  ['', 'it must start with "tasks:"'],
])('a mistake is named with its place and fix: %#', async (text, message) => {
  const loading = load(text);
  await expect(loading).rejects.toThrow(message);
  await expect(loading).rejects.toBeInstanceOf(UsageError);
});

test('a byte-order mark, CRLF, a Windows path and JSON load as the clean file does', async () => {
  const clean = task().replace('./index.html', './商店/首 页.html').replace('one', '购物');
  const entry = { id: '购物', url: '商店\\首 页.html', goal: 'Report the total.', check: { answer: 7 } };
  const folder = folderWith({
    '商店/首 页.html': 'Hi',
    'a.yaml': clean,
    'b.yml': `\ufeff${clean.replaceAll('/', '\\').replaceAll('\n', '\r\n')}`,
    'c.json': JSON.stringify({ tasks: [entry] }, null, '\t'),
  });
  const loaded = await Promise.all(
    ['a.yaml', 'b.yml', 'c.json'].map((name) => loadSuite(join(folder, name))),
  );
  expect(new Set(loaded.map(([{ id, fingerprint }]) => id + fingerprint)).size).toBe(1);
});

test('in JSON, an exponent is a number and a bare word is a mistake', async () => {
  const path = join(folderWith({ 'a.json': '{"check": {"answer": 4.25e1}}' }), 'a.json');
  expect(readYaml(path).data).toEqual({ check: { answer: 42.5 } });
  await expect(load('{"tasks": [{"check": {"answer": NaN}}]}', 'a.json')).rejects.toThrow(
    'put NaN in straight double quotes',
  );
});

test('a folder gives its task files, and passes over data, schemas and app code', async () => {
  const folder = folderWith({
    'data.json': '{"tasks":[{"title":"Milk"}]}',
    'app.ts': 'throw new Error("run")',
    'more/typed.ts': `import { answered, defineTask, number, type TaskFile } from 'routebench';
      export const made = defineTask({ id: 'made', category: 'c', about: '', source: import.meta.url, goal: 'Count.',
        pages: new URL('../shop/', import.meta.url), setup: () => ({ checks: [answered(number(3))] }) });
      export default { tasks: [{ id: 'plain', url: 'http://127.0.0.1:9/', goal: 'Count.', check: { answer: () => 3 } }] } satisfies TaskFile;`,
  });
  writeExample(folder);
  expect((await loadSuite(folder)).map(({ id, backendKey: shares }) => [id, shares])).toEqual([
    ['made', undefined],
    ['plain', 'localhost:9'],
    ['add-to-cart', undefined],
    ['read-a-price', undefined],
  ]);
  expect(() => writeExample(folder)).toThrow('is already there');
});

test('a mistake in TypeScript has its line', async () => {
  await expect(load('const a = 1;\nconst b: = 2;', 'a.ts')).rejects.toThrow(/a\.ts:2: /);
  const text = `export default { tasks: [{\n id: 'a', goal: 'Go.', check: { text: 'A' },\n wieght: 2 }] };`;
  await expect(load(text, 'a.ts')).rejects.toThrow(/a\.ts:3: tasks\[0\].wieght: .*"weight"/);
});

test('a fingerprint follows the check and the files that the page uses, and nothing else', async () => {
  vi.stubEnv('ROUTEBENCH_PIN', 'first');
  const text = task('    secrets: ROUTEBENCH_PIN\n');
  const files = {
    'tasks.yaml': text,
    'index.html': '<a href="b/c.html">',
    'b/c.html': '<script src="d.js">',
    'b/d.js': '1',
  };
  const of = async (changes) => (await loadSuite(folderWith({ ...files, ...changes })))[0].fingerprint;
  const first = await of({});
  vi.stubEnv('ROUTEBENCH_PIN', 'second');
  expect(await of({ 'notes.html': 'x', 'tasks.yaml': `${text}    weight: 2` })).toBe(first);
  expect(await of({ 'b/d.js': '2' })).not.toBe(first);
  expect(await of({ 'tasks.yaml': text.replace('7', '8') })).not.toBe(first);
});

test('in TypeScript, a fingerprint follows the code that a function uses, and not its comments or its file’s name', async () => {
  const code = `const total = 7;\nexport default { tasks: [{ id: 'a', url: './index.html', goal: 'Go.', check: { answer: () => total } }] };`;
  const of = async (text, name = 'a.ts') => (await load(text, name))[0].fingerprint;
  expect(await of(`// Totals.\n${code}`, 'b.ts')).toBe(await of(code));
  expect(await of(code.replace('7', '8'))).not.toBe(await of(code));
});

test.each([
  ['/shop/cart.html?x=1#top', '/shop/cart.html', true],
  ['/old/shop/cart.html', '/shop/cart.html', false],
  ['/login?next=/cart', '/cart', false],
  ['/orders/12/', '/orders/*', true],
  ['/find?b=2&q=a+b', '/find?q=a b', true],
  ['/app#/all', '#/active', false],
  ['/%E5%95%86', '/商', true],
])('%s is at %s: %s', (address, wanted, is) => {
  expect(isAt(`http://a.test${address}`, wanted, 'http://a.test/')).toBe(is);
});

test("the manual's YAML examples are valid", async () => {
  for (const name of ['SHOP_PASSWORD', 'ADMIN_TOKEN']) vi.stubEnv(name, 'made-up');
  const manual = ['guide/your-pages', 'reference/task-files']
    .map((page) => readFileSync(`docs/${page}.md`, 'utf8'))
    .join('');
  const examples = [...manual.matchAll(/```yaml\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(1);
  const named = { 'seed/db.json': '', 'login.ts': '', 'plays.spec.ts': '', 'prices.csv': '' };
  for (const [, text] of examples)
    expect(await loadSuite(folderWith({ ...named, 'tasks.yaml': text }))).not.toHaveLength(0);
});
