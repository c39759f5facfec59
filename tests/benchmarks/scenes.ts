// Opens a built-in task for a test, and closes it when the test ends.
import { expect } from 'vitest';
import { builtInTasks } from '../../benchmarks/tasks/index.js';
import { paramsOf } from '../../benchmarks/tasks/plays/index.js';

const SEED = Number(process.env.TASK_SEED ?? 1);

export const GIVE_UP = { kind: 'fail', reason: 'It cannot be done.' };
export const finish = (answer = '') => ({ kind: 'finish', answer });
export const taskNamed = (id) => builtInTasks.find((task) => task.id === id);

export async function open(task, onTestFinished, seed = SEED) {
  const scene = await task.open(seed);
  onTestFinished(() => scene.close());
  const goal = await scene.goal;
  return {
    ...scene,
    goal,
    params: paramsOf(task.script.goal, goal),
    passes: async (ending) => (await scene.check(ending)).pass,
  };
}

/** A page at the scene's address. The test fails if the page throws, or asks for something that is missing. */
export async function visit(scene, onTestFinished, browserOrContext) {
  const page = await browserOrContext.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('response', (response) => response.status() >= 400 && errors.push(response.url()));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(scene.url);
  return page;
}
