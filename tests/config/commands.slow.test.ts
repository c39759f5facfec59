import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { builtInTasks } from '../../benchmarks/tasks/index.js';
import { startMock } from '../../src/mock/start.js';
import { readRun, readRunInfo } from '../../src/records/folder.js';
import { routes } from '../../src/routes/index.js';
import { routebench, scores } from '../cli/command.js';
import { startProvider } from '../models/provider-server.js';
import { configOf, examples, folderWith, manual, NAME } from './files.js';

const TASK = ['--task', 'canvas-text'];
const argumentsOf = (line: string) => line.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ''));
const run = (cwd: string, line: string) => routebench(cwd, [...argumentsOf(`run ${line}`), ...TASK]);

test("the manual's commands run, each with the config above it", async () => {
  let cwd = '';
  const printed: string[] = [];
  for (const [, kind, code] of manual.matchAll(/```(ts|sh)\n(.*?)\n```/gs)) {
    if (kind === 'ts') cwd = folderWith({ [NAME]: code });
    for (const line of kind === 'sh' ? code.split('\n') : []) {
      const { code, stdout, stderr } = await routebench(cwd, argumentsOf(line).slice(1));
      expect(code, stderr).toBe(0);
      printed.push(stdout + stderr);
    }
  }
  const [list, variants, coded, devices, phone] = printed;
  expect(list).toMatch(/thumbnail.*own/);
  expect(variants).toMatch(/thumbnail +needs a real model/);
  expect(variants).toMatch(/on-request +100%/);
  expect(variants).toContain('careful changes only instructions');
  expect(coded).toMatch(/eager +100%/);
  expect(devices).toMatch(/Pixel 7 .*412x839.*2\.625.*touch/);
  expect(phone).toMatch(/pixels +100%/);
});

test('an unchanged copy of each built-in route passes the trial, and routes that are half readable do not', async () => {
  const copies = routes.map(({ name }) => `{ name: '${name}-copy', base: '${name}' }`);
  const only = (
    name: string,
    kind: string,
  ) => `defineRoute({ name: '${name}', guide: 'Read.', observe: (view) =>
    pageText({ ...view, snapshot: { ...view.snapshot, lines: view.snapshot.lines.filter((line) => typeof line === '${kind}') } }) })`;
  const half = [
    only('words', 'string'),
    only('controls', 'object'),
    "{ name: 'blurred', base: 'both', imageWidth: 300 }",
  ];
  const cwd = folderWith({ [NAME]: configOf(...copies, ...half) });
  const { stdout } = await run(cwd, '--route own --dry-run --json');
  expect(JSON.parse(stdout).routesNeedModel).toEqual(['words', 'controls', 'blurred']);
  expect(await run(cwd, '--route words')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nothing is left to play'),
  });
});

test('a route that throws is refused before the run, or makes an error of its episode', async () => {
  const throws = (name: string, when: string) =>
    `defineRoute({ name: '${name}', guide: 'Read.', observe(view) { if (${when}) throw new Error('Oops.'); return pageText(view); } })`;
  const cwd = folderWith({
    [NAME]: configOf(throws('always', 'true'), throws('later', 'view.snapshot.hasUnreadable')),
  });
  const early = await run(cwd, '--route always');
  expect(early).toMatchObject({ code: 2, stderr: expect.stringContaining(`threw at ${NAME}:3: Oops.`) });
  expect((await run(cwd, '--route later --out a')).code).toBe(3);
  expect(readRun(join(cwd, 'a')).episodes).toMatchObject([{ outcome: 'error', reason: 'harness' }]);
});

