import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRun, readTrace } from '../../src/records/folder.js';
import { expectEachOnce, isEpisode, launch, machine, model } from '../extensions/distributed/set-up.js';
import { scratch } from './command.js';
import { infoOf, writeShards } from './shards.js';

const cwd = scratch();
const TIMES = /ms$|^(startedAt|folder|bill|gate)$|latency|seconds|timed|time$/i;
const timeless = (value) =>
  JSON.parse(JSON.stringify(value, (name, each) => (TIMES.test(name) ? undefined : each)));

function contentOf(folder) {
  const { info, episodes } = readRun(folder);
  const traces = episodes.map((episode) => readTrace(folder, episode));
  const images = traces.map(({ steps }, at) =>
    steps.map(({ image }) => image && readFileSync(join(folder, episodes[at].trace, image.file), 'base64')),
  );
  return timeless({ info, episodes, traces, images });
}

test('a merged run equals the unsharded one in records, traces, figures, baseline, gate and replay', async () => {
  const server = await model();
  const home = machine(cwd, 'equal', 2, (index) => (index === 1 ? { check: { text: 'Never' } } : {}));
  const command = (...args) => launch(home, args).done;
  const run = (...args) => command('run', ...server.flags, '--route', 'text,vision', '--seeds', '2', ...args);
  const whole = await run('--out', 'whole', '--save-baseline', 'whole.json', '--json');
  // The fifth has nothing to play.
  for (const index of [1, 2, 3, 4, 5]) {
    const { code, stderr } = await run('--shard', `${index}/5`, '--out', `shards/${index}`);
    expect(code, stderr).toBe(0);
  }
  const gate = ['--baseline', 'whole.json', '--save-baseline', 'merged.json'];
  const merged = await command('merge', 'shards', '--out', 'merged', '--json', ...gate);

  expect([whole.code, merged.code], merged.stderr).toEqual([0, 0]);
  expect(contentOf(join(home, 'merged'))).toEqual(contentOf(join(home, 'whole')));
  // The command that would settle a verdict names the run's own folder.
  const expected = whole.stdout.replaceAll('--resume whole', '--resume merged');
  expect(timeless(JSON.parse(merged.stdout))).toEqual(timeless(JSON.parse(expected)));
  expect(JSON.parse(merged.stdout).gate.comparison.verdict).toBe('pass');
  const baseline = (name) => timeless(JSON.parse(readFileSync(join(home, name), 'utf8')));
  expect(baseline('merged.json')).toEqual(baseline('whole.json'));

  const calls = server.requests.length;
  expect((await command('run', '--replay', 'merged', '--out', 'replayed')).code).toBe(0);
  expect((await command('run', '--replay', 'shards/2', '--out', 'replayed-2')).code).toBe(0);
  expect(contentOf(join(home, 'replayed')).traces).toEqual(contentOf(join(home, 'whole')).traces);
  expect(server.requests).toHaveLength(calls);
});

test('shards together spend one budget; a shard resumes as itself, and a merged run plays only what is left', async () => {
  const server = await model();
  const home = machine(cwd, 'budget', 4);
  const command = (...args) => launch(home, args).done;
  const shard = (index, ...args) =>
    command(
      'run',
      ...server.flags,
      '--route',
      'text',
      '--seeds',
      '3',
      '--shard',
      `${index}/2`,
      '--out',
      `shards/${index}`,
      ...args,
    );
  const refused = await shard(1, '--save-baseline', 'part.json');
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringMatching(/give --save-baseline to merge/)]);
  expect(existsSync(join(home, 'shards'))).toBe(false);

  for (const index of [1, 2]) expect((await shard(index, '--budget', '6k')).code).toBe(3);
  expect(server.requests.filter(isEpisode).length).toBeGreaterThan(0);
  expect(server.totals.input + server.totals.output).toBeLessThanOrEqual(6000);

  expect((await command('run', '--resume', 'shards/1', '--shard', '2/2')).stderr).toMatch(/is shard 1\/2/);
  expect((await command('run', '--resume', 'shards/1', '--budget', '1M')).code).toBe(0);
  expect(readRun(join(home, 'shards/1')).episodes).toHaveLength(6);
  const merged = await command('merge', 'shards', '--out', 'merged');
  expect([merged.code, merged.stderr]).toEqual([3, expect.stringMatching(/Unfinished: shard 2\/2/)]);
  const { code, stdout } = await command('run', '--resume', 'merged', '--json');
  expect([code, JSON.parse(stdout).bill.calls]).toEqual([0, server.requests.length]);
  expectEachOnce(join(home, 'merged'), { afterErrors: true });
  expect(server.requests.filter(isEpisode)).toHaveLength(12 * 2);
});

test('tasks that share a backend stay in one shard, unless each shard has its own', async () => {
  const home = machine(cwd, 'shared', 2, () => ({ shares: 'shop' }));
  const plan = async (...args) =>
    (
      await launch(home, [
        'run',
        '--suite',
        'tasks.json',
        '--model',
        'openai:tiny',
        '--base-url',
        url,
        '--route',
        'text',
        '--dry-run',
        ...args,
      ]).done
    ).stdout;
  const { url } = await model();
  expect(await plan('--shard', '2/2')).toMatch(/2 of the run's 2 episodes[^]*--own-back-end/);
  expect(await plan('--shard', '2/2', '--own-back-end')).toMatch(/1 of the run's 2 episodes/);
});

test('the matrix in the docs merges, and passes the gate', async () => {
  const docs = readFileSync('docs/reference/large-runs.md', 'utf8');
  const [shard, merge] = [
    /npm run bench -- (.*matrix\.shard.*)/,
    /npm run -s routebench -- (merge .*GITHUB.*)/,
  ].map((pattern) => pattern.exec(docs)![1]);
  const home = machine(cwd, 'matrix');
  const few = ['--task', 'planted-instructions,new-tab'];
  const words = (line) => line.replace('"$GITHUB_STEP_SUMMARY"', 'summary.md').split(' ');
  writeFileSync(join(home, 'summary.md'), '');
  await launch(home, ['run', '--route', 'all', ...few, '--save-baseline', 'results/baseline.json']).done;
  for (const index of ['1', '2', '3', '4']) {
    const line = shard
      .replaceAll('${{ matrix.shard }}', index)
      .replace('--out shard', `--out shards/shard-${index}`);
    expect((await launch(home, ['run', ...words(line), ...few]).done).code).toBe(0);
  }
  const { code, stderr } = await launch(home, words(merge)).done;
  expect(code, stderr).toBe(0);
  expect(readFileSync(join(home, 'summary.md'), 'utf8')).not.toBe('');
});

test('5,000 episodes merge whole', async () => {
  writeShards(
    join(cwd, 'many'),
    infoOf(
      Array.from({ length: 50 }, (_, at) => `t${at}`),
      50,
    ),
    10,
  );
  expect((await launch(cwd, ['merge', 'many', '--out', 'five-thousand']).done).code).toBe(0);
  expect(readRun(join(cwd, 'five-thousand')).episodes).toHaveLength(5000);
});
