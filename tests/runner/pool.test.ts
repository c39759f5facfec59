import { join } from 'node:path';
import { expect, test } from 'vitest';
import { routes } from '../../src/routes/index.js';
import { text } from '../../src/routes/text.js';
import { scores, scratch } from '../cli/command.js';
import { playOnMock } from './play.js';

const cwd = scratch();

test('outcomes and tokens are the same at 1 and 4 workers', async () => {
  const tasks = ['chart-value', 'new-tab', 'cross-origin-frame'];
  const one = await playOnMock(join(cwd, 'one'), tasks, routes, { workers: 1 });
  const four = await playOnMock(join(cwd, 'four'), tasks, routes, { workers: 4 });
  expect(one.episodes.filter(({ outcome }) => outcome === 'pass')).toHaveLength(8);
  expect(scores(four)).toEqual(scores(one));
});

test('a browser that dies costs at most the episodes under way, as errors, and the run goes on', async () => {
  let killed;
  const kill = async (running) => {
    const { processInfo } = await (await running.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
    process.kill(processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
  };
  const onEpisode = (browser) => (killed ??= browser.get().then(kill));
  const { episodes } = await playOnMock(join(cwd, 'killed'), ['dom'], [text], { workers: 2, onEpisode });
  const lost = episodes.filter(({ outcome }) => outcome !== 'pass');
  expect(episodes).toHaveLength(6);
  expect(lost.length).toBeLessThanOrEqual(2);
  expect(new Set(lost.map(({ outcome, reason }) => `${outcome} ${reason}`))).toEqual(
    new Set(['error browser']),
  );
});
