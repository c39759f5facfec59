import { resolve } from 'node:path';
import type { Guard } from '../../site/guard.js';
import type { Secrets } from '../../site/secrets.js';
import { seededRandom } from '../random.js';
import type { Scene } from '../task.js';
import type { Start } from './address.js';
import { judgeEntry } from './check.js';
import { fill, runHook, SLOT, type Stage } from './hooks.js';
import type { TaskEntry } from './schema.js';

/** A task's entry, with what was worked out from it as it loaded. */
export interface Prepared {
  entry: TaskEntry;
  folder: string;
  start: Start;
  guard: Guard & { secrets: Secrets };
  /** Scripts that compute answers or set the stage, which no page may read. */
  scripts: string[];
  shares?: string;
}

const lastInLine = new Map<string, Promise<void>>();
/** Tasks whose last reset failed, and must work before they are played again. */
const unclean = new WeakSet<Prepared>();

export function markUnclean(task: Prepared): void {
  if (task.entry.reset) unclean.add(task);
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

export async function openScene(task: Prepared, seed: number): Promise<Scene> {
  const { entry, folder } = task;
  const { secrets } = task.guard;
  const site = await serve(task);
  const endTurn = await takeTurn(task.shares);
  const random = seededRandom(`${entry.id}:${seed}`);
  const stage: Stage = { seed, random, values: {}, folder, url: site.url, secrets };

  async function reset(): Promise<void> {
    unclean.add(task);
    await runHook('reset', entry.reset, stage);
    unclean.delete(task);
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
    if (unclean.has(task)) await reset();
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
      async check(ending, page) {
        const verdict = await judgeEntry(entry.check, ending, page, { ...stage, goal });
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
