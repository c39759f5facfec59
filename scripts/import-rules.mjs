// The lint rule that keeps the layers apart. Each folder of src/ lists what it may import, dynamic imports included.
import { dirname, relative, resolve, sep } from 'node:path';
import { root } from './sources.mjs';

const PAGE_LAYERS = ['base', 'records', 'browser', 'models', 'actions', 'runtime'];
const CORE = [...PAGE_LAYERS, 'routes', 'agent', 'tasks', 'config', 'report', 'runner'];

/** A folder may name only folders above it in this list, so there can be no cycle. */
const ALLOWED = {
  base: [],
  records: ['base'],
  report: ['base', 'records'],
  browser: ['base'],
  models: ['base', 'records'],
  actions: ['base', 'browser'],
  runtime: ['base', 'records', 'browser', 'actions'],
  routes: PAGE_LAYERS,
  agent: [...PAGE_LAYERS, 'routes'],
  // The mock knows only the request. From the routes it takes the style of the marks that it has to read.
  mock: ['base', 'models', 'routes/marks/style.js'],
  tasks: ['base', 'records', 'browser', 'runtime', 'mock/solution.js'],
  config: ['base', 'records', 'models', 'routes', 'tasks'],
  runner: [...CORE, 'mock/start.js', '../benchmarks'],
  'extensions/library': CORE,
  'extensions/distributed': CORE,
  'extensions/external-agent': [...CORE, 'extensions/distributed/address.js'],
  cli: [...CORE, 'extensions', '../benchmarks'],
  'index.ts': ['config', 'tasks', 'extensions/library'],
};

const isWithin = (path, folder) => `${path}/`.startsWith(`${folder}/`);
const fromSource = (path) => relative(resolve(root, 'src'), path).replaceAll(sep, '/');

const folders = Object.keys(ALLOWED);
for (const [index, folder] of folders.entries()) {
  const later = folders.slice(index + 1).find((each) => ALLOWED[folder].some((path) => isWithin(path, each)));
  if (later) throw new Error(`${folder} may not import ${later}, which is listed below it.`);
}

export const allowedImports = {
  create(context) {
    const file = fromSource(context.filename);
    const folder = folders.find((each) => isWithin(file, each));
    const allowed = folder ? [folder, ...ALLOWED[folder]] : [];

    function check({ source }) {
      if (!String(source?.value).startsWith('.')) return;
      const target = fromSource(resolve(dirname(context.filename), source.value));
      if (allowed.some((path) => isWithin(target, path))) return;
      context.report({
        node: source,
        message: `${file} may not import ${target}; see scripts/import-rules.mjs.`,
      });
    }
    return { 'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': check };
  },
};
