import type { Browser } from 'playwright';
import { forEachJob } from '../backends.js';
import { messageOf } from '../../base/errors.js';
import { visit, type VisitOptions } from '../../runtime/visit.js';
import { readAuth } from '../../runtime/login/auth.js';
import type { Task } from '../../tasks/task.js';
import { mistakesError } from '../../base/field-errors.js';

const AT_ONCE = 4;

async function playIdle(
  task: Task,
  browser: Pick<Browser, 'newContext'>,
  options: VisitOptions,
): Promise<string | undefined> {
  const scene = await task.open(1);
  try {
    const verdict = await visit(browser, scene, options, ({ page }) =>
      scene.check({ kind: 'finish', answer: '' }, page),
    );
    if (!verdict.pass) return undefined;
    return `an agent would pass by doing nothing. ${verdict.detail} Check something that only doing the task brings about, or undo an earlier run's work with reset.`;
  } finally {
    await scene.close();
  }
}

/** Opens each task of a user's files and finishes at once. Refuses those that pass so, and those that cannot be played. */
export async function refuseIdleChecks(
  tasks: Task[],
  browser: Pick<Browser, 'newContext'>,
  options: VisitOptions,
  workers = AT_ONCE,
): Promise<void> {
  if (options.auth !== undefined) readAuth(options.auth);
  const own = tasks.filter(({ writtenAt }) => writtenAt !== undefined);
  const faults = new Map<Task, string | undefined>();
  const jobs = own.map((task) => ({ task }));
  await forEachJob(jobs, Math.min(workers, AT_ONCE), async ({ task }) => {
    faults.set(task, await playIdle(task, browser, options).catch(messageOf));
  });
  const mistakes = own.flatMap((task) =>
    faults.get(task) ? `${task.writtenAt}: task "${task.id}": ${faults.get(task)}` : [],
  );
  if (mistakes.length > 0) throw mistakesError(mistakes, Infinity);
}
