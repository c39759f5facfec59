// Installs this working tree in empty folders, with the Node and npm that run the tests.
import { execFile } from 'node:child_process';
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readRun } from '../../src/records/folder.js';

const MOST_MB = 170;
const PATIENCE_MS = 1_200_000;
/** Between them they read fonts, icons and both languages' OCR data. */
const TASKS = 'canvas-text,chinese-order,unnamed-icons';
const TASK_FILE = `import { answered, defineTask, text, type Task } from 'routebench';
const task: Task = defineTask({
  id: 'mine', category: 'own', about: 'Mine.', goal: 'Say hi.',
  source: import.meta.url, pages: new URL('pages', import.meta.url),
  setup: () => ({ checks: [answered(text('hi'))] }),
});
console.log(task.id);
// @ts-expect-error -- passes only if the types are there
void (() => defineTask({ id: 1 }));
`;

const scratch = mkdtempSync(join(tmpdir(), 'routebench-installed-'));
const source = join(scratch, 'source');
// The outer npm's variables would tell the inner one that it is in this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/i.test(name)),
);
const shell = async (cwd, line) => (await promisify(execFile)(line, { cwd, env, shell: true })).stdout;
const node = (cwd, script, flags) => shell(cwd, `node "${resolve(cwd, script)}" ${flags}`);

const megabytes = (folder) =>
  readdirSync(folder, { recursive: true }).reduce(
    (sum, file) => sum + lstatSync(join(folder, file)).size,
    0,
  ) / 1e6;
const scores = ({ episodes }) =>
  episodes.map(({ task, route, outcome }) => `${task} ${route} ${outcome}`).sort();

let tarball, checkout;
beforeAll(async () => {
  const files = await shell('.', 'git ls-files -z --cached --others --exclude-standard');
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(source, file));
  const commit =
    'git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm test';
  await shell(source, `git init -q && git add -A && ${commit}`);
  tarball = join(source, (await shell(source, 'npm pack --silent')).trim());
  await node(source, 'scripts/start.mjs', `routebench run --route all --task ${TASKS} --out run`);
  checkout = readRun(join(source, 'run'));
}, PATIENCE_MS);
afterAll(() => rmSync(scratch, { recursive: true, force: true }), PATIENCE_MS);

describe.each([
  ['a tarball', () => tarball],
  ['a git URL', () => `git+${pathToFileURL(source).href}`],
])('installed from %s', (name, address) => {
  const folder = join(scratch, name);
  beforeAll(async () => {
    mkdirSync(folder);
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
    await shell(folder, `npm install --no-audit --no-fund "${address()}"`);
  }, PATIENCE_MS);

  test(`it takes under ${MOST_MB} MB`, () => {
    const size = megabytes(join(folder, 'node_modules'));
    console.log(`Node ${process.versions.node}, ${name}: ${size.toFixed(0)} MB`);
    expect(size).toBeLessThan(MOST_MB);
  });

  test('it scores as a checkout does, and writes the report', async () => {
    await shell(folder, `npx --no routebench run --route all --task ${TASKS} --out run`);
    const run = readRun(join(folder, 'run'));
    expect(scores(run)).toEqual(scores(checkout));
    expect(scores(run)).toContain('canvas-text vision pass');
    expect(run.info.prompts).toEqual(checkout.info.prompts);
    expect(existsSync(join(folder, 'run', 'report.html'))).toBe(true);
  });

  test("every task has a checkout's fingerprint", async () => {
    const tasksIn = async (root) =>
      JSON.parse(await node(root, 'dist/src/cli/main.js', 'run --dry-run --json --route agent --agent none'))
        .tasks;
    const tasks = await tasksIn(join(folder, 'node_modules', 'routebench'));
    expect(tasks.length).toBeGreaterThan(30);
    expect(tasks).toEqual(await tasksIn(source));
  });

  test('the library imports with its types', async () => {
    mkdirSync(join(folder, 'pages'));
    writeFileSync(join(folder, 'pages', 'index.html'), 'Hi');
    writeFileSync(join(folder, 'task.ts'), TASK_FILE);
    const nodeTypes = `--typeRoots "${join(source, 'node_modules', '@types')}" --types node`;
    const tsc = join(source, 'node_modules', 'typescript', 'lib', 'tsc.js');
    await node(folder, tsc, `--strict --module nodenext ${nodeTypes} task.ts`);
    expect(await node(folder, 'task.js', '')).toBe('mine\n');
  });
});
