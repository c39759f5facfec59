import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readText } from '../../src/base/files.js';
import { FILES } from '../../src/records/files.js';
import { readJournal } from '../../src/records/folder.js';
import { plannedEpisodes } from '../../src/records/run.js';
import type { Trial } from '../speed/timing.js';
import { node, routebench } from './command.js';
import { INSTANT_MODEL } from './instant-model.js';
import { BUTTON, ordersPage, writeSuite } from './pages.js';
import { mustHold, type Row, type Stage } from './row.js';
import { play, storedRun, writeCopies } from './stored-runs.js';

const HEADLINE_ROUTES = 3;
const SHARDS = 4;

/** A command that must print `words`. */
function printing(words: string, ...args: string[]): Trial {
  const timed = async (): Promise<void> =>
    mustHold((await routebench(...args)).includes(words), `${args.join(' ')} to print "${words}"`);
  return () => Promise.resolve(timed);
}

/** A command that must fill a new folder with that many episodes. */
function filling(episodes: number, stage: Stage, ...args: string[]): Trial {
  return () => {
    const out = stage.fresh('out');
    return Promise.resolve(async () => {
      await routebench(...args, '--out', out);
      return () => {
        mustHold(readJournal(out).length >= episodes, `${episodes} episodes from ${args.join(' ')}`);
        rmSync(out, { recursive: true });
      };
    });
  };
}

const suiteOf = (tasks: number, stage: Stage): Promise<string> =>
  stage.once(`suite ${tasks}`, () => writeSuite(tasks, stage));

const replaying =
  (...flags: string[]): Row['prepare'] =>
  async (episodes, stage) => {
    const suite = await suiteOf(episodes / HEADLINE_ROUTES, stage);
    const { folder } = await stage.once(`to replay ${episodes}`, () =>
      play(stage, '--suite', suite, '--model', INSTANT_MODEL, '--base-url', stage.baseUrl),
    );
    return filling(episodes, stage, 'run', '--replay', folder, ...flags);
  };

/** All but the last episode of a long run. Each sample starts from the same journal. */
async function resuming(episodes: number, stage: Stage): Promise<Trial> {
  const suite = await suiteOf(10, stage);
  const sample = await stage.once('to resume', () => play(stage, '--suite', suite, '--route', 'text'));
  const { settings, tasks } = sample.info;
  const info = { ...sample.info, settings: { ...settings, seeds: episodes / tasks.length } };
  const folder = writeCopies(stage.fresh('stopped'), sample, info, plannedEpisodes(info).slice(0, -1));
  const journal = readText(join(folder, FILES.journal));
  return () => {
    writeFileSync(join(folder, FILES.journal), journal);
    return printing(`/${episodes}`, 'run', '--resume', folder)();
  };
}

async function opening(tasks: number, stage: Stage): Promise<Trial> {
  const folder = await storedRun(stage, { episodes: tasks * 8, routes: 8, seeds: 1 });
  await routebench('report', folder);
  const browser = await stage.browser();
  return async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    const page = await browser.newPage();
    return async () => {
      await page.goto(pathToFileURL(join(folder, FILES.report)).href);
      await page.waitForFunction('document.querySelector(".chart svg") && document.querySelector(".cell")');
    };
  };
}

/** `stored` is the number of episodes in a small stored run. */
export function commandRows(stored: number): Row[] {
  const size = { small: stored, unit: 'episode' };
  const played = { small: 2 * HEADLINE_ROUTES, unit: 'episode' };
  const byRoutes = (routes: number): Row[] => [
    {
      name: `compare:${routes}`,
      what: `compare, two folders of ${routes} routes`,
      size,
      prepare: async (episodes, stage) => {
        const base = await storedRun(stage, { episodes, routes });
        const next = await storedRun(stage, { episodes, routes, luck: 'rerun' });
        return printing('Baseline → this run', 'compare', base, next);
      },
    },
    {
      name: `report:${routes}`,
      what: `report, ${routes} routes with traces`,
      size,
      prepare: async (episodes, stage) =>
        printing('Passed by category', 'report', await storedRun(stage, { episodes, routes })),
    },
  ];
  return [
    {
      name: 'node',
      what: 'Bare Node start-up (the floor)',
      prepare: () => () => Promise.resolve(async () => void (await node(['-e', '']))),
    },
    { name: 'help', what: '--help', prepare: () => printing('Usage', '--help') },
    { name: 'list', what: 'list', prepare: () => printing('sign-in', 'list') },
    {
      name: 'load',
      what: 'list tasks --suite, from YAML',
      size: { small: 100, unit: 'task' },
      prepare: async (tasks, stage) =>
        printing(`orders-${tasks}`, 'list', 'tasks', '--suite', await suiteOf(tasks, stage)),
    },
    {
      name: 'observe',
      what: 'observe --scope page',
      size: { small: 100, unit: 'table row' },
      slow: true,
      prepare: (rows, stage) => {
        const file = `${stage.fresh('orders')}.html`;
        writeFileSync(file, ordersPage(rows, stage.seed));
        return printing(BUTTON, 'observe', file, '--scope', 'page');
      },
    },
    {
      name: 'run',
      what: 'run, on the mock',
      size: played,
      slow: true,
      prepare: async (episodes, stage) =>
        filling(episodes, stage, 'run', '--suite', await suiteOf(episodes / HEADLINE_ROUTES, stage)),
    },
    { name: 'replay:prompts', what: 'run --replay', size: played, slow: true, prepare: replaying() },
    {
      name: 'replay:targets',
      what: 'run --replay --match targets',
      size: played,
      slow: true,
      prepare: replaying('--match', 'targets'),
    },
    {
      name: 'verify',
      what: 'verify, on one seed',
      size: { small: 2, unit: 'task' },
      slow: true,
      prepare: async (tasks, stage) =>
        printing(`Verified ${tasks} of`, 'verify', '--seeds', '1', '--suite', await suiteOf(tasks, stage)),
    },
    {
      name: 'resume',
      what: 'run --resume, with one left',
      size: { ...size, small: 500 },
      slow: true,
      prepare: resuming,
    },
    ...[HEADLINE_ROUTES, 8].flatMap(byRoutes),
    {
      name: 'merge',
      what: `merge, ${SHARDS} shards with images`,
      size,
      slow: true,
      prepare: async (episodes, stage) => {
        const shards = Array.from({ length: SHARDS }, (_, before) =>
          storedRun(stage, {
            episodes,
            routes: HEADLINE_ROUTES,
            shard: { index: before + 1, count: SHARDS },
          }),
        );
        return filling(episodes, stage, 'merge', ...(await Promise.all(shards)));
      },
    },
    {
      name: 'open',
      what: 'Opening report.html, 8 routes',
      size: { small: 300, unit: 'task' },
      prepare: opening,
    },
  ];
}
