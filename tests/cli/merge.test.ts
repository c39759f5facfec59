import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { sharingGroups } from '../../src/runner/backends.js';
import { merge } from '../../src/cli/merge.js';
import { keyOf } from '../../src/records/episode.js';
import { readRun, readTrace } from '../../src/records/folder.js';
import { plannedEpisodes } from '../../src/records/run.js';
import { portionOf } from '../../src/runner/shards/shard.js';
import { expectEachOnce, launch, machine, model } from '../extensions/distributed/set-up.js';
import { scratch } from './command.js';
import { infoOf, writeShards } from './shards.js';

const cwd = scratch();

test('shards from two machines merge into one run, whose budget they split', async () => {
  const server = await model();
  const shards = await Promise.all(
    [1, 2].map((index) => {
      const out = join(cwd, 'downloads', `artifact-${index}`, 'run');
      const flags = ['--route', 'vision', '--budget', '180k', '--shard', `${index}/2`, '--out', out];
      return launch(machine(cwd, `machine-${index}`, 3), ['run', ...server.flags, ...flags]).done;
    }),
  );
  expect(shards.map(({ code, stderr }) => [code, /part of the budget is (\S+)/.exec(stderr)?.[1]])).toEqual([
    [0, '120,000'],
    [0, '60,000'],
  ]);
  const { code, stdout } = await launch(cwd, ['merge', 'downloads', '--out', 'whole', '--json']).done;
  expect([code, JSON.parse(stdout).bill.calls]).toEqual([0, server.requests.length]);
  expect(readRun(join(cwd, 'whole')).episodes).toHaveLength(3);
  expectEachOnce(join(cwd, 'whole'));
});

test('shards hold each episode once, keep a shared backend in one, and their portions come to the whole', () => {
  const backends = fc.array(fc.constantFrom(undefined, 'a', 'b'), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(
      backends,
      fc.integer({ min: 1, max: 12 }),
      fc.integer({ min: 1, max: 3 }),
      (shared, count, seeds) => {
        const tasks = shared.map((backendKey, index) => ({ id: `t${index}`, backendKey }));
        const whole = infoOf(
          tasks.map(({ id }) => id),
          seeds,
        );
        const together = sharingGroups(tasks);
        const parts = Array.from({ length: count }, (_, at) => ({
          ...whole,
          shard: { index: at + 1, count, together },
        }));
        expect(parts.flatMap(plannedEpisodes).map(keyOf).sort()).toEqual(
          plannedEpisodes(whole).map(keyOf).sort(),
        );
        expect(parts.map(portionOf).reduce((a, b) => a + b)).toBeCloseTo(1, 9);
        for (const name of new Set(shared.filter(Boolean))) {
          const uses = ({ task }) => shared[task.slice(1)] === name;
          expect(parts.filter((part) => plannedEpisodes(part).some(uses))).toHaveLength(1);
        }
      },
    ),
    { seed: 1 },
  );
});

describe('merge', () => {
  let home, shards, out, log;
  let tests = 0;
  const edit = (folder, change) => {
    const info = JSON.parse(readFileSync(join(folder, 'run.json'), 'utf8'));
    change(info);
    writeFileSync(join(folder, 'run.json'), JSON.stringify(info));
  };

  beforeEach(() => {
    home = join(cwd, `case-${tests++}`);
    // The first two ids make one file name. The last shard is empty.
    shards = writeShards(join(home, 'shards'), infoOf(['a b', 'a_b', 'c'], 1), 4);
    out = join(home, 'out');
    vi.spyOn(console, 'log').mockImplementation(() => {});
    log = vi.spyOn(console, 'error').mockImplementation(() => {});
    return () => vi.restoreAllMocks();
  });

  test('keeps each trace with its episode, though paths differ by machine and names collide', async () => {
    shards.forEach((folder, at) =>
      edit(folder, (info) => {
        info.settings.auth = `/home/${at}/login.json`;
        info.source = { suite: `/home/${at}/tasks` };
        info.workers = at + 1;
      }),
    );
    mkdirSync(out);
    expect(await merge(shards.toReversed(), { out })).toBe(0);
    const { info, episodes } = readRun(out);
    expect([info.shard, episodes.length]).toEqual([undefined, 6]);
    for (const episode of episodes) expect(readTrace(out, episode).instructions).toBe(keyOf(episode));
  });

  test('keeps the images of the replies that an unfinished shard paid for', async () => {
    writeFileSync(join(shards[1], 'episodes.jsonl'), '');
    mkdirSync(join(shards[1], 'reply-images/episode'), { recursive: true });
    writeFileSync(join(shards[1], 'reply-images/episode/call.json'), '[]');
    await merge(shards, { out });
    expect(readFileSync(join(out, 'reply-images/episode/call.json'), 'utf8')).toBe('[]');
  });

  test('names an unfinished shard, exits 3 and saves no baseline', async () => {
    writeFileSync(join(shards[1], 'episodes.jsonl'), '{"task": "cut sh');
    const saveBaseline = join(home, 'baseline.json');
    expect(await merge(shards, { out, saveBaseline })).toBe(3);
    expect(log.mock.calls.join('\n')).toMatch(/shard 2\/4 \(.*\) lacks 2 scores[^]*--resume .*out/);
    expect([readRun(out).episodes.length, existsSync(saveBaseline)]).toEqual([4, false]);
  });

  test.each([
    ['a missing shard', () => rmSync(shards[3], { recursive: true }), /shard 4\/4 is missing/],
    [
      'a repeated shard',
      () => cpSync(shards[1], `${shards[1]}-again`, { recursive: true }),
      /shard 2\/4 is repeated, in .*2 and .*2-again/,
    ],
    [
      'another setting',
      () => edit(shards[2], (info) => (info.settings.locale = 'de')),
      /shard 3\/4 .* differs .*locale was "en-US" and is now "de"/,
    ],
    [
      'a changed task',
      () => edit(shards[1], (info) => (info.tasks[2].fingerprint = 'x')),
      /shard 2\/4 .*task c has changed/,
    ],
    [
      'another version',
      () => edit(shards[1], (info) => (info.versions.routebench = '9')),
      /routebench was 1 and is now 9/,
    ],
    [
      'another number of shards',
      () => edit(shards[3], (info) => (info.shard.count = 5)),
      /shard 4\/5 .*number of shards/,
    ],
    [
      'another deal',
      () => edit(shards[3], (info) => (info.shard.together = [[]])),
      /shard 4\/4 .*share backends differently/,
    ],
    [
      'a lost trace',
      () => rmSync(join(shards[2], 'traces'), { recursive: true }),
      /3 lacks the trace traces\/c/,
    ],
    [
      'a trace outside its folder',
      () => {
        const journal = join(shards[2], 'episodes.jsonl');
        writeFileSync(journal, readFileSync(journal, 'utf8').replace('"traces/c', '"../1/traces/a_b'));
      },
      /3 lacks the trace \.\./,
    ],
  ])('names %s, and writes nothing', async (_, spoil, message) => {
    spoil();
    await expect(merge([join(home, 'shards')], { out })).rejects.toThrow(message);
    expect(readdirSync(home)).toEqual(['shards']);
  });

  test('never writes over anything', async () => {
    await expect(merge(shards, { out: shards[0] })).rejects.toThrow(/is not empty/);
    expect(readRun(shards[0]).info.shard).toEqual({ index: 1, count: 4 });
  });
});
