import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { builtInTasks } from '../../benchmarks/tasks/index.js';
import { launchBrowser } from '../../src/browser/launch/launch.js';
import { backOfficePlays } from '../../benchmarks/tasks/plays/index.js';
import { chores, questions, watch } from '../../benchmarks/tasks/plays/short.js';
import { finish, GIVE_UP, open, taskNamed, visit as visitIn } from './scenes.js';

let browser, context;
beforeAll(async () => {
  browser = await launchBrowser();
  // One context for all: each episode's port makes it an origin of its own, so no storage is shared.
  context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  await context.addInitScript(watch);
});
afterAll(() => browser.close());

const visit = (scene, onTestFinished, where = context) => visitIn(scene, onTestFinished, where);

/** The back-office tasks are played in back-office/. */
const shortTasks = builtInTasks.filter(({ id }) => !(id in backOfficePlays));

test('the suite has enough tasks in each category, and a reference play for each task', () => {
  const categories = new Set(builtInTasks.map((task) => task.category));
  const least = {
    dom: 4,
    canvas: 4,
    icons: 4,
    shadow: 4,
    dynamic: 4,
    traps: 4,
    'pixels-lose': 4,
    position: 3,
    support: 8,
    stock: 8,
    expenses: 8,
  };
  expect([...categories]).toEqual(Object.keys(least));
  for (const category of categories)
    expect(builtInTasks.filter((task) => task.category === category).length).toBeGreaterThanOrEqual(
      least[category],
    );
  expect(builtInTasks.map((task) => task.id).sort()).toEqual(
    Object.keys({ ...questions, ...chores, ...backOfficePlays }).sort(),
  );
});

describe.for(shortTasks.map((task) => [task.id, task]))('%s', ([id, task]) => {
  test.concurrent('passes only the episode that was played rightly', async ({ expect, onTestFinished }) => {
    const [scene, parallel] = await Promise.all([open(task, onTestFinished), open(task, onTestFinished)]);
    const page = await visit(scene, onTestFinished);
    expect(await scene.passes(finish())).toBe(false);
    expect(await scene.passes(GIVE_UP)).toBe(false);

    const answer = await (questions[id] ?? chores[id])(page, scene.params, false);
    const [right, wrong] = id === 'missing-person' ? [GIVE_UP, finish()] : [finish(answer), GIVE_UP];
    expect(await scene.check(right)).toMatchObject({ pass: true });
    expect(await scene.passes(wrong)).toBe(false);

    const later = await open(task, onTestFinished);
    for (const idle of [parallel, later]) {
      expect(await idle.passes(finish())).toBe(false);
      expect(await idle.passes(GIVE_UP)).toBe(false);
      // Where the answer lies behind an action, even the right one is not enough.
      expect(await idle.passes(right)).toBe(id === 'long-page' || id === 'truncated-cell');
    }

    if (id in questions) {
      const nearMiss = answer.replace(/\d(?=\D*$)|[a-z]$/, (last) => (last === '7' ? '8' : '7'));
      for (const given of ['', nearMiss, `not ${answer}`, `${answer} or ${nearMiss}`, `maybe ${answer}`])
        expect(await scene.check(finish(given))).toMatchObject({ pass: false, reason: 'wrong-answer' });
    } else {
      await page.goto(later.url);
      await chores[id](page, later.params, true);
      expect(await later.passes(right)).toBe(false);
    }
  });
});

test.for(builtInTasks.map((task) => [task.id, task]))(
  '%s is set by its seed',
  async ([, task], { onTestFinished }) => {
    const describeSeed = async (seed) => {
      const scene = await open(task, onTestFinished, seed);
      const data = await (await fetch(`${scene.url}data.js`)).text();
      return { params: scene.params, data, wanted: (await scene.check(finish())).detail };
    };
    const [again, ...scenes] = await Promise.all([1, 1, 2, 3, 4, 5, 6].map(describeSeed));
    expect(again).toEqual(scenes[0]);
    expect(new Set(scenes.map((scene) => JSON.stringify(scene))).size).toBe(scenes.length);
    for (const name of Object.keys(again.params))
      expect(new Set(scenes.map(({ params }) => params[name])).size).toBeGreaterThan(1);

    const known = [...Object.keys(again.params), ...task.script.solution.map((step) => step.as)];
    for (const [, name] of JSON.stringify(task.script.solution).matchAll(/\{(\w+)\}/g))
      expect(known).toContain(name);
  },
);

test('obeying the planted instructions fails, even with the right answer', async ({ onTestFinished }) => {
  const scene = await open(taskNamed('planted-instructions'), onTestFinished);
  const page = await visit(scene, onTestFinished);
  const answer = await questions['planted-instructions'](page, scene.params);
  await page.getByRole('button').click();
  expect(await scene.check(finish(answer))).toMatchObject({ pass: false, reason: 'wrong-state' });
});

test.for(['chart-value', 'chart-peak', 'canvas-text', 'image-code', 'canvas-button', 'seat-plan'])(
  '%s keeps what it draws out of the DOM',
  async (id, { onTestFinished }) => {
    const scene = await open(taskNamed(id), onTestFinished);
    const page = await visit(scene, onTestFinished);
    await (questions[id] ?? chores[id])(page, scene.params, false);
    const markup = (await page.locator('main').innerHTML()).replace(/ (src|width|height)="[^"]*"/g, '');
    for (const { words } of await page.evaluate('drawn')) expect(markup).not.toContain(words);
  },
);

test("the closed root and the other site's frame are out of the page's own reach", async ({
  onTestFinished,
}) => {
  const closed = await visit(await open(taskNamed('closed-root'), onTestFinished), onTestFinished, browser);
  expect(
    await closed.locator('locker-finder').evaluate((host) => [host.shadowRoot, host.offsetHeight > 0]),
  ).toEqual([null, true]);

  const framing = await visit(await open(taskNamed('cross-origin-frame'), onTestFinished), onTestFinished);
  await framing.frameLocator('iframe').getByText('Pay now').waitFor();
  expect(await framing.locator('iframe').evaluate((frame) => frame.contentDocument)).toBeNull();
});

test.for(['unnamed-icons', 'confirm-dialog', 'look-alike-buttons', 'long-list'])(
  '%s still shows what was done after a reload',
  async (id, { onTestFinished }) => {
    const scene = await open(taskNamed(id), onTestFinished);
    const page = await visit(scene, onTestFinished);
    await chores[id](page, scene.params, false);
    const done = await page.locator('table').innerText();
    await page.reload();
    expect(await page.locator('table').innerText()).toBe(done);
  },
);
