// The real coordinator, pool, journal and Redis. Only the playing is left out, so that thousands of episodes are quick.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { noTime } from '../../../src/agent/step.js';
import { readOffers } from '../../../src/extensions/distributed/board.js';
import { consume } from '../../../src/extensions/distributed/consumer.js';
import { Coordinator } from '../../../src/extensions/distributed/coordinator.js';
import { CUT, Line } from '../../../src/extensions/distributed/line.js';
import { Link } from '../../../src/extensions/distributed/link.js';
import { keyOf } from '../../../src/records/episode.js';
import { readJournal } from '../../../src/records/folder.js';
import { plannedEpisodes } from '../../../src/records/run.js';
import { Journal } from '../../../src/runner/journal.js';
import { playAll } from '../../../src/runner/pool.js';
import { scratch } from '../../cli/command.js';
import { infoOf, RESULT } from '../../cli/shards.js';
import { hasRedis, startRedis } from './redis.js';

const cwd = scratch();
const say = () => {};
const image = { width: 1, height: 1, type: 'image/jpeg', data: randomBytes(50_000) };

async function coordinate(redis, name, info) {
  const [folder, { signal }] = [join(cwd, name), new AbortController()];
  const [link, journal] = [await Link.open(redis.url, say), new Journal(folder)];
  onTestFinished(() => link.close());
  journal.begin(info);
  const coordinator = new Coordinator({ link, info, folder, signal, say, browser: '', timeoutMs: 15_000 });
  await coordinator.start();
  const jobs = plannedEpisodes(info).map((key) => ({
    key,
    task: {},
    player: { instructions: () => '' },
    model: { price: () => null },
  }));
  const pool = { jobs, workers: 1000, journal, signal, elsewhere: coordinator.play, onEpisode: say };
  return {
    finished: playAll(pool)
      .then(() => coordinator.close())
      .then(() => readJournal(folder)),
  };
}

/** Joins again whenever its line is cut, until the run is gone. */
async function work(redis, slots, play) {
  const link = await Link.open(redis.url, say);
  for (let offer; (offer = (await readOffers(link))?.[0]);) {
    const line = new Line(link, offer);
    await line.listen();
    await line
      .join({ name: 'worker', slots, browser: '' })
      .then(() => consume(line, slots, async (key) => play(key, line)))
      .catch((error) => expect(error).toBe(line.signal.reason));
    await line.tell('leave', {});
    await line.close();
  }
  link.close();
}

const played = (key) => ({
  episode: { ...key, ...RESULT },
  steps: [{ prompt: '', result: '', image, ms: noTime() }],
});

test.runIf(hasRedis())(
  '5,000 episodes with 250 MB of images pass through a Redis that holds under 20 MB',
  async () => {
    const redis = await startRedis();
    const info = infoOf(
      Array.from({ length: 50 }, (_, at) => `t${at}`),
      50,
    );
    const { finished } = await coordinate(redis, 'big', info);
    const [episodes] = await Promise.all([finished, work(redis, 16, played), work(redis, 16, played)]);
    expect(episodes.map(keyOf).sort()).toEqual(plannedEpisodes(info).map(keyOf).sort());
    const peak = Number(/used_memory_peak:(\d+)/.exec(redis.cli('info', 'memory'))![1]) / 1e6;
    console.log(`Redis's peak: ${peak.toFixed(1)} MB`);
    expect(peak).toBeLessThan(20);
  },
);

test.runIf(hasRedis())('an episode that ends every worker becomes an error, and the run ends', async () => {
  const redis = await startRedis();
  const { finished } = await coordinate(redis, 'poison', infoOf(['poison', 'fine'], 1));
  const play = (key, line) => (
    key.task === 'poison' && key.route === 'text' && line.cut(CUT.left),
    played(key)
  );
  const [episodes] = await Promise.all([finished, work(redis, 1, play)]);
  expect(episodes).toHaveLength(4);
  expect(episodes.filter(({ outcome }) => outcome !== 'pass')).toMatchObject([
    { task: 'poison', route: 'text', outcome: 'error', detail: 'Its worker was lost 5 times.' },
  ]);
});
