// Opens one episode of a task from a task file: serves its folder, runs `setup`, and runs `reset` when it closes.
// If `reset` fails or the process is killed, the task is marked dirty, and its next episode runs `reset` first.
import type { Page } from 'playwright';
import type { SitePolicy } from '../../runtime/site-policy.js';
import type { Secrets } from '../../runtime/privacy/secrets.js';
import { seededRandom } from '../random.js';
import type { OnCopy, Scene } from '../task.js';
import type { Start } from './address.js';
import { runCheck, stateFailures } from './check.js';
import { fill, usesSetupValues, runHook, VALUE_SLOT, type HookRun } from './hooks.js';
import type { CheckEntry, TaskEntry, Values } from './schema.js';

/** A task's entry, with what was worked out from it as it loaded. */
export interface LoadedTask {
  entry: TaskEntry;
  file: string;
  folder: string;
  start: Start;
  policy: SitePolicy & { secrets: Secrets };
  /** The scripts that its commands name. No page may read them. */
  scripts: string[];
  backendKey?: string;
  /** The values of each set-up, as JSON, for which an episode has begun with the check still false. */
  cleanStarts: Set<string>;
}

/** An episode that was not reset. Its values are unknown if another process played it. */
interface DirtyEpisode {
  seed: number;
  values?: Values;
}

/** For each task, an episode that must be undone before the next is played. */
const dirty = new WeakMap<LoadedTask, DirtyEpisode>();

export function markDirty(task: LoadedTask, seed: number): void {
  if (task.entry.reset) dirty.set(task, { seed });
}

async function serve({
  start,
  folder,
  file,
  scripts,
}: LoadedTask): Promise<{ url: string; close?(): Promise<void> }> {
  if ('live' in start) return { url: start.live };
  const { serveFolder } = await import('../server.js');
  const site = await serveFolder(folder, [file, ...scripts]);
  return { ...site, url: site.url + start.page.split('/').map(encodeURIComponent).join('/') + start.rest };
}

async function leftoverState(
  { entry, backendKey, cleanStarts: startedUndone }: LoadedTask,
  hookRun: HookRun,
  page: Page,
  onCopy: OnCopy,
): Promise<string | undefined> {
  const { answer, text, url, js } = entry.check;
  if (!(text ?? url ?? js) || (answer !== undefined && backendKey === undefined)) return undefined;
  const holds = async (parts: CheckEntry, on: Page): Promise<boolean> =>
    (await stateFailures(parts, { ...hookRun, page: on, answer: '' })).length === 0;
  const isDone = (await holds({ text, url }, page)) && (!js || (await onCopy((copy) => holds({ js }, copy))));
  const setup = JSON.stringify(hookRun.values);
  if (!isDone) startedUndone.add(setup);
  // When the check also has an answer, its other parts may be meant to hold from the start. They then show leftover
  // state only if an earlier episode with the same set-up began with them false.
  if (!isDone || (answer !== undefined && !startedUndone.has(setup))) return undefined;
  const fix = entry.reset ? 'make reset undo it' : 'give the task a reset that undoes it';
  return `The check already holds as the episode starts, as if an earlier one's work were still there; ${fix}.`;
}

export async function openScene(task: LoadedTask, seed: number): Promise<Scene> {
  const { entry, folder } = task;
  const { secrets } = task.policy;
  const site = await serve(task);
  const hookRunFor = (seed: number): HookRun => {
    const random = seededRandom(`${entry.id}:${seed}`);
    return { seed, random, values: {}, folder, url: site.url, secrets };
  };
  let hookRun = hookRunFor(seed);

  async function reset(): Promise<void> {
    dirty.set(task, hookRun);
    await runHook('reset', entry.reset, hookRun);
    dirty.delete(task);
  }
  /** Runs `reset` for an earlier episode. If it needs values that were lost, `setup` runs again to give them. */
  async function undo({ seed, values }: DirtyEpisode): Promise<void> {
    hookRun = { ...hookRunFor(seed), values: values ?? {} };
    if (values || !entry.setup) return reset();
    if (!usesSetupValues(entry.reset)) await reset().catch(() => undefined);
    if (!dirty.has(task)) return;
    hookRun.values = await runHook('setup', entry.setup, hookRun).catch(() => ({}));
    await reset();
  }
  async function close(): Promise<void> {
    try {
      if (entry.reset) await reset();
    } finally {
      await site.close?.();
    }
  }

  try {
    const earlier = dirty.get(task);
    if (earlier) await undo(earlier);
    hookRun = hookRunFor(seed);
    const values = (hookRun.values = await runHook('setup', entry.setup, hookRun));
    const { answer, text, url } = entry.check;
    const answerText = typeof answer === 'object' && 'text' in answer ? answer.text : answer;
    const templates = [entry.goal, site.url, answerText, text, url]
      .flat()
      .filter((each) => typeof each === 'string');
    const slots = templates.join('\n').matchAll(VALUE_SLOT);
    const lacking = entry.setup && [...slots].find(([, name]) => !Object.hasOwn(values, name!));
    if (lacking)
      throw new Error(`setup gave no value for ${lacking[0]}; have it give a JSON object with one.`);

    const goal = secrets.hide(fill(entry.goal, values));
    const policy = { ...task.policy, passed: false };
    return {
      url: secrets.revealInAddress(fill(site.url, values, encodeURIComponent)),
      goal,
      policy,
      leftoverState: (page, onCopy) => leftoverState(task, hookRun, page, onCopy),
      async check(ending, page) {
        const result = await runCheck(entry.check, goal, ending, { ...hookRun, page });
        policy.passed = result.pass;
        return result;
      },
      close,
    };
  } catch (error) {
    // A set-up that failed may have done half its work.
    await close().catch(() => undefined);
    throw error;
  }
}
