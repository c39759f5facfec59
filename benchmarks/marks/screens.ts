// The screens that marks are measured on. A seeded choice of tasks is opened, and seeded clicks then lead on to menus,
// calendars and other views, so that nobody picks the screens by hand.
import type { Browser } from 'playwright';
import { ActionFailure } from '../../src/browser/driver-types.js';
import { pageDigest } from '../../src/browser/snapshot/changes.js';
import type { Snapshot } from '../../src/browser/snapshot-types.js';
import { chooseTasks } from '../../src/runner/suites.js';
import { visit } from '../../src/runtime/visit.js';
import { seededRandom } from '../../src/tasks/random.js';
import type { Task } from '../../src/tasks/task.js';

export interface Screen {
  suite: string;
  name: string;
  snapshot: Snapshot;
  screenshot: Buffer;
}

/** One task is opened for each app or widget, and this many clicks are made in it. */
const SUITES = [
  { suite: 'webarena-infinity', clicks: 4, groupOf: ({ category }: Task) => category },
  { suite: 'componentbench', clicks: 2, groupOf: ({ id }: Task) => id.split('-')[0]! },
];
const WINDOW = { viewport: { width: 1280, height: 800 }, locale: 'en-US' };

/** The task's first screen, and each other one that a click leads to. */
async function screensOf(
  browser: Browser,
  task: Task,
  clicks: number,
  seed: string,
): Promise<Omit<Screen, 'suite'>[]> {
  const random = seededRandom(`${seed} ${task.id}`);
  const screens = new Map<string, Omit<Screen, 'suite'>>();
  const scene = await task.open(1);
  await visit(browser, scene, WINDOW, async (runtime) => {
    for (let click = 0; ; click++) {
      const snapshot = await runtime.snapshot('viewport');
      const name = `${task.id.replaceAll('/', '-')}-${click}`;
      screens.set(pageDigest(snapshot, 'focused'), {
        name,
        snapshot,
        screenshot: await runtime.screenshot(),
      });
      if (click === clicks || snapshot.controls.length === 0) return;
      await runtime
        .perform({ verb: 'click', target: { control: random.pick(snapshot.controls) } })
        .catch((error: unknown) => {
          if (!(error instanceof ActionFailure)) throw error;
        });
      await runtime.settle();
    }
  }).finally(() => scene.close());
  return [...screens.values()];
}

export async function* screens(browser: Browser, seed: string): AsyncGenerator<Screen> {
  for (const { suite, clicks, groupOf } of SUITES) {
    const tasks = await chooseTasks({ suite });
    for (const group of new Set(tasks.map(groupOf))) {
      const task = seededRandom(`${seed} ${group}`).pick(tasks.filter((each) => groupOf(each) === group));
      for (const screen of await screensOf(browser, task, clicks, seed)) yield { suite, ...screen };
    }
  }
}
