// Real processes that meet in one run folder, or run out of room in it.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../src/base/paths.js';
import { readJournal } from '../../src/records/folder.js';
import {
  expectEachOnce,
  isEpisode,
  KEY,
  launch,
  machine,
  model,
  until,
} from '../extensions/distributed/set-up.js';
import { scratch } from './command.js';

const cwd = scratch();
const FLAGS = ['--route', 'text', '--out', 'run'];

/** A model that holds up the first call for which `when` is true, until it is let go. */
async function holdingModel(when) {
  let letGo;
  const server = await model(
    (request) => !letGo && when(request) && new Promise((resolve) => (letGo = resolve)),
  );
  return { ...server, isHolding: () => until(() => expect(letGo).toBeDefined()), letGo: () => letGo() };
}

test('a second run on the folder leaves the first one its bills, even while that one is suspended', async () => {
  const home = machine(cwd, 'twice', 1);
  const server = await holdingModel(isEpisode);
  const first = launch(home, ['run', ...server.flags, ...FLAGS, '--json']);
  await server.isHolding();
  if (process.platform !== 'win32') first.child.kill('SIGSTOP');
  for (const args of [
    [...server.flags, ...FLAGS],
    ['--resume', 'run'],
  ]) {
    const { code, stderr } = await launch(home, ['run', ...args]).done;
    expect([code, stderr]).toEqual([2, expect.stringContaining('is still writing')]);
  }
  if (process.platform !== 'win32') first.child.kill('SIGCONT');
  server.letGo();
  expect((await first.done).code).toBe(0);
  const { stdout } = await launch(home, ['run', '--resume', 'run', '--json']).done;
  expect(JSON.parse(stdout).bill.calls).toBe(server.requests.length);
}, 180_000);

test.runIf(process.platform === 'linux')(
  'a killed run resumes while its process id is still taken',
  async () => {
    const home = machine(cwd, 'zombie', 1);
    const server = await holdingModel(isEpisode);
    // `sleep` takes the shell's place and never reaps its child, so the killed run stays a zombie.
    const command = [
      process.execPath,
      join(packageRoot, 'dist/src/cli/main.js'),
      'run',
      ...server.flags,
      ...FLAGS,
    ];
    const parent = spawn('sh', ['-c', '"$@" >/dev/null 2>&1 & echo $!; exec sleep 600', 'sh', ...command], {
      cwd: home,
      env: { ...process.env, ROUTEBENCH_API_KEY: KEY },
    });
    onTestFinished(() => void parent.kill());
    const pid = Number(await once(parent.stdout, 'data'));
    await server.isHolding();
    process.kill(pid, 'SIGKILL');

    const { code, stderr } = await launch(home, ['run', '--resume', 'run']).done;
    expect(code, stderr).toBe(0);
    expect(readFileSync(`/proc/${pid}/status`, 'utf8')).toMatch(/^State:\s+Z/m);
    expectEachOnce(join(home, 'run'));
  },
  180_000,
);

const hasPrlimit = spawnSync('prlimit', ['--version']).status === 0;

// A limit on the size of files cuts a write short just as a full disk does, and needs no privilege.
test.runIf(hasPrlimit).each([
  ['no write succeeds', () => 0],
  ['a line of the bills is cut short', (folder) => statSync(join(folder, 'spending.jsonl')).size + 20],
])(
  'when %s, the run says so in a sentence, keeps its records and can be finished',
  async (name, limitOf) => {
    const home = machine(cwd, name, 4);
    const folder = join(home, 'run');
    const server = await holdingModel(() => readJournal(folder).length === 2);
    const run = launch(home, ['run', ...server.flags, ...FLAGS, '--workers', '1']);
    await server.isHolding();
    const [recorded, calls] = [readJournal(folder), server.requests.length];
    expect(spawnSync('prlimit', ['--pid', String(run.child.pid), `--fsize=${limitOf(folder)}`]).status).toBe(
      0,
    );
    server.letGo();

    const { code, stderr } = await run.done;
    expect([code, stderr]).toEqual([3, expect.stringMatching(/\nCannot write run \(.*--resume run\.\n$/)]);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect([readJournal(folder), server.requests.length]).toEqual([recorded, calls]);
    expect((await launch(home, ['run', '--resume', 'run']).done).code).toBe(0);
    expectEachOnce(folder);
  },
  180_000,
);

/** What a script prints when no file may grow past 2,000 bytes. It is given a built module's path, and one more. */
function withSmallFiles(script, module, path) {
  const node = [
    process.execPath,
    '--input-type=module',
    '-e',
    script,
    join(packageRoot, 'dist/src', module),
    path,
  ];
  return spawnSync('prlimit', ['--fsize=2000', ...node], { encoding: 'utf8' }).stdout;
}

test.runIf(hasPrlimit)('a line that does not fit leaves no part of itself in the journal', () => {
  const folder = join(cwd, 'journal');
  const script = `
    const { Journal } = await import(process.argv[1]);
    const journal = new Journal(process.argv[2]);
    journal.begin({});
    for (const goal of ['first', 'x'.repeat(5000), 'third'])
      await journal.add({ episode: { task: 't', route: 'r', model: 'm', goal }, steps: [] }, '').catch(({ code }) => console.log(code));`;
  expect(withSmallFiles(script, 'runner/folder/journal.js', folder)).toBe('EFBIG\n');
  const lines = readFileSync(join(folder, 'episodes.jsonl'), 'utf8').trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).goal)).toEqual(['first', 'third']);
});

test.runIf(hasPrlimit)(
  'a baseline that cannot be saved for lack of room leaves the earlier one whole',
  () => {
    const file = join(cwd, 'baseline.json');
    writeFileSync(file, 'earlier');
    const script = `
    const { replaceOutput } = await import(process.argv[1]);
    try { replaceOutput(process.argv[2], 'x'.repeat(5000)); } catch ({ code }) { console.log(code); }`;
    expect(withSmallFiles(script, 'report/formats/output-file.js', file)).toBe('write-failed\n');
    expect(readFileSync(file, 'utf8')).toBe('earlier');
  },
);
