import { join } from 'node:path';
import type { Page } from 'playwright';
import { fingerprintOf, taskFingerprint } from '../../src/base/fingerprint.js';
import type { Scene, Task } from '../../src/tasks/task.js';
import { CATEGORIES, CONTINUOUS, VISUAL } from './catalogue.js';
import { CLOCKS } from './clocks.js';
import { findPages, pageOf } from './folder.js';
import { statusOf, startEpisode } from './protocol.js';
import { scoreEpisode } from './score.js';
import { SCRIPTS } from './scripts.js';

export { HOW_TO_GET } from './folder.js';

/** BrowserGym's viewport, with room for pop-ups beside the 160×210 task. The ratio makes 10 px text legible. */
const WINDOW = { viewport: { width: 332, height: 214 }, deviceScaleFactor: 2 };
/** Enough to scroll through sign-agreement's longest text, a few lines at a time. */
const MAX_STEPS = 40;
/** Raise it when a change in this folder could change an episode's outcome. Baselines must then be saved again. */
const CHECKER_VERSION = 2;

async function openScene(html: string, task: string, seed: number): Promise<Scene> {
  const { serveSite } = await import('../../src/tasks/server.js');
  const site = await serveSite(html);
  // The episode lives in the tab that it began in, whichever is in front later.
  let tab: Page;
  let goal: string;
  return {
    url: site.url + pageOf(task),
    window: WINDOW,
    async prepare(page) {
      tab = page;
      await CLOCKS[task]?.beforeStart?.(page);
      goal = await startEpisode(page, seed);
      await CLOCKS[task]?.afterStart?.(page);
    },
    goal: () => Promise.resolve(goal),
    async isOver() {
      if ((await statusOf(tab)).kind !== 'playing') return true;
      await CLOCKS[task]?.afterAction(tab);
      return false;
    },
    check: async (ending) => scoreEpisode(task, await statusOf(tab), ending),
    close: () => site.close(),
  };
}

/** The MiniWoB++ suite, from its repository, its unzipped wheel, or the html/ folder of either. */
export function loadMiniwob(folder: string): Task[] {
  const html = findPages(folder);
  let shared: string | undefined;
  return Object.entries(CATEGORIES).flatMap(([category, { about, tasks }]) =>
    tasks.map((id) => ({
      id,
      category,
      about,
      visual: VISUAL.has(id),
      weight: 1,
      maxSteps: MAX_STEPS,
      script: SCRIPTS[id],
      get fingerprint() {
        shared ??= fingerprintOf([join(html, 'core'), join(html, 'common')], WINDOW);
        return taskFingerprint(CHECKER_VERSION, [join(html, pageOf(id))], [shared, CONTINUOUS.has(id)]);
      },
      open: (seed) => openScene(html, id, seed),
    })),
  );
}
