// Bundles the script of each built-in page into one function, for src/tasks/sealed-site.ts.
//
// A bundle exports nothing, so no other script in the page can import its data or its `report`. It reaches its server
// only through the `backend(path, body)` that it is called with.
import { build } from 'esbuild';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { filesUnder, root } from './sources.mjs';

const PAGES = join(root, 'test_pages');
const MODULE_SCRIPT = /<script type="module"(?: src="([^"]+)")?>([^]*?)<\/script>/;
const SERVER_MODULE = /^\/(data|reported|icons\/.+)\.js$/;

const KIT = `export * from './shared/kit.js';
  export const report = (name, detail = {}) => void backend('/events', { name, detail });
  export const ask = async (name, fields = {}) => backend('/api/' + name, fields);`;

/** Resolves a page's imports as its server would. */
const siteImports = (folder) => ({
  name: 'site-imports',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\// }, ({ path }) =>
      SERVER_MODULE.test(path) || path === '/shared/kit.js'
        ? { path, namespace: 'backend' }
        : { path: join(path.startsWith('/shared/') ? PAGES : folder, path) },
    );
    onLoad({ filter: /./, namespace: 'backend' }, ({ path }) => ({
      contents: SERVER_MODULE.test(path) ? `export default backend(${JSON.stringify(path)});` : KIT,
      resolveDir: PAGES,
    }));
  },
});

/** Folder → a page's path → the source of its function. */
export async function bundleTestPages() {
  const sites = {};
  for (const file of filesUnder(PAGES).filter((path) => path.endsWith('.html'))) {
    const [script, source, inline] = MODULE_SCRIPT.exec(readFileSync(file, 'utf8')) ?? [];
    if (!script) continue;
    const folder = dirname(file);
    const { outputFiles } = await build({
      stdin: { contents: source ? `import '${source}';` : inline, resolveDir: folder },
      plugins: [siteImports(folder)],
      bundle: true,
      write: false,
      minify: true,
      format: 'esm',
    });
    const pages = (sites[basename(folder)] ??= {});
    pages[`/${basename(file)}`] = `async (backend) => {'use strict';${outputFiles[0].text}}`;
  }
  return sites;
}
