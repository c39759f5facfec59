// Builds ComponentBench's site without Next.js, so that none of its server code, telemetry or font downloads runs.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { packageRoot } from '../../src/base/paths.js';
import type { BuildContext, SuiteBuild } from '../public/suite.js';
import { catalogueFile, ONTOLOGY, readCatalogue, taskFolder, VERSIONS } from './catalogue.js';

const ESBUILD = 'esbuild@0.28.2';
const BUNDLER = join(packageRoot, 'dist', 'benchmarks', 'componentbench', 'bundle.js');

/** What the task pages are made from. Tailwind looks through all of `app` and `src/components` for class names. */
const SITE_PATHS = [
  'package.json',
  'package-lock.json',
  'tailwind.config.ts',
  'app',
  'src/components',
  'src/registry',
  'src/runners',
  'src/types',
  'src/utils',
].map((path) => `site/${path}`);

async function run({ files, out, scratch, progress, npm, node }: BuildContext): Promise<void> {
  const site = join(scratch, 'site');
  for (const path of SITE_PATHS)
    await cp(join(files, path), join(scratch, path), { recursive: true, dereference: true });

  progress("Installing the site's packages");
  const manifest = JSON.parse(readFileSync(join(site, 'package.json'), 'utf8')) as {
    dependencies: Record<string, string>;
  };
  delete manifest.dependencies.next;
  writeFileSync(join(site, 'package.json'), JSON.stringify(manifest));
  await npm(['ci'], site);
  // esbuild is kept apart, so that the site's packages stay exactly as its lock file has them.
  writeFileSync(join(scratch, 'package.json'), '{}');
  await npm(['install', ESBUILD], scratch);

  progress('Reading the tasks');
  const { load } = createRequire(join(site, 'package.json'))('js-yaml') as {
    load: (text: string) => unknown;
  };
  for (const version of VERSIONS) {
    const catalogue = readCatalogue(files, version, { sitePaths: SITE_PATHS, parseYaml: load });
    writeFileSync(catalogueFile(out, version), JSON.stringify(catalogue));
  }

  progress('Bundling the pages');
  await node(['node_modules/tailwindcss/lib/cli.js', '-i', 'app/globals.css', '-o', 'globals.css'], site);
  renameSync(join(site, 'globals.css'), join(site, 'app', 'globals.css'));
  await node([BUNDLER, site, scratch, out], site);
}

export const build: SuiteBuild = {
  summary:
    "install its site's packages from npm with scripts off (1 GB, deleted afterwards) and bundle its pages, which takes a few minutes",
  version: 1,
  inputs: [...SITE_PATHS, ONTOLOGY, ...VERSIONS.map(taskFolder)],
  run,
};
