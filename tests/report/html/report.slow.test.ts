import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readTrace } from '../../../src/records/folder.js';
import { savingSentences } from '../../../src/report/tables/comparison-tables.js';
import { FIFTEEN, syntheticRun } from '../synthetic-run.js';
import {
  eventually,
  folderOf,
  open,
  openFolder,
  page,
  region,
  requests,
  root,
  textOf,
  useBrowser,
} from './report-page.js';

useBrowser();
const listedTasks = async () =>
  (await page.locator('.grid tbody th').allInnerTexts()).map((text) => text.split(' ')[0]);

describe('the summary', () => {
  test('leads with the verdict, and draws an interval for each route', async () => {
    const { analysis } = await open({ seeds: 2 });
    const first = await textOf('section');
    for (const sentence of [
      analysis.verdict.headline,
      analysis.verdict.atVolume,
      ...analysis.verdict.reasons,
    ])
      expect(first).toContain(sentence);
    const chart = region('Success against cost');
    await eventually(() => chart.locator('[aria-label=dot] circle').count()).toBe(3);
    expect(await chart.locator('[aria-label=rule] line[marker-end]').count()).toBe(3);
    const all = await textOf('main');
    for (const sentence of [...analysis.mix.sentences, ...savingSentences(analysis.hybrids[0])])
      expect(all).toContain(sentence);
  });

  test("says what a mock run means, and never calls the reader's time a model's", async () => {
    const { analysis } = await open({ kind: 'mock' }, '#task=dom-1');
    await page.locator('.step').first().waitFor();
    expect(await textOf('.step dl')).toMatch(/scripted reader \d/);
    expect(await textOf('.episodes')).not.toMatch(/model \d/);
    await page.keyboard.press('Escape');
    expect(await textOf('section')).toContain(analysis.meaning);
    expect(await region('Harness time per episode (p50 / p95)').locator('thead').innerText()).not.toMatch(
      /model/i,
    );
    expect(await region('Success against tokens').count()).toBe(1);
  });

  test('says that tasks are weighted, beside the success and the count that differ', async () => {
    const run = syntheticRun({ tasks: 7 });
    run.info.tasks[1].weight = 10;
    await openFolder(folderOf(run));
    expect(await region('Routes').innerText()).toMatch(/tasks weighted/);
  });

  test('plots tokens where prices are in two currencies', async () => {
    await open({
      edit: ({ route }) => ({ cost: { amount: 1, currency: route === 'text' ? 'CNY' : 'USD' } }),
    });
    expect(await region('Success against tokens').count()).toBe(1);
  });

  test.each([{ errors: 1 }, { missing: 1 }])('stands when nothing was scored: %o', async (recipe) => {
    await open(recipe);
    expect(await textOf('section')).toMatch(/No verdict[^]*routebench run --resume/);
    expect(await textOf('main')).not.toMatch(/NaN|undefined|null/);
  });

  test('follows the system theme, switches on request, and fits a phone', async () => {
    await open({ models: ['openai:one', 'openai:two'] });
    const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).not.toBe(light);
    await page.getByRole('button', { name: 'Light / dark' }).click();
    expect(await background()).toBe(light);
    await page.setViewportSize({ width: 360, height: 700 });
    await eventually(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});

test("shows fifteen routes in their own colours, an unread one in every table, and each click's aim", async () => {
  await open({ ...FIFTEEN, kind: 'mock', tasks: 2, info: { ...FIFTEEN.info, routesNeedModel: ['mine'] } });
  const colours = await region('Routes')
    .locator('.swatch')
    .evaluateAll((all) => all.map((swatch) => getComputedStyle(swatch).backgroundColor));
  expect(new Set(colours).size).toBe(15);
  for (const name of ['Success against tokens', 'Routes', 'Tasks', 'Passed by category'])
    expect(await region(name).innerText()).toMatch(/mine\s+needs a real model/);
  expect(await region('Route against route').locator('tbody tr:visible').count()).toBe(14);
  expect(await region('Clicks by coordinates, of the scripted reader').locator('tbody tr').count()).toBe(3);

  await page.locator('[data-task=dom-1] .cell').first().click();
  await page.getByRole('link', { name: 'assisted: pass' }).click();
  await eventually(() => textOf('.episode[aria-current=true]')).toContain('Missed by 3px; corrected');
});

describe('the grid', () => {
  test('filters by failures, disagreements, errors and name', async () => {
    const outcomes: Record<string, ('pass' | 'fail' | 'error')[]> = {
      'dom-1': ['pass', 'pass'],
      'canvas-2': ['fail', 'pass'],
      'icons-3': ['fail', 'fail'],
      'frames-4': ['error', 'pass'],
    };
    const routes = ['text', 'vision'];
    await open({ tasks: 4, routes, edit: (e) => ({ outcome: outcomes[e.task]![routes.indexOf(e.route)] }) });
    for (const [name, tasks] of [
      ['Routes disagree 1', ['canvas-2']],
      ['Errors or not played 1', ['frames-4']],
      ['Failures 2', ['canvas-2', 'icons-3']],
    ] as const) {
      await page.getByRole('link', { name }).click();
      await eventually(listedTasks).toEqual(tasks);
    }
    await page.getByRole('searchbox').pressSequentially('ICONS');
    await eventually(listedTasks).toEqual(['icons-3']);
    expect(await page.getByRole('searchbox').inputValue()).toBe('ICONS');
  });

  test('opens a cell on the play that it lost, by keyboard alone, and comes back', async () => {
    const lost = JSON.stringify(['canvas-2', 'vision', 'b', 2, 2]);
    await open({
      tasks: 3,
      seeds: 2,
      repeats: 2,
      models: ['a', 'b'],
      routes: ['text', 'vision'],
      chance: (key) =>
        Number(JSON.stringify([key.task, key.route, key.model, key.seed, key.repeat]) !== lost),
    });
    await page.getByRole('searchbox').focus();
    for (const key of ['Tab', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowUp'])
      await page.keyboard.press(key);
    expect(await textOf(':focus')).toContain('3 of 4 passed');
    await page.keyboard.press('Enter');
    await eventually(() => region('vision (b)').innerText()).toContain('Fail');
    expect(await textOf('.plays [aria-current=true]')).toContain('Seed 2, repeat 2');
    expect(await page.locator('.episode').count()).toBe(4);
    await page.keyboard.press('Escape');
    await eventually(() => textOf(':focus')).toContain('3 of 4 passed');
    await eventually(async () => page.url()).not.toContain('task=');
  });

  test('with 5,000 episodes, shows a page of tasks and loads only the traces asked for', async () => {
    await openFolder(folderOf(syntheticRun({ tasks: 1667 }), { traces: false }), '#page=34');
    expect(await listedTasks()).toHaveLength(17);
    expect(requests).toHaveLength(1);
    await page.locator('.cell').last().click();
    const last = (await listedTasks()).at(-1);
    await eventually(() => region('hybrid').innerText()).toContain(`${last}/0-hybrid-1-1/trace.json`);
    expect(requests).toHaveLength(2);
  });
});

describe('the viewer', () => {
  test('shows exactly what a linked step sent and got', async () => {
    const { folder, run } = await open({ kind: 'mock' }, '#task=canvas-2&route=hybrid&step=2');
    const episode = run.episodes.find(({ task, route }) => task === 'canvas-2' && route === 'hybrid')!;
    const { instructions, steps } = readTrace(folder, episode);
    const step = page.locator('.step:focus');
    expect(await step.getByLabel('Text sent').textContent()).toBe(steps[1]!.prompt);
    expect(await step.getByLabel('Reply').textContent()).toBe(steps[1]!.reply!.text);
    expect(await step.innerText()).toContain('the model asked to look');
    await eventually(() => step.locator('img').evaluate((img: HTMLImageElement) => img.naturalWidth)).toBe(1);
    expect(await region('hybrid').getByLabel('Instructions').textContent()).toBe(instructions);
    expect(await region('text').innerText()).toContain('Expected "maple-4821".');
    expect(await step.innerText()).not.toContain('damaged');

    await region('vision').getByRole('link', { name: 'Step 3', exact: true }).click();
    await page.reload();
    expect(await region('vision').locator('.step:focus h4').innerText()).toContain('Step 3');
  });

  test('says in place what is missing or damaged', async () => {
    const run = syntheticRun({ tasks: 2 });
    const folder = folderOf(run);
    const [text, vision, hybrid] = run.episodes.map(({ trace }) => join(folder, trace));
    rmSync(text!, { recursive: true });
    rmSync(join(vision!, 'page.png'));
    writeFileSync(join(hybrid!, 'trace.json'), '{"instructions": "cut sho');
    await openFolder(folder, '#task=dom-1');
    await eventually(() => region('text').innerText()).toContain('trace.json is missing');
    await eventually(() => region('vision').innerText()).toContain('page.png is missing');
    expect(await region('hybrid').innerText()).toContain('trace.json is damaged');
    expect(await textOf('dialog')).not.toContain(root);

    rmSync(join(folder, 'report-traces'), { recursive: true });
    await page.reload();
    await eventually(() => region('text').innerText()).toContain('Keep report.html in its run folder');
    await page.goto(page.url().replace('dom-1', 'unknown'));
    await eventually(() => textOf('dialog')).toContain('no such task');
  });

  test('keeps markup in names, goals, prompts and replies as text', async () => {
    const markup = `</script><!--<script><marquee>"'&amp; $& \u2028 你好`;
    const run = syntheticRun({
      tasks: 2,
      models: [markup, 'other'],
      chance: () => 1,
      edit: () => ({ goal: markup, detail: markup }),
    });
    Object.assign(run.info.tasks[0]!, { id: markup, category: markup });
    for (const episode of run.episodes.slice(0, 6)) Object.assign(episode, { task: markup, answer: markup });
    const folder = folderOf(run);
    const path = join(folder, run.episodes[0]!.trace, 'trace.json');
    const trace = JSON.parse(readFileSync(path, 'utf8'));
    trace.steps[0].reply.text = markup;
    writeFileSync(path, JSON.stringify(trace));
    await openFolder(folder);
    await page.locator('.cell').first().click();
    expect(await page.getByLabel('Reply').first().textContent()).toBe(markup);
    expect(await page.getByLabel('Text sent').first().textContent()).toContain(markup);
    expect(await page.locator('.goal').textContent()).toBe(markup);
    expect(await page.locator('marquee').count()).toBe(0);
  });
});
