import { Argument, Command } from 'commander';
import Table from 'cli-table3';
import { chooseTasks, type SuiteOptions } from '../runner/suites.js';
import { plain } from '../base/plain-text.js';
import { addConfigFlag } from './flags/page.js';
import { addSuiteFlags } from './flags/suite.js';

type Listing = Record<string, string>[];
type ListFlags = SuiteOptions & { config?: string; json?: boolean };

const listings = {
  async tasks(flags: SuiteOptions): Promise<Listing> {
    return (await chooseTasks(flags)).map(({ id, category, about }) => ({ task: id, category, about }));
  },
  async routes(flags: ListFlags): Promise<Listing> {
    const [{ GROUPS, routes }, { ownRoutes }, { OWN }] = await Promise.all([
      import('../routes/index.js'),
      import('../config/routes.js'),
      import('../config/find.js'),
    ]);
    const own = await ownRoutes(flags);
    const groups: [string, object[]][] = [...GROUPS, [OWN, own]];
    return [...routes, ...own].map((route) => ({
      route: route.name,
      also: route.aliases?.join(', ') ?? '',
      in: groups.flatMap(([group, members]) => (members.includes(route) ? group : [])).join(', '),
      about: route.about,
    }));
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
