import { afterAll, beforeAll, describe, test } from 'vitest';
import { launchBrowser } from '../../../src/browser/launch/launch.js';
import { finish, GIVE_UP, open, taskNamed, visit } from '../scenes.js';
import { backOfficePlays } from '../../../benchmarks/tasks/plays/index.js';

let browser, context;
beforeAll(async () => {
  browser = await launchBrowser();
  context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
});
afterAll(() => browser.close());

describe.for(Object.entries(backOfficePlays))('%s', ([id, play]) => {
  test('passes under its reference play, and in that episode alone', async ({ expect, onTestFinished }) => {
    const [scene, idle] = await Promise.all([0, 1].map(() => open(taskNamed(id), onTestFinished)));
    const page = await visit(scene, onTestFinished, context);
    expect(await scene.passes(finish())).toBe(false);
    const answer = await play(page, scene.params, false);
    expect(await scene.check(finish(answer))).toMatchObject({ pass: true });
    expect(await scene.passes(GIVE_UP)).toBe(false);
    expect(await idle.passes(finish(answer))).toBe(false);
    // Only a task that asks a question minds what the answer is.
    expect(await scene.passes(finish('7'))).toBe(answer === undefined);
  });

  test('fails after one slip', async ({ expect, onTestFinished }) => {
    const scene = await open(taskNamed(id), onTestFinished);
    const untouched = await scene.check(finish());
    const answer = await play(await visit(scene, onTestFinished, context), scene.params, true);
    const result = await scene.check(finish(answer));
    expect(result).toMatchObject({ pass: false, reason: 'wrong-state' });
    expect(result.detail).not.toBe(untouched.detail);
  });
});

test('an app still shows what was done after a reload', async ({ expect, onTestFinished }) => {
  const scene = await open(taskNamed('support-escalate'), onTestFinished);
  const page = await visit(scene, onTestFinished, context);
  await backOfficePlays['support-escalate'](page, scene.params, false);
  await page.reload();
  expect(await page.getByRole('article').last().innerText()).toContain(scene.params.note);
  expect(await page.getByLabel('Priority').inputValue()).toBe(scene.params.priority);
});