test('shards merge and resume from anywhere, a changed route is refused, and opening a run executes nothing', async () => {
  const cwd = folderWith({ [NAME]: examples[0] });
  const elsewhere = folderWith({ 'note.txt': '' });
  for (const shard of [1, 2])
    await run(cwd, `--route whole-page,thumbnail --seeds 2 --shard ${shard}/2 --out s${shard}`);
  const resume = () => routebench(elsewhere, ['run', '--resume', join(cwd, 's1')]);
  expect((await resume()).code).toBe(0);
  writeFileSync(join(cwd, NAME), examples[0].replace('history: 3', 'history: 4'));
  expect((await resume()).stderr).toContain('the definition of whole-page has changed');

  writeFileSync(join(cwd, NAME), "import { writeFileSync } from 'node:fs'; writeFileSync('ran', '');");
  for (const line of ['merge s1 s2 --out all', 'report all', 'compare all all'])
    expect((await routebench(cwd, argumentsOf(line))).stderr).not.toContain(NAME);
  expect(readRunInfo(join(cwd, 'all'))).toMatchObject({
    routesNeedModel: ['thumbnail'],
    ownRoutes: { 'whole-page': { base: 'text' } },
  });
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
  expect((await run(cwd, '--dry-run')).stderr).toContain('--route all,own');
});

test('a real run on a device plays every own route, and replays with no flag', async () => {
  const mock = await startMock(builtInTasks);
  const server = await startProvider({ forward: { baseUrl: mock.baseUrl, model: () => 'canvas-text' } });
  onTestFinished(async () => void (await Promise.all([server.close(), mock.stop()])));
  const cwd = folderWith({ 'mine.mjs': examples[0] });
  const model = `--model openai:any --base-url ${server.url}`;
  const real = await run(
    cwd,
    `--config mine.mjs --route thumbnail --device pixel7 --viewport 400x600 ${model} --out real`,
  );
  expect(real.code, real.stderr).toBe(0);
  expect((await routebench(cwd, ['run', '--replay', 'real', '--out', 'again'])).code).toBe(0);
  const [first, again] = ['real', 'again'].map((folder) => readRun(join(cwd, folder)));
  expect(again.info.settings).toMatchObject({ device: 'Pixel 7', viewport: { width: 400, height: 600 } });
  expect(scores(again)).toEqual(scores(first));
});

test('do plays an own route on a device', async () => {
  const server = await startProvider({});
  onTestFinished(() => server.close());
  const size =
    "defineRoute({ name: 'size', guide: 'Read.', observe: ({ snapshot }) => `Width ${snapshot.viewport.width}` })";
  const cwd = folderWith({ [NAME]: configOf(size), 'a.html': '<p>Hello' });
  const line = `do a.html Look. --route size --device pixel7 --max-steps 1 --model openai:any --base-url ${server.url}`;
  const { stderr } = await routebench(cwd, argumentsOf(line));
  expect(server.requests.at(-1)?.text, stderr).toContain('Width 980');
});

test("an outside agent's browser is the device", async () => {
  const agent = `import { writeFileSync } from 'node:fs';
    import { chromium } from ${JSON.stringify(import.meta.resolve('playwright'))};
    const browser = await chromium.connectOverCDP(process.env.ROUTEBENCH_CDP_URL);
    const [page] = browser.contexts()[0].pages();
    writeFileSync('seen', await page.evaluate('[screen.width, devicePixelRatio, navigator.maxTouchPoints, /Pixel 7/.test(navigator.userAgent)].join()'));
    process.exit();`;
  const cwd = folderWith({ 'agent.mjs': agent });
  await run(cwd, '--route agent --agent "node agent.mjs" --device pixel7');
  expect(readFileSync(join(cwd, 'seen'), 'utf8')).toBe('412,2.625,1,true');
});

test.each([
  ...['text', 'vision', 'hybrid', 'both', 'pixels', 'assisted'].map((route) => [route, 1]),
  ['anchors', 'e1'],
  ['selectors', '#save'],
])('observe --json on %s calls the button %s', async (route, id) => {
  const cwd = folderWith({
    'a.html': '<button id="save" style="position:absolute;left:600px;top:50px">Save</button>',
  });
  const { stdout } = await routebench(
    cwd,
    argumentsOf(`observe a.html --json --device pixel7 --image a.jpg --route ${route}`),
  );
  const { elements, image } = JSON.parse(stdout);
  expect(elements).toMatchObject([{ id, name: 'Save', box: { x: 600, y: 50 } }]);
  expect(Boolean(image)).toBe(routes.some(({ name, sends }) => name === route && !sends.textOnly));
});
