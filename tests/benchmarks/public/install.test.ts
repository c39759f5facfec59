import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { cacheFolder } from '../../../benchmarks/public/cache.js';
import { installSuite } from '../../../benchmarks/public/install.js';
import { packageRoot } from '../../../src/base/paths.js';
import { routebench, scratch } from '../../cli/command.js';

const root = scratch();
const repository = join(root, 'repository');
const ADDRESS = 'https://example.invalid/widgets';

function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args], {
    cwd: repository,
    encoding: 'utf8',
  }).trim();

function commitFiles(files) {
  write(repository, files);
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '-m', 'Change the files');
  return git('rev-parse', 'HEAD');
}

const pinned = commitFiles({ 'pages/a.txt': 'pinned\n', 'pages/film.gif': 'large', 'docs/pages/b.txt': 'b' });
commitFiles({ 'pages/a.txt': 'later\n' });
git('config', 'uploadpack.allowFilter', 'true');
git('config', 'uploadpack.allowAnySHA1InWant', 'true');

const source = {
  name: 'widgets',
  title: 'Widgets',
  url: ADDRESS,
  commit: pinned,
  paths: ['pages/', '!pages/*.gif'],
  size: '1 MB',
};
const shout = async ({ files, out }) =>
  writeFileSync(join(out, 'a.txt'), readFileSync(join(files, 'pages/a.txt'), 'utf8').toUpperCase());
const suiteWith = (run = shout) => ({
  source,
  build: { summary: 'shout its pages', version: 1, inputs: ['pages'], run },
  load: () => [],
});

/** Git's own way to send an address elsewhere. It may use no protocol but `file`. */
const redirect = (address, folder) => ({
  GIT_ALLOW_PROTOCOL: 'file',
  GIT_CONFIG_GLOBAL: join(root, 'no-settings'),
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: `url.${pathToFileURL(folder)}.insteadOf`,
  GIT_CONFIG_VALUE_0: address,
});
const stubEnv = (env) => Object.entries(env).forEach(([name, value]) => vi.stubEnv(name, value));
const cached = () => readdirSync(cacheFolder()).filter((name) => !name.endsWith('.lock'));
const listing = (folder) => readdirSync(folder, { recursive: true }).sort();

beforeEach(() => {
  stubEnv({ ROUTEBENCH_CACHE_DIR: mkdtempSync(join(root, 'cache ')), ...redirect(ADDRESS, repository) });
});
afterEach(() => vi.unstubAllEnvs());

test('the first use says what it will do and gets only the wanted paths of the pinned commit', async () => {
  const said = [];
  const { files, built } = await installSuite(suiteWith(), { notify: (line) => said.push(line) });
  expect(said.join('\n')).toMatch(/fetch 1 MB.*shout its pages.*\n.*example\.invalid\/widgets/);
  expect(listing(files)).toEqual(['pages', join('pages', 'a.txt')]);
  expect(readFileSync(join(built, 'a.txt'), 'utf8')).toBe('PINNED\n');
});

test('a later use needs no network, builds nothing and says nothing', async () => {
  const first = await installSuite(suiteWith());
  stubEnv(redirect(ADDRESS, join(root, 'nowhere')));
  const [run, notify] = [vi.fn(), vi.fn()];
  expect(await installSuite(suiteWith(run), { notify })).toEqual(first);
  expect([run.mock.calls, notify.mock.calls]).toEqual([[], []]);
});

test("inside a git hook, the user's own repository is left alone", async () => {
  const [head, index] = [git('rev-parse', 'HEAD'), join(root, 'hook-index')];
  stubEnv({ GIT_DIR: join(repository, '.git'), GIT_INDEX_FILE: index });
  await installSuite(suiteWith());
  expect([git('rev-parse', 'HEAD'), git('remote'), existsSync(index)]).toEqual([head, '', false]);
});

