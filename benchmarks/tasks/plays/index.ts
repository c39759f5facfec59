// The reference plays of the built-in tasks, which `routebench verify` runs. A play knows only the goal and the page.
import type { Page } from 'playwright';
import { escapeRegExp } from '../../../src/base/text.js';
import type { TaskEnd } from '../../../src/tasks/task.js';
import type { Play } from './controls.js';
import { expensesPlays } from './expenses.js';
import { chores, questions, watch } from './short.js';
import { stockPlays } from './stock.js';
import { supportPlays } from './support.js';

export const backOfficePlays: Record<string, Play> = { ...supportPlays, ...stockPlays, ...expensesPlays };
const shortPlays: Record<string, Play> = { ...questions, ...chores };

/** The tasks that cannot be done, whose play only shows why. */
const IMPOSSIBLE = ['missing-person'];

/** The value that a goal has for each `{name}` of its template. */
export function paramsOf(template: string, goal: string): Record<string, string> {
  const pattern = template.split(/\{(\w+)\}/).map((part, at, parts) => {
    if (at % 2 === 0) return escapeRegExp(part);
    return parts.indexOf(part) < at ? `\\k<${part}>` : `(?<${part}>.+?)`;
  });
  return { ...new RegExp(`^${pattern.join('')}$`).exec(goal)?.groups };
}

export async function playTask(
  id: string,
  page: Page,
  params: Record<string, string>,
): Promise<TaskEnd | string | void> {
  if (id in backOfficePlays) return backOfficePlays[id]!(page, params, false);
  await page.context().addInitScript(watch);
  await page.reload();
  const answer = await shortPlays[id]!(page, params, false);
  return IMPOSSIBLE.includes(id) ? { kind: 'fail', reason: 'It cannot be done.' } : answer;
}
