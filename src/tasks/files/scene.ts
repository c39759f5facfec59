import { resolve } from 'node:path';
import type { Page } from 'playwright';
import type { SitePolicy } from '../../runtime/site-policy.js';
import type { Secrets } from '../../runtime/privacy/secrets.js';
import { seededRandom } from '../random.js';
import type { Scene } from '../task.js';
import type { Start } from './address.js';
import { runCheck, stateFailures } from './check.js';
import { fill, namesValues, runHook, SLOT, type Stage } from './hooks.js';
import type { CheckEntry, TaskEntry, Values } from './schema.js';

/** A task's entry, with what was worked out from it as it loaded. */
export interface Prepared {
  entry: TaskEntry;
  folder: string;
  start: Start;
  guard: SitePolicy & { secrets: Secrets };
  /** Scripts that compute answers or set the stage, which no page may read. */
  scripts: string[];
  shares?: string;
  /** The set-ups, as JSON, with which an episode has started with its work still to do. */
  startedUndone: Set<string>;
}

/** An episode that was not reset. Its values are unknown if another process played it. */
interface Left {
  seed: number;
  values?: Values;
}

const lastInLine = new Map<string, Promise<void>>();
/** For each task, an episode that must be undone before the next is played. */
const unclean = new WeakMap<Prepared, Left>();

export function markUnclean(task: Prepared, seed: number): void {
  if (task.entry.reset) unclean.set(task, { seed });
}

/** Waits until no other scene of this back end is open. Returns what ends the turn. */
async function takeTurn(backEnd: string | undefined): Promise<() => void> {
  let end = (): void => {};
  if (backEnd === undefined) return end;
  const before = lastInLine.get(backEnd);
  lastInLine.set(backEnd, new Promise((done) => (end = done)));
  await before;
  return end;
}

async function serve({
  start,
  folder,
  scripts,
}: Prepared): Promise<{ url: string; close?(): Promise<void> }> {
  if ('live' in start) return { url: start.live };
  const { serveFolder } = await import('../server.js');
  const site = await serveFolder(
    folder,
    scripts.map((script) => resolve(script)),
  );
  return { ...site, url: site.url + start.page.split('/').map(encodeURIComponent).join('/') + start.rest };
}

async function leftoverState(
  { entry, shares, startedUndone }: Prepared,
  stage: Stage,
  page: Page,
  onCopy: Parameters<NonNullable<Scene['leftoverState']>>[1],
): Promise<string | undefined> {
  const { answer, text, url, js } = entry.check;
  if (!(text ?? url ?? js) || (answer !== undefined && shares === undefined)) return undefined;
  const holds = async (parts: CheckEntry, on: Page): Promise<boolean> =>
    (await stateFailures(parts, { ...stage, page: on, answer: '' })).length === 0;
  const isDone = (await holds({ text, url }, page)) && (!js || (await onCopy((copy) => holds({ js }, copy))));
  const setup = JSON.stringify(stage.values);
  if (!isDone) startedUndone.add(setup);
  // Beside an answer, the other parts may be meant to hold from the start. They are left over only if they once did not.
  if (!isDone || (answer !== undefined && !startedUndone.has(setup))) return undefined;
  const fix = entry.reset ? 'make reset undo it' : 'give the task a reset that undoes it';
  return `The check already holds as the episode starts, as if an earlier one's work were still there; ${fix}.`;
}

export async function openScene(task: Prepared, seed: number): Promise<Scene> {
  const { entry, folder } = task;
  const { secrets } = task.guard;
  const site = await serve(task);
  const endTurn = await takeTurn(task.shares);
  const stageOf = (seed: number): Stage => {
    const random = seededRandom(`${entry.id}:${seed}`);
    return { seed, random, values: {}, folder, url: site.url, secrets };
  };
  let stage = stageOf(seed);

  async function reset(): Promise<void> {
    unclean.set(task, stage);
    await runHook('reset', entry.reset, stage);
    unclean.delete(task);
  }
  /** `setup` is run on a back end that is not clean only if `reset` cannot do without its values. */
  async function undo({ seed, values }: Left): Promise<void> {
    stage = { ...stageOf(seed), values: values ?? {} };
    if (values || !entry.setup) return reset();
    if (!namesValues(entry.reset)) await reset().catch(() => undefined);
    if (!unclean.has(task)) return;
    stage.values = await runHook('setup', entry.setup, stage).catch(() => ({}));
    await reset();
  }
  async function close(): Promise<void> {
    try {
      if (entry.reset) await reset();
    } finally {
      endTurn();
      await site.close?.();
    }
  }

  try {
    const left = unclean.get(task);
    if (left) await undo(left);
    stage = stageOf(seed);
    const values = (stage.values = await runHook('setup', entry.setup, stage));
    const { answer, text, url } = entry.check;
    const slots = JSON.stringify([
      entry.goal,
      site.url,
      answer instanceof Object || answer,
      text,
      url,
    ]).matchAll(SLOT);
    const lacking = entry.setup && [...slots].find(([, name]) => !Object.hasOwn(values, name!));
    if (lacking)
      throw new Error(`setup gave no value for ${lacking[0]}; have it give a JSON object with one.`);

    const goal = secrets.hide(fill(entry.goal, values));
    const guard = { ...task.guard, passed: false };
    return {
      url: secrets.revealInAddress(fill(site.url, values, encodeURIComponent)),
      goal,
      guard,
      leftoverState: (page, onCopy) => leftoverState(task, stage, page, onCopy),
      async check(ending, page) {
        const verdict = await runCheck(entry.check, goal, ending, { ...stage, page });
        guard.passed = verdict.pass;
        return verdict;
      },
      close,
    };
  } catch (error) {
    // A set-up that failed may have done half its work.
    await close().catch(() => undefined);
    throw error;
  }
}
