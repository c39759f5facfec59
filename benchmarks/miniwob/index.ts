import { join } from 'node:path';
import express from 'express';
import type { Page } from 'playwright';
import { fingerprintOf, taskFingerprint } from '../../src/base/fingerprint.js';
import type { Scene, Task } from '../../src/tasks/task.js';
import { startEpisodeServer } from '../public/episode-server.js';
import type { PublicSuite } from '../public/suite.js';
import { CATEGORIES, CONTINUOUS, VISUAL } from './catalogue.js';
import { CLOCKS } from './clocks.js';
import { findPages, pageOf } from './folder.js';
import { statusOf, startEpisode } from './protocol.js';
import { scoreEpisode } from './score.js';
import { SCRIPTS } from './scripts.js';

/** BrowserGym's viewport, with room for pop-ups beside the 160×210 task. The ratio makes 10 px text legible. */
const WINDOW = { viewport: { width: 332, height: 214 }, deviceScaleFactor: 2 };
/** Enough to scroll through sign-agreement's longest text, a few lines at a time. */
const MAX_STEPS = 40;
/** Raise it when a change in this folder could change an episode's outcome. Baselines must then be saved again. */
const CHECKER_VERSION = 2;
/** The day of the pinned commit. */
const DATE = '2026-04-06T09:00:00Z';

async function openScene(html: string, task: string, seed: number): Promise<Scene> {
  const server = await startEpisodeServer(express().use(express.static(html)), { date: DATE });
  // The episode lives in the tab that it began in, whichever is in front later.
  let tab: Page;
  let goal: string;
  return {
    ...server.firstPage(`/${pageOf(task)}`),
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
    scoreNames: /WOB_\w*(DONE|REWARD)|endEpisode/,
    check: async (ending) => scoreEpisode(task, await statusOf(tab), ending),
    close: server.close,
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

export const miniwob: PublicSuite = {
  source: {
    name: 'miniwob',
    title: 'MiniWoB++',
    url: 'https://github.com/Farama-Foundation/miniwob-plusplus',
    commit: '3f461ffcca7cecd2e84f603c6908ea16a0dfbc0c',
    paths: ['LICENSE', 'miniwob/html/'],
    size: '5 MB',
  },
  checkCopy: findPages,
  load: ({ files }) => loadMiniwob(files),
};
