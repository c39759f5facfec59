// Reads ComponentBench's task files once, during the build, and keeps only what an episode needs. The success
// conditions, the expected path and the description of the scene are dropped here, so nothing can serve them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, UsageError } from '../../src/base/errors.js';
import { fingerprintOf } from '../../src/base/fingerprint.js';

/** The benchmark's names for its full set of tasks, and for its hard core. */
export const VERSIONS = ['v1', 'v2'] as const;
export type Version = (typeof VERSIONS)[number];

export const ONTOLOGY = 'site/src/ontology/ontology.ts';
export const taskFolder = (version: Version): string => `data/tasks_${version}`;
export const catalogueFile = (built: string, version: Version): string =>
  join(built, `tasks-${version}.json`);

/** All that the site's pages read of a task. */
const pageFieldsSchema = z.object({
  id: z.string().regex(/^[\w-]+$/),
  canonical_type: z.string().regex(/^\w+$/),
  implementation_source: z.string(),
  scene_context: z.record(z.string(), z.unknown()),
  ui_copy: z.unknown().optional(),
});
const taskSchema = pageFieldsSchema.extend({ name: z.string(), browsergym_goal: z.string() });
const fileSchema = z.union([
  z.array(taskSchema),
  z.object({ tasks: z.array(taskSchema) }).transform(({ tasks }) => tasks),
]);

export interface CatalogueEntry {
  name: string;
  goal: string;
  /** The benchmark's group of widgets, such as `datetime`. */
  family: string;
  page: z.infer<typeof pageFieldsSchema>;
}

export interface Catalogue {
  /** A hash of the site's source, which holds every task's page and check. */
  site: string;
  tasks: CatalogueEntry[];
}

export interface CatalogueOptions {
  /** The paths of the site's source, from the repository's root. */
  sitePaths: string[];
  /** The site's own parser. One of its files has a quoted text that a stricter parser refuses. */
  parseYaml: (text: string) => unknown;
}

export function readCatalogue(files: string, version: Version, options: CatalogueOptions): Catalogue {
  const ontology = readFileSync(join(files, ONTOLOGY), 'utf8');
  const families = new Map(
    [...ontology.matchAll(/\btype: '(\w+)'.*?\bfamilyId: '(\w+)'/g)].map(([, type, family]) => [
      type,
      family,
    ]),
  );
  const folder = join(files, taskFolder(version));
  const tasks = readdirSync(folder)
    .filter((name) => /^[^.].*\.yaml$/.test(name))
    .sort()
    .flatMap((name) => readTasks(join(folder, name), options.parseYaml))
    .map((task) => ({
      name: task.name,
      goal: task.browsergym_goal.trim(),
      family: families.get(task.canonical_type) ?? task.canonical_type,
      page: pageFieldsSchema.parse(task),
    }));
  const sitePaths = options.sitePaths.map((path) => join(files, path));
  return { site: fingerprintOf(sitePaths, null), tasks };
}

function readTasks(path: string, parseYaml: CatalogueOptions['parseYaml']): z.infer<typeof fileSchema> {
  try {
    return fileSchema.parse(parseYaml(readFileSync(path, 'utf8')));
  } catch (error) {
    const cause = error instanceof z.ZodError ? 'it is not a list of whole tasks' : messageOf(error);
    throw new UsageError(`Cannot read ${path} (${cause}); restore the file, or use another copy.`);
  }
}
