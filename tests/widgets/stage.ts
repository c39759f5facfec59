// Opens a page that is built on a real widget library. For slow tests only, since the first use installs the libraries.
//
//   const { driver, spot, state } = await openWidget('monaco', { text: 'old' });
//
// A page is a file in test_widgets/pages. Its default export draws the widget, and returns a function that asks the
// library itself what the widget holds.
import { build } from 'esbuild';
import express from 'express';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { beforeAll, onTestFinished } from 'vitest';
import { ensureDependencies } from '../../scripts/dependencies.mjs';
import { root } from '../../scripts/sources.mjs';
import { open } from '../browser/actions/stage.js';

const PACKAGE = 'test_widgets';
const INSTALL_LIMIT_MS = 10 * 60_000;

beforeAll(() => ensureDependencies(PACKAGE), INSTALL_LIMIT_MS);

const bundles = new Map<string, Promise<Record<string, string>>>();

/** A page's script and styles, by their extensions. */
async function bundle(name: string) {
  const { outputFiles } = await build({
    absWorkingDir: join(root, PACKAGE),
    entryPoints: [`./pages/${name}`],
    bundle: true,
    globalName: 'widget',
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"' },
    outdir: 'unwritten',
    write: false,
  });
  return Object.fromEntries(outputFiles.map(({ path, text }) => [extname(path), text]));
}

/** Serves a page for one test, and gives its address. `options` go to the page's default export. */
export async function serveWidget(name: string, options = {}) {
  if (!bundles.has(name)) bundles.set(name, bundle(name));
  const files = await bundles.get(name)!;
  const html = `<!doctype html><title>${name}</title><link rel="stylesheet" href="/page.css">
    <main style="width: 700px"></main><button>Save</button><script src="/page.js"></script>
    <script>mounted = widget.default(document.querySelector('main'), ${JSON.stringify(options).replaceAll('<', '\\u003c')})</script>`;
  const server = express()
    .get('/', (_, response) => response.send(html))
    .get('/page.js', (_, response) => response.type('js').send(files['.js']))
    .get('/page.css', (_, response) => response.type('css').send(files['.css'] ?? ''))
    // Monaco loads its languages and workers as it needs them.
    .use('/monaco', express.static(join(root, PACKAGE, 'node_modules/monaco-editor/min')))
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Gives what `open` gives, and `state()`, which is what the library says that the widget holds. */
export async function openWidget(name: string, options = {}, runtimeOptions = {}) {
  const location = await serveWidget(name, options);
  const opened = await open(
    { '/': (_, response) => response.writeHead(302, { location }).end() },
    runtimeOptions,
  );
  const state = () => opened.page.evaluate('(async () => (await mounted)())()');
  await state();
  await opened.driver.settle();
  return { ...opened, state };
}
