// Shows, with no model, that each ComponentBench page draws its widget and that doing nothing fails.
//
//   npm run prove:componentbench -- --task 'slider*'
//
// Tasks are opened in a run's shuffled order, so the results so far are always a fair sample. Each is appended to a
// file, and a later run skips the tasks that were sound and have not changed.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Command, Option } from 'commander';
import picomatch from 'picomatch';
import type { Page } from 'playwright';
import { messageOf } from '../../src/base/errors.js';
import { parseJson } from '../../src/base/values.js';
import { launchProfile } from '../../src/browser/launch/launch.js';
import { shuffledTasks } from '../../src/records/order.js';
import { startEpisodeServer } from '../public/episode-server.js';
import { installSuite } from '../public/install.js';
import { VERSIONS } from './catalogue.js';
import { EXCLUDED } from './excluded.js';
import { componentBench, DATE, fingerprintOfTask, loadCatalogue, WINDOW } from './index.js';
import { hasSucceeded, seedRandomScript, waitUntilDrawn } from './protocol.js';
import { pathOf, siteOf } from './site.js';

/** How long each page is left alone. Its clock is wound forward, so this costs little real time. */
const IDLE_MS = 60_000;
/** Generous, so that a busy machine is not taken for a broken page. */
const TIMEOUT_MS = 300_000;
const PROGRESS_EVERY = 100;

interface Result {
  id: string;
  fingerprint: string;
  /** Empty if the task is sound. */
  faults: string[];
}

/** Runs in the page. */
function faultsOfPage(): string[] {
  const hasArea = (element: Element): boolean => {
    const { width, height } = element.getBoundingClientRect();
    return width * height > 0 && element.checkVisibility();
  };
  // A dialog is drawn outside `main`.
  const leaves = [...document.querySelectorAll('body *:not(:has(*))')];
  const faults = {
    'draws nothing': !leaves.some(hasArea),
    'shows a placeholder': /🚧|not found\b|not implemented/i.test(document.body.innerText),
    'has a test id': document.querySelector('[data-testid], [data-task-id], [data-reference-id]') !== null,
  };
  return Object.entries(faults).flatMap(([fault, found]) => (found ? fault : []));
}

/** Runs in the page. Playwright's own `clock.runFor` would wind every tab's clock, and be replayed on every later page. */
async function windClock(ms: number): Promise<void> {
  const { __pwClock } = globalThis as unknown as {
    __pwClock: { controller: { runFor(ms: number): Promise<void> } };
  };
  await __pwClock.controller.runFor(ms);
}

async function faultsOfTask(page: Page, url: URL): Promise<string[]> {
  const faults: string[] = [];
  const hasThrown = new Promise((resolve) => page.on('pageerror', resolve));
  page.on('pageerror', (error) => faults.push(`throws ${messageOf(error)}`));
  page.on('request', (request) => {
    const { origin } = new URL(request.url());
    // The one picture that a page takes from another site has a caption, which is all that its task needs.
    if (origin !== url.origin && request.resourceType() !== 'image') faults.push(`asks for ${origin}`);
  });
  page.on('response', (response) => {
    if (response.status() === 404) faults.push(`lacks ${new URL(response.url()).pathname}`);
  });
  try {
    await page.goto(url.href);
    // A page that has thrown may never draw.
    await Promise.race([waitUntilDrawn(page), hasThrown]);
    faults.push(...(await page.evaluate(faultsOfPage)));
    await page
      .evaluate(windClock, IDLE_MS)
      .catch((error: unknown) => faults.push(`throws ${messageOf(error)}`));
    if (await hasSucceeded(page)) faults.push('passes when nothing is done');
    return [...new Set(faults)];
  } finally {
    for (const event of ['pageerror', 'request', 'response']) page.removeAllListeners(event);
  }
}

function readResults(file: string): Map<string, Result> {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  // The last line is cut short if an earlier run was killed.
  const results = lines.flatMap((line) => (parseJson(line) as Result | undefined) ?? []);
  return new Map(results.map((result) => [result.fingerprint, result]));
}

const options = new Command('prove:componentbench')
  .description('Checks that each ComponentBench page draws, and that doing nothing fails.')
  .addOption(new Option('--componentbench-dir <dir>', 'your copy').env('COMPONENTBENCH_DIR'))
  .option('--task <glob>', 'only tasks whose id matches', '*')
  .option('--workers <n>', 'tabs at a time', '3')
  .option(
    '--out <file>',
    'the results so far; delete it to start again',
    'results/runs/componentbench-proof.jsonl',
  )
  .parse()
  .opts<{ componentbenchDir?: string; task: string; workers: string; out: string }>();

const { built } = await installSuite(componentBench, {
  copy: options.componentbenchDir,
  notify: console.error,
});
const isChosen = picomatch(options.task);
const chosen = VERSIONS.flatMap((version) => {
  const { site, tasks } = loadCatalogue(built, version);
  return tasks
    .filter(({ page }) => isChosen(page.id))
    .map((task) => ({
      ...task,
      id: task.page.id,
      category: task.family,
      path: pathOf(task.page.id, version),
      fingerprint: fingerprintOfTask(site, task),
    }));
});
const results = readResults(options.out);
const toProve = shuffledTasks(chosen).filter(
  ({ fingerprint }) => results.get(fingerprint)?.faults.length !== 0,
);
console.error(`${toProve.length} of ${chosen.length} tasks are still to be opened.`);
mkdirSync(dirname(options.out), { recursive: true });

const server = await startEpisodeServer(siteOf(built, chosen), { date: DATE });
// Only a browser with a profile keeps compiled scripts from one page to the next.
const context = await launchProfile({}, { ...WINDOW, ...server.firstPage('/').context });
try {
  context.setDefaultTimeout(TIMEOUT_MS);
  await context.clock.install({ time: DATE });
  await context.addInitScript(seedRandomScript(1));
  const work = async (): Promise<void> => {
    const page = await context.newPage();
    for (let task = toProve.shift(); task; task = toProve.shift()) {
      const { id, fingerprint, path } = task;
      const result = { id, fingerprint, faults: await faultsOfTask(page, new URL(path, server.origin)) };
      results.set(fingerprint, result);
      appendFileSync(options.out, `\n${JSON.stringify(result)}`);
      if (toProve.length % PROGRESS_EVERY === 0) console.error(`${toProve.length} to go`);
    }
  };
  await Promise.all(Array.from({ length: Number(options.workers) }, work));
} finally {
  await context.close();
  await server.close();
}

const played = chosen.filter(({ page }) => !Object.hasOwn(EXCLUDED, page.id));
const faulty = played
  .map(({ fingerprint }) => results.get(fingerprint)!)
  .filter(({ faults }) => faults.length > 0);
for (const { id, faults } of faulty) console.log(`${id}: ${faults.join('; ')}`);
console.log(
  `${played.length - faulty.length} of ${played.length} tasks draw, and fail when nothing is done. ${chosen.length - played.length} more are left out of runs.`,
);
process.exitCode = faulty.length > 0 || played.length === 0 ? 1 : 0;
