// Runs a config file, checks each entry of its `routes`, and builds them. A mistake is reported with its line.
import { readText } from '../base/files.js';
import type { RunInfo } from '../records/run.js';
import { GROUPS, namesOf, routes as builtIn } from '../routes/index.js';
import { optionsOf } from '../routes/options.js';
import type { RouteDefinition } from '../routes/route.js';
import { type Variant, vary } from '../routes/custom/variant.js';
import {
  FieldError,
  mistakesInCode,
  locationOf,
  mistakesError,
  type SourceFile,
  suggest,
} from '../base/field-errors.js';
import { importModule, lineFinder, withImports } from '../base/user-modules.js';
import { fingerprintOf } from '../base/fingerprint.js';
import { LOOP_DEFAULTS } from '../records/loop-settings.js';
import { ineffectiveOptions } from './define.js';
import { OWN, shortPath } from './find.js';
import { configSchema, definedRouteSchema, variantSchema } from './schema.js';

/** A route of a config file, with what a run records of it. */
export type ConfigRoute = RouteDefinition & {
  own: NonNullable<RunInfo['ownRoutes']>[string];
  /** Whether it differs from its base in its instructions alone. */
  onlyRewords: boolean;
};

/** Words that `--route` takes for something else. */
const RESERVED_NAMES = [...GROUPS.keys(), OWN, 'agent'];

const has = (entry: unknown, key: string): boolean => entry instanceof Object && key in entry;

async function readConfig(file: string): Promise<SourceFile> {
  const path = shortPath(file);
  const find = lineFinder(readText(file));
  const data = (await importModule(path)).default;
  if (!(data instanceof Object) || Array.isArray(data) || has(data, 'create'))
    throw mistakesError([`${path}: it must have "export default defineConfig({ routes: [...] })".`]);
  const { routes } = data as { routes?: { name?: unknown }[] };
  return {
    path,
    data,
    lineOf: ([key, index, ...rest]) =>
      typeof index === 'number'
        ? find(
            routes?.[index]?.name,
            rest.filter((part) => part !== 'name'),
          )
        : find('', [key!]),
  };
}

/** What is wrong with an entry, given the routes before it. */
function mistakesIn(entry: unknown, earlier: RouteDefinition[]): FieldError[] {
  if (has(entry, 'observe'))
    return [new FieldError([], 'a route with an observe goes inside defineRoute(...).')];
  if (typeof entry === 'string')
    return [new FieldError([], 'list only your own routes here; --route chooses among all.')];
  const mistakes = mistakesInCode(
    has(entry, 'syntax') && !has(entry, 'base') ? definedRouteSchema : variantSchema,
    entry,
  );
  if (mistakes.length > 0) return mistakes;
  const { name, base } = entry as Partial<Variant>;
  const known = earlier.flatMap(namesOf);
  if ([...known, ...RESERVED_NAMES].includes(name!))
    return [new FieldError(['name'], `"${name}" is taken; choose another.`)];
  if (base === undefined) return [];
  const from = earlier.find((route) => namesOf(route).includes(base));
  if (from) return ineffectiveOptions(entry as Variant, from);
  return [
    new FieldError(
      ['base'],
      `no route before this one is called ${JSON.stringify(base)}; ${suggest(base, known)}`,
    ),
  ];
}

/** Runs a config file, and gives its routes. */
export async function loadConfig(file: string): Promise<ConfigRoute[]> {
  const source = await readConfig(file);
  const refuse = (mistakes: FieldError[], within: PropertyKey[] = []): void => {
    if (mistakes.length > 0)
      throw mistakesError(
        mistakes.map(({ field, message }) => `${locationOf(source, [...within, ...field])}: ${message}`),
      );
  };
  refuse(mistakesInCode(configSchema, source.data));
  // A route's functions may use anything in the file or its imports, so all of that goes into its fingerprint.
  const code = fingerprintOf(withImports(file), null);
  const made: ConfigRoute[] = [];
  for (const [index, entry] of (source.data as { routes: (Variant | RouteDefinition)[] }).routes.entries()) {
    const earlier: (RouteDefinition & Partial<ConfigRoute>)[] = [...builtIn, ...made];
    refuse(mistakesIn(entry, earlier), ['routes', index]);
    const from = 'base' in entry ? earlier.find((route) => namesOf(route).includes(entry.base)) : undefined;
    const route = from ? vary(from, entry as Variant) : (entry as RouteDefinition);
    const origin = from ? (from.own?.fingerprint ?? from.name) : code;
    // The loop's options count only where the route sets them: otherwise they are the run's, which records them.
    const options = Object.entries(optionsOf(route))
      .filter(([key]) => key in (route.options ?? {}) || !(key in LOOP_DEFAULTS || key === 'maxImages'))
      .sort();
    const fingerprint = fingerprintOf([], [origin, route.guide, options]);
    const changed = Object.keys(entry).filter((key) => !/^(name|base|about)$/.test(key));
    const onlyRewords = changed.length > 0 && changed.every((key) => key === 'prompt' || key === 'guide');
    made.push({ ...route, own: { base: from?.name, fingerprint }, onlyRewords });
  }
  return made;
}
