import { readFileSync } from 'node:fs';
import { Argument, Command } from 'commander';
import Table from 'cli-table3';
import type { RouteDefinition } from '../routes/route.js';
import { chooseTasks, type SuiteOptions } from '../runner/suites.js';
import { plain } from '../base/plain-text.js';
import { addConfigFlag } from './flags/page.js';
import { addSuiteFlags } from './flags/suite.js';

type Listing = Record<string, string>[];
type ListFlags = SuiteOptions & { config?: string; json?: boolean };

async function taskRows(flags: SuiteOptions): Promise<Listing> {
  return (await chooseTasks(flags)).map(({ id, category, about }) => ({ task: id, category, about }));
}

function routeRow({ name, aliases = [], about }: RouteDefinition, groups: string[]): Listing[number] {
  return { route: name, also: aliases.join(', '), in: groups.join(', '), about };
}

/** Loading every built-in task and route takes longer than the rest of `list`, so the build saves their rows here. */
export const BUILT_IN_FILE: URL = new URL('built-in-list.json', import.meta.url);
type BuiltIn = Record<'tasks' | 'routes', Listing>;

export async function listBuiltIn(): Promise<BuiltIn> {
  const { GROUPS, routes } = await import('../routes/index.js');
  const groupsOf = (route: RouteDefinition): string[] =>
    [...GROUPS].flatMap(([group, members]) => (members.includes(route) ? group : []));
  return { tasks: await taskRows({}), routes: routes.map((route) => routeRow(route, groupsOf(route))) };
}

const readBuiltIn = (): BuiltIn => JSON.parse(readFileSync(BUILT_IN_FILE, 'utf8')) as BuiltIn;

const listings = {
  async tasks(flags: SuiteOptions): Promise<Listing> {
    return (flags.suite ?? flags.task) === undefined ? readBuiltIn().tasks : taskRows(flags);
  },
  async routes(flags: ListFlags): Promise<Listing> {
    const { findConfig, OWN } = await import('../config/find.js');
    const own = findConfig(flags.config) ? await (await import('../config/routes.js')).ownRoutes(flags) : [];
    return [...readBuiltIn().routes, ...own.map((route) => routeRow(route, [OWN]))];
  },
  async models(): Promise<Listing> {
    const { PROVIDERS } = await import('../models/providers/providers.js');
    return [
      { model: 'mock', key: '', address: 'built in, and the default' },
      ...Object.entries(PROVIDERS).map(([name, { keyVariable = '', urls }]) => ({
        model: `${name}:NAME`,
        key: keyVariable,
        address: urls[0],
      })),
    ];
  },
  async devices(): Promise<Listing> {
    const { allDevices } = await import('../browser/launch/devices.js');
    return allDevices().map(({ name, viewport, deviceScaleFactor, hasTouch }) => ({
      device: name,
      viewport: `${viewport.width}x${viewport.height}`,
      ratio: String(deviceScaleFactor),
      pointer: hasTouch ? 'touch' : 'mouse',
    }));
  },
};
type Kind = keyof typeof listings;

/** The devices are many, and Playwright is slow to load, so they are listed only when asked for. */
const USUAL: Kind[] = ['tasks', 'routes', 'models'];

const WIDTH = 100;

/** The last column takes the width that the others leave, and wraps. */
function render(rows: Listing): string {
  const head = Object.keys(rows[0] ?? {});
  const widths = head
    .slice(0, -1)
    .map((name) => 2 + Math.max(name.length, ...rows.map((row) => row[name]?.length ?? 0)));
  const rest = widths.reduce((left, width) => left - width - 1, WIDTH - 2);
  const table = new Table({
    head,
    colWidths: [...widths, Math.max(rest, 20)],
    wordWrap: true,
    style: { head: [], border: [], compact: true },
  });
  table.push(...rows.map((row) => Object.values(row).map(plain)));
  return table.toString();
}

export const listCommand: Command = addConfigFlag(
  addSuiteFlags(new Command('list')).optionsGroup('Your own routes:'),
)
  .description('List the tasks, routes and models, or the devices')
  .addArgument(new Argument('[kind]', 'only these').choices(Object.keys(listings)))
  .optionsGroup('Output:')
  .option('--json', 'print JSON')
  .action(async (kind: Kind | undefined, { json, ...flags }: ListFlags) => {
    const kinds = kind ? [kind] : USUAL;
    const found = await Promise.all(kinds.map(async (name) => [name, await listings[name](flags)] as const));
    console.log(
      json
        ? JSON.stringify(Object.fromEntries(found), null, 2)
        : found.map(([, rows]) => render(rows)).join('\n'),
    );
  });