test('a repository that cannot be reached leaves no cache, and the command says what to do', async () => {
  const env = redirect('https://github.com/TianchenGuan/ComponentBench', join(root, 'nowhere'));
  const { code, stderr } = await routebench(root, ['list', 'tasks', '--suite', 'componentbench'], {
    ...env,
    ROUTEBENCH_CACHE_DIR: process.env.ROUTEBENCH_CACHE_DIR,
    COMPONENTBENCH_DIR: '',
  });
  expect(code).toBe(2);
  expect(stderr).toMatch(/Could not fetch ComponentBench \(fatal: .*nowhere.*--componentbench-dir\.\n$/);
  expect(cached()).toEqual([]);
});

test('a build that fails names its cause and leaves no part of itself', async () => {
  const failing = suiteWith(async (context) => {
    await shout(context);
    await context.node(['-e', 'throw new Error("out of ink")'], context.scratch);
  });
  await expect(installSuite(failing)).rejects.toThrow(/Could not set up Widgets \(Error: out of ink\)/);
  expect(cached()).toEqual([expect.stringMatching(/^widgets-files-\w+$/)]);
});

test("a package's install script does not run", async () => {
  const manifest = { scripts: { postinstall: `node -e "require('fs').writeFileSync('ran', '')"` } };
  const { built } = await installSuite(
    suiteWith(({ out, npm }) =>
      npm(['install', '--offline'], write(out, { 'package.json': JSON.stringify(manifest) })),
    ),
  );
  expect(listing(built)).toEqual(['package-lock.json', 'package.json']);
});

test('two uses at once build once, and both get the whole result', async () => {
  const run = vi.fn(shout);
  const [one, other] = await Promise.all([installSuite(suiteWith(run)), installSuite(suiteWith(run))]);
  expect(one).toEqual(other);
  expect(run).toHaveBeenCalledTimes(1);
  expect(cached()).toHaveLength(2);
});

test('a copy is never written to, and is built again when it changes', async () => {
  const copy = write(join(root, 'copy'), { 'pages/a.txt': 'mine' });
  const before = listing(copy);
  await installSuite(suiteWith(), { copy });
  write(copy, { 'pages/a.txt': 'edit' });
  const { built } = await installSuite(suiteWith(), { copy });
  expect(readFileSync(join(built, 'a.txt'), 'utf8')).toBe('EDIT');
  expect(listing(copy)).toEqual(before);
});

test.each([
  [join(root, 'typo'), /does not exist; give --widgets-dir a clone/],
  [root, /has no pages; give --widgets-dir a clone/],
])('the folder %s is refused', (copy, message) =>
  expect(installSuite(suiteWith(), { copy })).rejects.toThrow(message),
);

/** Starts a set-up in another process, and resolves once its build has written half of its result. */
async function halfBuilt() {
  const install = pathToFileURL(join(packageRoot, 'dist/benchmarks/public/install.js'));
  const script = `
    import { writeFileSync } from 'node:fs';
    import { installSuite } from ${JSON.stringify(install)};
    const suite = ${JSON.stringify(suiteWith())};
    suite.build.run = ({ out, node }) => {
      writeFileSync(out + '/half', '');
      console.log('building');
      return node(['-e', 'setTimeout(() => {}, 20_000)'], out);
    };
    await installSuite(suite).catch((error) => console.log(error.message));`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script]);
  await once(child.stdout, 'data');
  return child;
}

test.skipIf(process.platform === 'win32')('Ctrl-C removes the draft and says to run again', async () => {
  const child = await halfBuilt();
  child.kill('SIGINT');
  expect(String(await once(child.stdout, 'data'))).toMatch(/Interrupted.*run this again to set up Widgets/);
  expect(cached()).toEqual([expect.stringMatching(/^widgets-files-\w+$/)]);
});

test.skipIf(process.platform === 'win32')(
  'a run waits for another, and takes over when that is killed',
  async () => {
    const child = await halfBuilt();
    const notify = (line) => line.startsWith('Waiting for another run') && child.kill('SIGKILL');
    const { built } = await installSuite(suiteWith(), { notify });
    expect(child.killed).toBe(true);
    expect(listing(built)).toEqual(['a.txt']);
    expect(cached()).toHaveLength(2);
  },
);
