// Compiles the TypeScript into dist/, file for file, and bundles each `*.entry.ts` to run inside a page.
import { build, stop } from 'esbuild';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildFallbackFont } from './fonts.mjs';
import { bundleAnthropicSdk, copyUsedFiles } from './slim.mjs';
import { filesUnder, fingerprint, root, sourceFiles, stampFile } from './sources.mjs';
import { bundleTestPages } from './test-pages.mjs';

const files = sourceFiles();
// Taken first, so that an edit made during the build causes another.
const inputs = fingerprint(files);
const sources = files.filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'));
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
const testPages = {
  path: join(root, 'dist', 'bundles', 'test-pages.json'),
  text: JSON.stringify(await bundleTestPages()),
};
const built = [
  ...results.flatMap((result) => result.outputFiles),
  ...(await bundleAnthropicSdk()),
  testPages,
];
await stop();
rmSync(stampFile, { force: true });
copyUsedFiles();
await buildFallbackFont();

/** Replaces a file whole, so that a run that is under way never loads half of one. */
function replace({ path, text }) {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}
built.forEach(replace);

const { BUILT_IN_FILE, listBuiltIn } = await import('../dist/src/cli/list.js');
const listing = { path: fileURLToPath(BUILT_IN_FILE), text: JSON.stringify(await listBuiltIn()) };
replace(listing);

const outputs = [...built, listing].map(({ path }) => path);
for (const path of filesUnder(join(root, 'dist')))
  if (path.endsWith('.js') && !outputs.includes(path)) rmSync(path, { force: true });
writeFileSync(stampFile, JSON.stringify({ inputs, outputs }));
