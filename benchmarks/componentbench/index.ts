// ComponentBench: short tasks on Ant Design, MUI and Mantine widgets. Each page checks itself, and shows a banner.
import { readFileSync } from 'node:fs';
import type { Page } from 'playwright';
import { taskFingerprint } from '../../src/base/fingerprint.js';
import type { CheckResult, Scene, Task, TaskEnd } from '../../src/tasks/task.js';
import { startEpisodeServer } from '../public/episode-server.js';
import type { PublicSuite, SuiteSource } from '../public/suite.js';
import { build } from './build.js';
import { type Catalogue, type CatalogueEntry, catalogueFile, type Version } from './catalogue.js';
import { EXCLUDED } from './excluded.js';
import { hasSucceeded, seedRandomScript, waitUntilDrawn } from './protocol.js';
import { pathOf, siteOf } from './site.js';

/** The published runs' window and step limit. */
export const WINDOW = { viewport: { width: 1280, height: 720 } };
const MAX_STEPS = 20;
/** The day of the pinned commit. */
export const DATE = '2026-04-07T09:00:00Z';
/** Raise it when a change in this folder could change an episode's outcome. Baselines must then be saved again. */
const CHECKER_VERSION = 2;

const source: SuiteSource = {
  name: 'componentbench',
  title: 'ComponentBench',
  url: 'https://github.com/TianchenGuan/ComponentBench',
  commit: '86960adb2c4ca34b6fcb8fdd2b51a6fe465c3f32',
  paths: ['LICENSE', ...build.inputs],
  size: '29 MB',
};

function resultOf(succeeded: boolean, end: TaskEnd): CheckResult {
  if (succeeded) return { pass: true, detail: 'The page showed its success banner.' };
  return end.kind === 'fail'
    ? { pass: false, reason: 'gave-up', detail: `It gave up: ${end.reason}` }
    : { pass: false, reason: 'wrong-state', detail: 'The page had not shown its success banner.' };
}

async function openScene(
  built: string,
  version: Version,
  entry: CatalogueEntry,
  seed: number,
): Promise<Scene> {
  const server = await startEpisodeServer(siteOf(built, [entry]), { date: DATE });
  const firstPage = server.firstPage(pathOf(entry.page.id, version));
  return {
    ...firstPage,
    initScript: `${firstPage.initScript};${seedRandomScript(seed)}`,
    window: WINDOW,
    goal: entry.goal,
    prepare: waitUntilDrawn,
    isOver: inAnyTab,
    // The banner, and the flags and the event that make the page show it.
    scoreNames: /cb-success-banner|data-task-done|\btaskDone\b|BENCH_TASK_DONE|componentbench:task-success/,
    // A success that ended the episode stands, whatever an external agent did to the page before it was stopped.
    check: async (end, page) => resultOf(end.kind === 'over' || (await inAnyTab(page)), end),
    close: server.close,
  };
}

/** A task may open a link in a new tab, while its banner shows in the first. */
async function inAnyTab(front: Page): Promise<boolean> {
  return (await Promise.all(front.context().pages().map(hasSucceeded))).includes(true);
}

export function loadCatalogue(built: string, version: Version): Catalogue {
  return JSON.parse(readFileSync(catalogueFile(built, version), 'utf8')) as Catalogue;
}

export function fingerprintOfTask(site: string, { goal, page }: CatalogueEntry): string {
  return taskFingerprint(CHECKER_VERSION, [], [site, goal, page]);
}

function loadTasks(built: string, version: Version): Task[] {
  const { site, tasks } = loadCatalogue(built, version);
  return tasks
    .filter(({ page }) => !Object.hasOwn(EXCLUDED, page.id))
    .map((entry) => ({
      id: entry.page.id,
      category: entry.family,
      about: entry.name,
      visual: entry.page.scene_context.guidance === 'visual',
      weight: 1,
      maxSteps: MAX_STEPS,
      fingerprint: fingerprintOfTask(site, entry),
      open: (seed) => openScene(built, version, entry, seed),
    }));
}

export const componentBench: PublicSuite = { source, build, load: ({ built }) => loadTasks(built, 'v1') };
export const componentBenchCore: PublicSuite = { source, build, load: ({ built }) => loadTasks(built, 'v2') };
