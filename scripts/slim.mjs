// Some packages are large, and only a few of their files are read. Those files are copied to dist/node_modules, where
// built code finds them first, so the package can ship them and need not depend on the rest.
import { build } from 'esbuild';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { filesUnder, readJson, root } from './sources.mjs';

const USED = {
  '@tesseract.js-data/chi_sim': /^(index\.js|4\.0\.0_best_int\/.*)$/,
  '@tesseract.js-data/eng': /^(index\.js|4\.0\.0_best_int\/.*)$/,
  'gpt-tokenizer': /^cjs\/(?!model\/|fixtures\/|(bpeRanks|encoding)\/(?!o200k_base)).*\.js(on)?$/,
  'lucide-static': /^icons\//,
};

export function copyUsedFiles() {
  for (const [name, used] of Object.entries(USED)) {
    const [from, to] = [join(root, 'node_modules', name), join(root, 'dist', 'node_modules', name)];
    const manifest = readJson(join(from, 'package.json'));
    if (!manifest) continue;
    // Its own list of files and its scripts would only mislead npm.
    const { version, license, type, main, exports } = manifest;
    const slim = { name, version, license, type, main, exports, used: used.source };
    if (JSON.stringify(readJson(join(to, 'package.json'))) === JSON.stringify(slim)) continue;

    const draft = `${to}.${process.pid}`;
    mkdirSync(dirname(draft), { recursive: true });
    for (const file of filesUnder(from).map((path) => relative(from, path).replaceAll(sep, '/')))
      if (used.test(file) || /^(LICENSE|README)/.test(file)) cpSync(join(from, file), join(draft, file));
    writeFileSync(join(draft, 'package.json'), JSON.stringify(slim));
    rmSync(to, { recursive: true, force: true });
    // Another build may have got there meanwhile.
    if (existsSync(to)) rmSync(draft, { recursive: true });
    else renameSync(draft, to);
  }
}

/** The files of dist/node_modules/@anthropic-ai/sdk: its client alone, as one module, with the licences of what is in it. */
export async function bundleAnthropicSdk() {
  const name = '@anthropic-ai/sdk';
  const folder = join(root, 'dist', 'node_modules', name);
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    stdin: { contents: `export { BaseAnthropic } from '${name}';`, resolveDir: root },
    outfile: join(folder, 'index.js'),
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'es2023',
    // The CommonJS builds of its dependencies would need `require`.
    mainFields: ['module', 'main'],
    metafile: true,
    write: false,
    logLevel: 'warning',
  });
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const packages = new Set(
    bundled.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const licences = [...packages].flatMap((path) =>
    readdirSync(join(root, path))
      .filter((file) => file.startsWith('LICENSE'))
      .map((file) => `${path}/${file}\n\n${readFileSync(join(root, path, file), 'utf8')}`),
  );
  const { version, license } = readJson(join(root, 'node_modules', name, 'package.json'));
  const manifest = { name, version, license, type: 'module', main: 'index.js' };
  return [
    ...outputFiles,
    { path: join(folder, 'package.json'), text: JSON.stringify(manifest) },
    { path: join(folder, 'LICENSE'), text: licences.join('\n\n') },
  ];
}
