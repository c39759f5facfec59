// The real coordinator, pool, journal and Redis. Only the playing is left out, so that thousands of episodes are quick.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { noTime } from '../../../src/agent/step.js';
import { CoordinatorClient, STOPPED } from '../../../src/extensions/distributed/coordinator-client.js';
import { openQueue } from '../../../src/extensions/distributed/coordinator.js';
import { consumeEpisodes } from '../../../src/extensions/distributed/episode-consumer.js';
import { RedisConnection } from '../../../src/extensions/distributed/redis-connection.js';
import { readOffers } from '../../../src/extensions/distributed/run-registry.js';
import { keyOf } from '../../../src/records/episode.js';
import { readJournal } from '../../../src/records/folder.js';
import { plannedEpisodes } from '../../../src/records/run.js';
import { Journal } from '../../../src/runner/folder/journal.js';
import { playAll } from '../../../src/runner/pool.js';
import { scratch } from '../../cli/command.js';
import { infoOf, RESULT } from '../../cli/shards.js';
import { hasRedis, startRedis, tap } from './redis.js';
import { until } from './set-up.js';

const cwd = scratch();
const log = () => {};
const image = { width: 1, height: 1, type: 'image/jpeg', data: randomBytes(50_000) };

async function coordinate(redis, name, info, workerTimeoutMs = 15_000) {
  const [folder, { signal }] = [join(cwd, name), new AbortController()];
  const journal = new Journal(folder);
  journal.begin(info);
  const queue = await openQueue(folder, { url: redis.url, workerTimeoutMs, log });
  const elsewhere = await queue.start({ info, signal, browserVersion: '' });
  await until(() => expect(redis.cli('exists', 'routebench:runs')).toBe('1'));
  const jobs = plannedEpisodes(info).map((key) => ({
    key,
    task: {},
    player: { instructions: () => '' },
    model: { price: () => null },
  }));
  const pool = { jobs, workers: 1000, journal, signal, elsewhere };
  return {
    finished: playAll(pool)
      .then(() => queue.close())
      .then(() => readJournal(folder)),
  };
}

/** Joins again whenever it is stopped, until the run is gone. */
async function work({ url }, slots, play) {
  const redis = await RedisConnection.open(url, log);
  for (let offer; (offer = (await readOffers(redis))[0]);) {
    const client = new CoordinatorClient(redis, offer);
    await client
      .ask({ kind: 'join', name: 'worker', slots, browser: '' })
      .then(() => consumeEpisodes(client, slots, async (key) => play(key, client)))
      .catch((error) => expect(error).toBe(client.signal.reason));
    await client.leave();
  }
  redis.close();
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
  const play = (key, client) => (
    key.task === 'poison' && key.route === 'text' && client.stop(STOPPED.left),
    played(key)
  );
  const [episodes] = await Promise.all([finished, work(redis, 1, play)]);
  expect(episodes).toHaveLength(4);
  expect(episodes.filter(({ outcome }) => outcome !== 'pass')).toMatchObject([
    { task: 'poison', route: 'text', outcome: 'error', detail: 'Its worker was lost 5 times.' },
  ]);
});

test.runIf(hasRedis()).each([
  ['its worker is cut off', (_, wire) => wire.cut()],
  ['Redis loses its lock', (redis) => redis.cli('flushall')],
])('an episode stops in one place before it starts in another when %s', async (name, fault) => {
  const redis = await startRedis();
  const wire = await tap(redis);
  const { finished } = await coordinate(redis, name, infoOf(['only'], 1), 6000);
  const events = [];
  let stuck;
  const first = work(wire, 1, async (key, client) => {
    if (stuck) return other(key);
    stuck = keyOf(key);
    await once(client.signal, 'abort');
    // A real episode takes a while to stop.
    await sleep(500);
    events.push('stopped');
    return played(key);
  });
  const other = (key) => (keyOf(key) === stuck && events.push('started again'), played(key));
  await until(() => expect(stuck).toBeDefined());
  const second = work(redis, 1, other);
  // The second worker has played the other episode, so it is ready for the first.
  await until(() => expect(readJournal(join(cwd, name))).toHaveLength(1));
  fault(redis, wire);
  const [episodes] = await Promise.all([finished, first, second]);
  expect(events).toEqual(['stopped', 'started again']);
  expect(episodes.map(({ outcome }) => outcome)).toEqual(['pass', 'pass']);
});
