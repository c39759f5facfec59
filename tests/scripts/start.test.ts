import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';

let root;
const at = (file) => join(root, file);
function write(file, content) {
  mkdirSync(dirname(at(file)), { recursive: true });
  writeFileSync(at(file), typeof content === 'string' ? content : JSON.stringify(content));
}
const lock = (version) => ({ packages: { '': {}, 'node_modules/esbuild': { version } } });

// A project of one file, whose npm only writes down how it was called and what it would have installed.
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'routebench with spaces-'));
  cpSync('scripts', at('scripts'), {
    recursive: true,
    filter: (path) => path === 'scripts' || path.endsWith('.mjs'),
  });
  write('package.json', { type: 'module', engines: { node: '>=20.19' } });
  write('package-lock.json', lock('1.0.0'));
  write('src/hello.ts', 'console.log("hello" as string, ...process.argv.slice(2));');
  write('benchmarks/old.ts', 'export {};');
  mkdirSync(at('test_pages'));
  // The build stores what `list` prints.
  write(
    'src/cli/list.ts',
    `export const BUILT_IN_FILE = new URL('listing.json', import.meta.url);
    export const listBuiltIn = () => ({});`,
  );
  write(
    'npm-cli.js',
    `import fs from 'node:fs';
    console.log('npm', process.argv.slice(2).join(' '));
    fs.copyFileSync('package-lock.json', 'node_modules/.package-lock.json');
    if (process.env.BREAK) process.exit(1);`,
  );
  mkdirSync(at('node_modules'));
  mkdirSync(at('node_modules/@anthropic-ai'));
  for (const name of ['esbuild', 'woff2-encoder', '@anthropic-ai/sdk'])
    symlinkSync(resolve('node_modules', name), at(`node_modules/${name}`), 'junction');
  // The font package with no fonts in it, since unpacking them takes seconds.
  write('node_modules/@fontsource-variable/noto-sans-sc/package.json', { version: '1.0.0' });
  write('node_modules/@fontsource-variable/noto-sans-sc/LICENSE', '');
  mkdirSync(at('node_modules/@fontsource-variable/noto-sans-sc/files'));
});
afterEach(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

const start = (env = {}) =>
  spawnSync(process.execPath, [at('scripts/start.mjs'), 'src/hello', '--flag'], {
    encoding: 'utf8',
    env: { ...process.env, npm_execpath: at('npm-cli.js'), ...env },
  });

test('the first start installs and builds, on stderr, and the second does neither', () => {
  expect(start()).toMatchObject({
    stdout: 'hello --flag\n',
    stderr: expect.stringContaining('npm ci --include=dev'),
  });
  const built = statSync(at('dist/build.json')).mtimeMs;
  expect(start()).toMatchObject({ stdout: 'hello --flag\n', stderr: '' });
  expect(statSync(at('dist/build.json')).mtimeMs).toBe(built);
});

test('an edit is built, and output without a source is removed', () => {
  start();
  write('src/hello.ts', 'console.log("edited");');
  rmSync(at('benchmarks/old.ts'));
  expect(start().stdout).toBe('edited\n');
  expect(existsSync(at('dist/benchmarks/old.js'))).toBe(false);
});

test('an install that did not finish is redone from scratch', () => {
  expect(start({ BREAK: '1' })).toMatchObject({ status: 2, stdout: '' });
  expect(start()).toMatchObject({ status: 0, stderr: expect.stringContaining('npm ci') });
});

test('an install by hand is accepted until the lock file changes', () => {
  write('node_modules/.package-lock.json', lock('1.0.0'));
  expect(start().stderr).toBe('');
  write('package-lock.json', lock('2.0.0'));
  expect(start().stderr).toContain('npm install --no-save');
});

test('too old a Node is one sentence', () => {
  write('package.json', { engines: { node: '>=100.2' } });
  expect(start()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^routebench needs Node 100.2 [^\n]*\n$/),
  });
});

test('the lock file names no registry and has the binaries of every platform', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const entries = Object.values(packages);
  const locked = new Set(Object.keys(packages).map((path) => path.split('node_modules/').at(-1)));
  const hosts = entries.flatMap(({ resolved }) => (resolved ? new URL(resolved).host : []));
  expect(hosts.filter((host) => host !== 'registry.npmjs.org')).toEqual([]);
  const optional = entries.flatMap((entry) => Object.keys(entry.optionalDependencies ?? {}));
  expect(optional.filter((name) => !locked.has(name))).toEqual([]);
});
