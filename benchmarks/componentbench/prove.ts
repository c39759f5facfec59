// Shows, with no model, that each ComponentBench page draws its widget and that doing nothing fails.
//
//   npm run prove:componentbench -- --task 'slider*'
//
// A widget's tasks share one tab, so that its script is fetched and compiled once. Each result is appended to a file,
// and a later run skips the tasks that are there and have not changed.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Command, Option } from 'commander';
import PQueue from 'p-queue';
import picomatch from 'picomatch';
import type { Browser } from 'playwright';
import { messageOf } from '../../src/base/errors.js';
import { parseJson } from '../../src/base/values.js';
import { launchBrowser } from '../../src/browser/launch/launch.js';
import { startEpisodeServer } from '../public/episode-server.js';
import { installSuite } from '../public/install.js';
import { type CatalogueEntry, VERSIONS } from './catalogue.js';
import { EXCLUDED } from './excluded.js';
import { componentBench, DATE, fingerprintOfTask, loadCatalogue, WINDOW } from './index.js';
import { hasSucceeded, seedRandomScript, waitUntilDrawn } from './protocol.js';
import { pathOf, siteOf } from './site.js';

/** How long each page is left alone. Its clock is wound forward, so this costs little real time. */
const IDLE_MS = 60_000;
/** Generous, so that a busy machine is not taken for a broken page. */
const TIMEOUT_MS = 300_000;

interface Result {
  id: string;
  fingerprint: string;
  /** Empty if the task is sound. */
  faults: string[];
}

/** Runs in the page. */
function faultsOfPage(): string[] {
  const main = document.querySelector('main');
  const hasArea = (element: Element): boolean => {
    const { width, height } = element.getBoundingClientRect();
    return width * height > 0 && element.checkVisibility();
  };
  const leaves = [...document.querySelectorAll('main *:not(:has(*))')];
  const faults = {
    'draws nothing': !leaves.some(hasArea),
    'shows a placeholder': /🚧|not found\b|not implemented/i.test(main?.innerText ?? ''),
    'has a test id': document.querySelector('[data-testid], [data-task-id], [data-reference-id]') !== null,
  };
  return Object.entries(faults).flatMap(([fault, found]) => (found ? fault : []));
}

async function proveWidget(
  browser: Browser,
  built: string,
  tasks: (CatalogueEntry & { path: string; fingerprint: string })[],
  record: (result: Result) => void,
): Promise<void> {
  const server = await startEpisodeServer(siteOf(built, tasks), { date: DATE });
  const context = await browser.newContext({ ...WINDOW, ...server.firstPage('/').context });
  try {
    context.setDefaultTimeout(TIMEOUT_MS);
    await context.clock.install({ time: DATE });
    await context.addInitScript(seedRandomScript(1));
    const page = await context.newPage();
    let seen: string[] = [];
    let threw = (): void => {};
    page.on('pageerror', (error) => {
      seen.push(`throws ${messageOf(error)}`);
      threw();
    });
    page.on('request', (request) => {
      if (/^https?:/.test(request.url()) && !request.url().startsWith(`${server.origin}/`))
        seen.push(`asks for ${new URL(request.url()).origin}`);
    });
    page.on('response', (response) => {
      if (response.status() === 404) seen.push(`lacks ${new URL(response.url()).pathname}`);
    });
    for (const { page: fields, path, fingerprint } of tasks) {
      seen = [];
      const hasThrown = new Promise<void>((resolve) => (threw = resolve));
      await page.goto(server.origin + path);
      // A page that has thrown may never draw.
      await Promise.race([waitUntilDrawn(page), hasThrown]);
      const faults = await page.evaluate(faultsOfPage);
      await page.clock.runFor(IDLE_MS).catch((error: unknown) => faults.push(`throws ${messageOf(error)}`));
      if (await hasSucceeded(page)) faults.push('passes when nothing is done');
      record({ id: fields.id, fingerprint, faults: [...new Set([...faults, ...seen])] });
    }
  } finally {
    await context.close();
    await server.close();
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
  .option('--workers <n>', 'widgets at a time', '4')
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
      path: pathOf(task.page.id, version),
      fingerprint: fingerprintOfTask(site, task),
    }));
});
const results = readResults(options.out);
const toProve = chosen.filter(({ fingerprint }) => !results.has(fingerprint));
console.error(`${toProve.length} of ${chosen.length} tasks are still to be opened.`);
mkdirSync(dirname(options.out), { recursive: true });

const browser = await launchBrowser();
try {
  const widgets = [...new Set(toProve.map(({ page }) => page.canonical_type))];
  await new PQueue({ concurrency: Number(options.workers) }).addAll(
    widgets.map((widget) => async () => {
      const tasks = toProve.filter(({ page }) => page.canonical_type === widget);
      await proveWidget(browser, built, tasks, (result) => {
        results.set(result.fingerprint, result);
        appendFileSync(options.out, `\n${JSON.stringify(result)}`);
      });
      console.error(`${widget}: ${tasks.length} opened`);
    }),
  );
} finally {
  await browser.close();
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
