import { Argument, Command } from 'commander';
import Table from 'cli-table3';
import { plain } from '../report/plain.js';
import { addSuiteFlags, chooseTasks, type SuiteFlags } from './suite-flags.js';

type Listing = Record<string, string>[];

const listings = {
  async tasks(flags: SuiteFlags): Promise<Listing> {
    return (await chooseTasks(flags)).map(({ id, category, about }) => ({ task: id, category, about }));
  },
  async routes(): Promise<Listing> {
    const { routes } = await import('../routes/index.js');
    return routes.map(({ name, aliases = [], about }) => ({ route: name, also: aliases.join(', '), about }));
  },
  async models(): Promise<Listing> {
    const { PROVIDERS } = await import('../models/providers.js');
    return [
      { model: 'mock', key: '', address: 'built in, and the default' },
      ...Object.entries(PROVIDERS).map(([name, { keyVariable = '', urls }]) => ({
        model: `${name}:NAME`,
        key: keyVariable,
        address: urls[0],
      })),
    ];
  },
};
type Kind = keyof typeof listings;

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

export const listCommand: Command = addSuiteFlags(new Command('list'))
  .description('List the tasks, routes and models')
  .addArgument(new Argument('[kind]', 'only these').choices(Object.keys(listings)))
  .optionsGroup('Output:')
  .option('--json', 'print JSON')
  .action(async (kind: Kind | undefined, { json, ...flags }: SuiteFlags & { json?: boolean }) => {
    const kinds = kind ? [kind] : (Object.keys(listings) as Kind[]);
    const found = await Promise.all(kinds.map(async (name) => [name, await listings[name](flags)] as const));
    console.log(
      json
        ? JSON.stringify(Object.fromEntries(found), null, 2)
        : found.map(([, rows]) => render(rows)).join('\n'),
    );
  });
