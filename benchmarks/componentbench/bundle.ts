// Turns ComponentBench's Next.js site into static files. `build.ts` runs it in a process of its own, as
//
//   node bundle.js SITE TOOLS OUT
//
// where SITE is a copy of `site/` with its packages installed, and TOOLS has esbuild. Each kind of widget gets one
// script and one stylesheet, so that an episode's fresh browser loads two files and no widget that it does not show.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import type * as Esbuild from 'esbuild';
import { JSX_SOURCE, STAND_INS } from './stand-ins.js';

const [site, tools, out] = process.argv.slice(2) as [string, string, string];
const esbuild = createRequire(join(tools, 'package.json'))('esbuild') as typeof Esbuild;

/** As in `button: dynamic(() => import('@/runners/ButtonTaskRunner'), { ssr: false })`. Some have no key. */
const LAZY_IMPORT = /(?:(\w+): )?dynamic\(\(\) => import\('([^']+)'\), \{ ssr: false \}\)/g;
const MONACO_CDN = /https:\/\/cdn\.jsdelivr\.net\/npm\/monaco-editor@[\d.]+\/min\/vs/g;
const ICON_INDEX =
  /(icons-material.esm.index\.js|tabler-icons-react\.mjs|@ant-design.icons.es.icons.index\.js)$/;
/** esbuild holds all that it links in memory, so the widgets are bundled a few at a time. */
const WIDGETS_AT_ONCE = 10;

const pageFolder = join(site, 'app', 'task', '[taskId]');
const page = readFileSync(join(pageFolder, 'page.tsx'), 'utf8');

const siteWords = new Set(
  readdirSync(join(site, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.tsx?$/.test(path))
    .flatMap((path) => [...new Set(readFileSync(join(site, 'src', path), 'utf8').match(/\b[A-Z]\w*/g))]),
);

/** Writes a copy of the site's task page that shows one kind of widget, and starts by itself. */
function writeEntry(widget: string, runner: string): string {
  const path = join(pageFolder, `${widget}.tsx`);
  writeFileSync(
    path,
    `import '../../layout';
    import Providers from '../../providers';
    import { createRoot } from 'react-dom/client';
    import WidgetRunner from '${runner}';
    ${page.replace(LAZY_IMPORT, (_all, key?: string) => (key ? `${key}: WidgetRunner` : 'undefined'))}
    createRoot(document.getElementById('root')).render(<Providers><TaskPage /></Providers>);`,
  );
  return path;
}

const standIns: Esbuild.Plugin = {
  name: 'stand-ins',
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(${Object.keys(STAND_INS).join('|')})$`) }, ({ path }) => ({
      path,
      namespace: 'stand-in',
    }));
    build.onLoad({ filter: /./, namespace: 'stand-in' }, ({ path }) => ({
      contents: STAND_INS[path],
      resolveDir: site,
    }));
  },
};

/** Cuts each icon set's index down to the names that the site mentions. The rest would triple the time and memory. */
const usedIconsOnly: Esbuild.Plugin = {
  name: 'used-icons-only',
  setup(build) {
    build.onLoad({ filter: ICON_INDEX }, ({ path }) => ({
      contents: readFileSync(path, 'utf8')
        .split('\n')
        .filter((line) => [...line.matchAll(/default as (\w+)/g)].some(([, name]) => siteWords.has(name!)))
        .join('\n'),
    }));
  },
};

const entries = [...page.matchAll(LAZY_IMPORT)].flatMap(([, widget, runner]) =>
  widget ? writeEntry(widget, runner!) : [],
);
if (entries.length === 0) throw new Error("The site's task page lists no widgets.");

for (let first = 0; first < entries.length; first += WIDGETS_AT_ONCE) {
  const { outputFiles } = await esbuild.build({
    absWorkingDir: site,
    entryPoints: entries
      .slice(first, first + WIDGETS_AT_ONCE)
      .map((path) => ({ in: path, out: basename(path, '.tsx') })),
    outdir: join(out, 'widgets'),
    write: false,
    bundle: true,
    minify: true,
    legalComments: 'none',
    logLevel: 'error',
    alias: { '@': './src' },
    define: { 'process.env.NODE_ENV': '"production"' },
    tsconfigRaw: { compilerOptions: { jsx: 'react-jsx', jsxImportSource: JSX_SOURCE } },
    plugins: [standIns, usedIconsOnly],
  });
  for (const { path, text } of outputFiles) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text.replace(MONACO_CDN, '/monaco/vs'));
  }
}
cpSync(join(site, 'node_modules', 'monaco-editor', 'min'), join(out, 'monaco'), { recursive: true });
await esbuild.stop();
