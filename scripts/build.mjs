// Compiles the TypeScript into dist/, file for file, and bundles each `*.entry.ts` to run inside a page.
import { build } from 'esbuild';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { root, sourceFiles } from './sources.mjs';

const sources = sourceFiles().filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'));
const isEntry = (file) => file.endsWith('.entry.ts');
const shared = { absWorkingDir: root, write: false, logLevel: 'warning', target: 'es2023' };

const results = await Promise.all([
  build({
    ...shared,
    entryPoints: sources.filter((file) => !isEntry(file)),
    outbase: root,
    outdir: join(root, 'dist'),
    format: 'esm',
  }),
  build({
    ...shared,
    entryPoints: sources.filter(isEntry).map((file) => ({ in: file, out: basename(file, '.entry.ts') })),
    outdir: join(root, 'dist', 'bundles'),
    bundle: true,
    minify: true,
    format: 'iife',
  }),
]);

// Replace files whole, so that a run that is under way never loads half of one.
for (const { path, text } of results.flatMap((result) => result.outputFiles)) {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}
